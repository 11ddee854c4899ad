"""Many clients at once get the answers that one client gets. Also times /health meanwhile."""

import argparse
import math
import multiprocessing
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np

from benchmarks.reliability.common import conclude, scratch_folder
from tests.support.data import clip, encoded, model_folder, orl, orl_images, scene
from tests.support.server import Server

_ENROLLED, _STRANGERS = range(11, 23), range(23, 27)
_LONGEST_S = 1_800


def _queries():
    methods = ("rh-l2", "rh-l1", "kch", "sl")
    people = [*_ENROLLED, *_STRANGERS]
    sets = [(orl(person)[5:9], methods[number % 4]) for number, person in enumerate(people)]
    pairs = [scene((orl_images(one)[9], 40, 60), (orl_images(one + 1)[9], 300, 90)) for one in people[::4]]
    clips = [clip([scene((orl_images(one)[9], 60 + 4 * step, 80)) for step in range(15)]) for one in people[::4]]
    return sets + [(media, "rh-l2") for media in [*map(encoded, pairs), *clips]]


def _same(one, other):
    """Apart from the decision's own id, and rounding."""
    if isinstance(one, dict):
        return all(_same(one[name], other[name]) for name in one.keys() - {"id"})
    if isinstance(one, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return math.isclose(one, other, abs_tol=1e-6) if isinstance(one, float) and other is not None else one == other


def _time_health(url, stopped, results):
    """In a process of its own, so that the other clients' threads do not delay it."""
    seconds, end = [], time.monotonic() + _LONGEST_S
    with httpx.Client(base_url=url, trust_env=False, timeout=30) as http:
        results.put(None)
        while not stopped.wait(0.02) and time.monotonic() < end:
            started = time.perf_counter()
            status = http.get("/health").status_code
            seconds.append(time.perf_counter() - started if status == 200 else math.inf)
    results.put(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--health-ms", type=float, default=math.inf, help="fail if /health ever takes longer")
    arguments, queries = parser.parse_args(), _queries()
    with scratch_folder() as folder, Server(folder / "data", model_dir=model_folder()) as server:
        alone = server.new_gallery("sface")
        for person in _ENROLLED:
            alone.enroll(f"p{person}", orl(person)[:5])
        expected = [alone.identify(media, method=method) for media, method in queries]

        def differences(client_number):
            with server.client(alone.gallery, retries=0) as client:
                return [
                    f"client {client_number} got another answer to query {number}"
                    for number in np.random.default_rng(client_number).permutation(len(queries))
                    if not _same(expected[number], client.identify(queries[number][0], method=queries[number][1]))
                ]

        spawn = multiprocessing.get_context("spawn")
        stopped, results = spawn.Event(), spawn.Queue()
        spawn.Process(target=_time_health, args=(server.url, stopped, results), daemon=True).start()
        results.get(timeout=60)
        with ThreadPoolExecutor(arguments.clients) as pool:
            faults = [fault for found in pool.map(differences, range(arguments.clients)) for fault in found]
        stopped.set()
        health_ms = 1000 * np.array(results.get(timeout=60))
    if not (matches := sum(result["decision"] == "match" for one in expected for result in one["results"])):
        faults.append("nobody was named, so the comparison says little")
    if health_ms.max() >= arguments.health_ms:
        faults.append("/health failed or was too slow")
    median, tail, worst = np.quantile(health_ms, [0.5, 0.99, 1], method="higher")
    conclude(
        f"{arguments.clients} clients x {len(queries)} queries ({matches} people named in each round); "
        f"/health, {len(health_ms)} calls: median {median:.1f} ms, 99% {tail:.1f} ms, worst {worst:.1f} ms",
        faults,
    )


if __name__ == "__main__":
    main()
