"""A clip in, events out. A live camera works the same way, without `lossless`.

Usage: python clip_events.py CLIP. It needs the `av` package to read the clip.
The client reads FACEHULL_URL and FACEHULL_API_KEY.
"""

import sys
from collections.abc import Iterable
from itertools import islice

import av

from facehull_client import Client, StreamEvent

EVERY = 4  # about six frames a second are enough


def report(events: Iterable[StreamEvent]) -> None:
    for event in events:
        if event["event"] == "decided":
            print(f"person {event['person']} is {event['result']['subject'] or 'unknown'}")
        elif event["event"] in ("appeared", "left"):
            print(f"person {event['person']} {event['event']}")


if __name__ == "__main__":
    with Client() as client, client.stream(lossless=True) as stream, av.open(sys.argv[1]) as clip:
        for frame in islice(clip.decode(video=0), 0, None, EVERY):
            stream.send(frame.to_ndarray(format="rgb24"), time=frame.time)
            report(stream.events())
        report(stream.finish())
