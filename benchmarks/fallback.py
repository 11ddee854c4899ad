"""ORL (Olivetti Research Laboratory) on a server without the models, all defaults: `python -m benchmarks.fallback`."""

import tempfile
from pathlib import Path

from app.cli.output import print_table
from benchmarks.populations import CALIBRATION_ORL
from tests.support.data import archive
from tests.support.server import Server

ENROLLED = 30


def main():
    people = {name: list(files.values()) for name, files in archive("orl").items()}
    names = list(people)
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch, "data")) as server, server.client() as client:
        client.enroll_many({"subject": name, "images": people[name][:5]} for name in names[:ENROLLED])
        results = {name: client.identify(images[5:])["results"][0] for name, images in people.items()}
    groups = {
        "Enrolled, used in calibration": names[:CALIBRATION_ORL],
        "Enrolled, held out": names[CALIBRATION_ORL:ENROLLED],
        "Strangers, held out": names[ENROLLED:],
    }
    rows = [
        (
            label,
            len(group),
            sum(results[name]["ranking"][0]["subject"] == name for name in group),
            sum(results[name]["subject"] == name for name in group),
            sum(results[name]["subject"] not in (None, name) for name in group),
        )
        for label, group in groups.items()
    ]
    print_table(("People", "Sets", "Ranked first", "Named rightly", "Named wrongly"), rows)


if __name__ == "__main__":
    main()
