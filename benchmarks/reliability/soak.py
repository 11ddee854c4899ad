"""Memory, threads and files stay flat under images of ever new sizes, clips, enrolment and erasure. Linux only."""

import argparse
import random
import statistics
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from benchmarks.reliability.common import conclude, scratch_folder
from tests.support.data import clip, encoded, model_folder, orl_images, scene
from tests.support.server import Server

_KEPT_SUBJECTS = 12
_ALLOWED_GROWTH = {"memory_mib": 25, "threads": 4, "files": 8}


class Workload:
    """Each step is one request. The gallery stays the same size, so nothing has a reason to grow."""

    def __init__(self, server, widest=2400):
        self._client, self._widest = server.new_gallery("sface"), widest
        self._random, self._enrolled, self._steps = random.Random(0), [], count()

    def _scene(self, widest):
        width = 2 * self._random.randint(80, widest // 2)
        height = 2 * round(width * self._random.uniform(0.3, 0.6))
        face = self._random.choice(orl_images(self._random.randint(10, 40)))
        return lambda shift=0: scene((face, width // 4 + shift, height // 8, height // 2), size=(width, height))

    def step(self):
        number = next(self._steps)
        if len(self._enrolled) > _KEPT_SUBJECTS:
            self._client.delete_subject(self._enrolled.pop(0))
        elif number % 8 == 0:
            pictures = [encoded(face, "JPEG") for face in orl_images(self._random.randint(10, 40))[:2]]
            self._enrolled.append(self._client.enroll(f"p{number}", pictures, input="crops")["subject_id"])
        elif number % 20 == 1:
            self._client.identify(clip(list(map(self._scene(640), range(12)))))
        else:
            # A BMP is large enough to be spooled to a temporary file.
            self._client.identify(encoded(self._scene(self._widest)(), "BMP" if number % 8 == 3 else "JPEG"))


def usage(server):
    process = Path(f"/proc/{server.process.pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    return {
        "memory_mib": int(status["VmRSS"].split()[0]) / 1024,
        "threads": int(status["Threads"]),
        "files": len(list((process / "fd").iterdir())),
    }


def temporary_files(server, folder):
    """Those that have a name, and those that the server still holds open without one."""
    held = []
    for descriptor in Path(f"/proc/{server.process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            held.append(descriptor.readlink())
    return [*folder.iterdir(), *(path for path in held if path.is_relative_to(folder))]


def levels(samples):
    """Each measure's median over the second quarter of the run, which is past the warm-up, and over the last."""
    quarter = len(samples) // 4
    parts = samples[quarter : 2 * quarter], samples[-quarter:]
    return {name: [statistics.median(one[name] for one in part) for part in parts] for name in samples[0]}


def growth_faults(samples):
    return [
        f"{name} grew from {early:.0f} to {late:.0f}"
        for name, (early, late) in levels(samples).items()
        if late - early > _ALLOWED_GROWTH[name]
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--busy", type=float, default=0.25, help="the share of the time spent on requests")
    arguments = parser.parse_args()
    with scratch_folder() as folder:
        (temporary := folder / "tmp").mkdir()
        server = Server(folder / "data", model_dir=model_folder())
        server.environment["TMPDIR"] = str(temporary)
        with server:
            workload, samples, end = Workload(server), [], time.monotonic() + 60 * arguments.minutes
            while (started := time.monotonic()) < end:
                workload.step()
                time.sleep((time.monotonic() - started) * (1 / arguments.busy - 1))
                samples.append(usage(server))
            faults = growth_faults(samples) + [f"left {path}" for path in temporary_files(server, temporary)]
    measures = ", ".join(f"{name} {early:.0f} then {late:.0f}" for name, (early, late) in levels(samples).items())
    peak = max(sample["memory_mib"] for sample in samples)
    conclude(f"{len(samples)} requests in {arguments.minutes:g} minutes: {measures}; at most {peak:.0f} MiB", faults)


if __name__ == "__main__":
    main()
