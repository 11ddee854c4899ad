"""`facehull watch`. The source is opened here, on the caller's side; the server only ever gets frames."""

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from app.cli.connection import Gallery, Method, Rate, Rotation, connect
from app.cli.output import note, say
from app.errors import Invalid
from facehull_client import StreamEvent


def watch(
    source: Annotated[str, typer.Argument(help="A video file, a webcam's number, or an rtsp:// address.")],
    gallery: Gallery = None,
    method: Method = None,
    false_match_rate: Rate = None,
    rotation: Rotation = 0,
    fps: Annotated[float, typer.Option(min=0.5, help="Frames to send for each second of video.")] = 6,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON event on each line.")] = False,
) -> None:
    """Print an event as each person appears, is decided and leaves."""
    is_file = Path(source).is_file()
    with (
        connect(gallery) as client,
        client.stream(method=method, false_match_rate=false_match_rate, rotation=rotation, lossless=is_file) as stream,
    ):
        with suppress(KeyboardInterrupt):
            for time_s, jpeg in _frames(source, is_file, fps):
                stream.send(jpeg, time=time_s)
                _print_events(stream.events(), as_json)
        _print_events(stream.finish(), as_json)


def _frames(source: str, is_file: bool, fps: float) -> Iterator[tuple[float, bytes]]:
    # Their warnings quote the address, which often holds a camera's password.
    os.environ.update(OPENCV_LOG_LEVEL="SILENT", OPENCV_FFMPEG_LOGLEVEL="-8")
    import cv2

    capture = cv2.VideoCapture(int(source) if source.isdigit() and not is_file else source)
    if not capture.isOpened():
        raise Invalid("cannot_open", "Cannot open the source. Give a video file, a webcam's number or an RTSP address.")
    started, due_s = time.monotonic(), 0.0
    try:
        while capture.grab():
            time_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 if is_file else time.monotonic() - started
            if time_s >= due_s and (frame := capture.retrieve())[0]:
                due_s = max(due_s + 1 / fps, time_s)
                yield round(time_s, 3), cv2.imencode(".jpg", frame[1], [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()
    finally:
        capture.release()


def _print_events(events: Iterable[StreamEvent], as_json: bool) -> None:
    for event in events:
        if as_json:
            print(json.dumps(event), flush=True)
        elif event["event"] == "ready":
            note(*event["notices"])
        elif event["event"] == "dropped":
            note(f"The server fell behind and dropped {event['frames']} frames. Try a lower --fps.")
        elif event["event"] == "rejected":
            note(f"Frame {event['index']}: {event['detail']}")
        else:
            what = f"is {event['result']['subject'] or 'unknown'}" if event["event"] == "decided" else event["event"]
            say(f"{event['time']:8.2f} s  person {event['person']} {what}")
