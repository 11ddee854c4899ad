"""Requests that schemathesis makes up from the OpenAPI document get no 5xx."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from benchmarks.reliability.common import conclude, scratch_folder, vectors_of
from tests.support.data import model_folder, orl
from tests.support.postgres import Postgres
from tests.support.server import Server

SCHEMATHESIS = Path(sys.executable).with_name("schemathesis")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=25, help="for each operation")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--postgres", action="store_true")
    arguments = parser.parse_args()
    with scratch_folder() as folder, ExitStack() as stack:
        url = stack.enter_context(Postgres()).url if arguments.postgres else None
        server = stack.enter_context(Server(folder / "data", database_url=url, model_dir=model_folder()))
        server.client().create_gallery("embeddings", features="vectors")
        for person in (1, 2, 3):  # ids in the lists let the fuzzer reach past the 404s
            server.client().enroll(f"p{person}", orl(person)[:3])
            server.client("embeddings").enroll(f"p{person}", vectors=vectors_of(f"p{person}"))
        options = [f"--max-examples={arguments.examples}", f"--seed={arguments.seed}", "--checks=not_a_server_error"]
        # Given only one of the two, it would make up the other and be turned away.
        options += [f"--header=X-API-Key: {server.key}", f"--header=Authorization: Bearer {server.key}"]
        options += ["--suppress-health-check=all", "--continue-on-failure"]
        command = [SCHEMATHESIS, "run", f"{server.url}/openapi.json", *options]
        outcome = subprocess.run(command, cwd=folder, timeout=3_600, check=False)
        entries = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
    statuses = Counter(f"{entry['status'] // 100}xx" for entry in entries if "status" in entry)
    faults = [str(entry) for entry in entries if entry.get("status", 0) >= 500 or entry["level"] == "error"]
    if sum(entry.get("status") == 401 for entry in entries) > statuses.total() / 10:
        faults.append("too many requests were stopped at the key check")
    if outcome.returncode:
        faults.append("schemathesis failed")
    conclude(f"Replies: {dict(sorted(statuses.items()))}", faults)


if __name__ == "__main__":
    main()
