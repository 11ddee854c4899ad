"""The topology of docker-compose.yml as plain processes, under mixed load, while a replica and the database crash."""

import secrets
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count

import numpy as np
from sqlalchemy import make_url

from benchmarks.reliability.common import conclude, ranked, scratch_folder, vectors_of
from benchmarks.reliability.proxy import proxy
from facehull_client import Client, ConnectionFailed, Unavailable
from tests.support.postgres import Postgres
from tests.support.server import Server

_USERS, _PHASE_S, _GALLERY = 6, 6, "shared"
_RESIDENTS = [f"resident {number}" for number in range(20)]


class User:
    """Writes through the proxy, and after each acknowledgement asks the proxy and each replica what they now say."""

    def __init__(self, number, url, replicas):
        self._number = number
        self._proxied = Client(url, replicas[0].key, gallery=_GALLERY, retries=8)
        self._direct = [replica.client(_GALLERY, retries=0) for replica in replicas]
        self.tally, self.faults = Counter(), []

    def run(self, stopped):
        for turn in count():
            if stopped.is_set():
                return
            name = f"visitor {self._number}-{turn}"
            subject_id = self._proxied.enroll(name, vectors=vectors_of(name))["subject_id"]
            self._expect(name, name)
            self._proxied.update_subject(subject_id, name=f"{name} renamed")
            self._expect(name, f"{name} renamed")
            self._proxied.delete_subject(subject_id)
            self._expect(name, None)
            self.tally["writes"] += 3

    def _expect(self, person, listed_as):
        self._check(self._proxied, person, listed_as)
        for client in self._direct:
            with suppress(ConnectionFailed, Unavailable):  # no answer is not a stale one
                self._check(client, person, listed_as)

    def _check(self, client, person, listed_as):
        if listed_as is None:
            # A stale index would give the first place to the erased subject, and so to nobody. So may another
            # user's erasure while the match runs: a resident's face in the same set keeps the place from those.
            resident = _RESIDENTS[self._number]
            faces = np.add(vectors_of(person, take=99), 0.7 * np.array(vectors_of(resident)))
            found = [one["subject"] for one in client.identify(vectors=faces, top_k=1)["results"][0]["ranking"]]
            listed_as = resident
        else:
            found = ranked(client, person, top_k=1)
        self.tally["answers"] += 1
        if found != [listed_as]:
            self.faults.append(f"{client.url} gave {found} for {person}, not {listed_as}")


def _start_replicas(folder, postgres, stack):
    """As in the compose file, they have a data folder each, and the password is apart from the address."""
    address, key, replicas = make_url(postgres.url), secrets.token_hex(16), []
    without_password = f"postgresql://{address.username}@{address.host}:{address.port}/{address.database}"
    for number in (1, 2):
        replicas.append(replica := Server(folder / f"replica-{number}", database_url=without_password, api_key=key))
        replica.environment["PGPASSWORD"] = address.password
        stack.callback(replica.launch().kill)
    return [replica.wait_until_ready() for replica in replicas]


def main():
    with scratch_folder() as folder, Postgres() as postgres, ExitStack() as stack:
        replicas = _start_replicas(folder, postgres, stack)
        url, _ = stack.enter_context(proxy(folder, replicas))
        admin = Client(url, replicas[0].key, gallery=_GALLERY)
        admin.create_gallery(_GALLERY, features="vectors", method="sl")
        admin.enroll_many({"subject": name, "vectors": vectors_of(name)} for name in _RESIDENTS)
        users, stopped = [User(number, url, replicas) for number in range(_USERS)], threading.Event()
        phases = {
            "all up": lambda: None,
            "replica killed": replicas[0].kill,
            "replica back": replicas[0].start,
            "PostgreSQL crashed and restarted": lambda: (postgres.crash(), time.sleep(2), postgres.start()),
            "other replica drained": replicas[1].stop,
        }
        faults, pool = [], stack.enter_context(ThreadPoolExecutor(_USERS))
        stack.callback(stopped.set)
        running = [pool.submit(user.run, stopped) for user in users]
        for phase, begin in phases.items():
            begin()
            before = sum(user.tally["writes"] for user in users)
            time.sleep(_PHASE_S)
            if sum(user.tally["writes"] for user in users) == before:
                faults.append(f"nothing was written in the phase: {phase}")
        stopped.set()
        faults += [f"a user gave up: {one.exception()!r}" for one in running if one.exception()]
        if [subject["name"] for subject in admin.subjects()] != _RESIDENTS:
            faults.append("the gallery does not hold exactly its residents")
        faults += ["a replica answered 500" for replica in replicas if '"status": 500' in replica.log]
    faults += [fault for user in users for fault in user.faults]
    conclude(f"{', '.join(phases)}: {dict(sum((user.tally for user in users), Counter()))}", faults)


if __name__ == "__main__":
    main()
