"""A camera back end that has its own detector and tracker, and posts each finished track's crops.

Usage: python track_crops.py TRACKS, where TRACKS has a folder of face crops for each track.
The client reads FACEHULL_URL and FACEHULL_API_KEY.
"""

import sys
from pathlib import Path

from facehull_client import Client


def who_is(client: Client, crops: list[Path]) -> str:
    results = client.identify(crops, input="crops")["results"]
    return (results[0]["subject"] or "unknown") if results else "no face"


if __name__ == "__main__":
    with Client() as client:
        for track in sorted(Path(sys.argv[1]).iterdir()):
            print(f"{track.name}: {who_is(client, sorted(track.iterdir()))}")
