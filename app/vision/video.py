"""Video files, as recorders and phones write them."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from app import limits
from app.errors import TooLarge
from app.vision.frames import PREVIEW_STEP, Frame, Picture, Pixels, Place, Undecodable, turned

# Without both lists a playlist or concat script makes FFmpeg open other files.
_CONTAINER_OPTIONS = {
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,flv,asf,h264,hevc,dhav,ogg",
    "protocol_whitelist": "none",
}
_USUAL_RATE = 25
_THREADED_PIXELS = 640 * 480  # below this, decoder threads cost more than they save


class _Unnamed:
    """Hides a file's name, so that FFmpeg judges it by content alone."""

    def __init__(self, file: BinaryIO) -> None:
        self.read, self.seek, self.tell = file.read, file.seek, file.tell


def check_length(frames: int, seconds: float) -> None:
    if frames > limits.VIDEO_FRAMES or seconds > limits.VIDEO_SECONDS:
        raise TooLarge(
            "video_too_long",
            f"Video is limited to {limits.VIDEO_SECONDS // 60} minutes and {limits.VIDEO_FRAMES:,} frames "
            "per request. Cut it up, or use the stream.",
        )


def _open(file: BinaryIO) -> InputContainer:
    file.seek(0)
    try:
        container = av.open(
            _Unnamed(file),
            "r",
            container_options=_CONTAINER_OPTIONS,
            metadata_errors="ignore",
            buffer_size=limits.MIB // 4,
        )
    except (av.FFmpegError, OSError, ValueError) as error:
        raise Undecodable("The file is not an image or video in a supported format.") from error
    if not container.streams.video or container.streams.video[0].codec_context is None:
        container.close()
        raise Undecodable("The file holds no video that can be decoded.")
    return container


def count_frames(file: BinaryIO) -> int:
    """Check a video against the limits without decoding it."""
    with _open(file) as container:
        stream = container.streams.video[0]
        if stream.width * stream.height > limits.VIDEO_PIXELS:
            raise TooLarge("too_many_pixels", f"Video frames are over {limits.VIDEO_PIXELS:,} pixels. Send it smaller.")
        check_length(stream.frames, (container.duration or 0) / av.time_base)
        if stream.frames:
            return stream.frames
        packets = (packet for packet in _packets(container) if packet.size)
        frames = sum(1 for _ in islice(packets, limits.VIDEO_FRAMES + 1))
        check_length(frames, 0)
        return frames


def _packets(container: InputContainer) -> Iterator["av.Packet[av.VideoStream]"]:
    try:
        yield from container.demux(container.streams.video[0])
    except av.FFmpegError:
        return  # a recording that was cut off still holds its frames up to there


def video_frames(file: BinaryIO, file_index: int, rotation: int) -> Iterator[Frame]:
    with _open(file) as container:
        stream = container.streams.video[0]
        stream.codec_context.options = {"max_pixels": str(limits.VIDEO_PIXELS)}
        if stream.width * stream.height > _THREADED_PIXELS:
            stream.thread_type = "AUTO"
        else:
            stream.thread_count = 1
        period_s = 1 / float(stream.guessed_rate or _USUAL_RATE)
        converter = _Converter(float(stream.sample_aspect_ratio or 1), rotation)
        index, time_s, last_stamp = 0, -period_s, None
        for packet in _packets(container):
            try:
                decoded = packet.decode()
            except av.FFmpegError:
                continue  # recorders drop packets; the next key frame recovers
            for frame in decoded:
                # Raw streams have no stamps, and recorders' stamps start anywhere and may jump back.
                stamp = frame.time
                advances = stamp is not None and last_stamp is not None and stamp > last_stamp
                time_s += stamp - last_stamp if advances else period_s  # type: ignore[operator]
                last_stamp = stamp
                check_length(index + 1, 0)
                place = Place(file_index, index, round(time_s, 3))
                yield Frame(place, partial(converter.picture, frame), partial(converter.preview, frame))
                index += 1
        if index == 0:
            raise Undecodable("No frame of the video can be decoded.")


class _Converter:
    """Turns decoded frames upright with square pixels. Setting a reformatter up costs more than using it."""

    def __init__(self, pixel_aspect: float, rotation: int) -> None:
        self._pixel_aspect = min(max(pixel_aspect, 0.25), 4)
        self._rotation = rotation
        self._to_rgb, self._to_grey = VideoReformatter(), VideoReformatter()

    def picture(self, frame: av.VideoFrame) -> Picture:
        return Picture(self._convert(self._to_rgb, frame, "rgb24", 1))

    def preview(self, frame: av.VideoFrame) -> Pixels:
        return self._convert(self._to_grey, frame, "gray", PREVIEW_STEP)

    def _convert(self, reformatter: VideoReformatter, frame: av.VideoFrame, layout: str, shrink: int) -> Pixels:
        width, height = max(1, round(frame.width * self._pixel_aspect) // shrink), max(1, frame.height // shrink)
        converted = reformatter.reformat(frame, width, height, layout, interpolation="AREA", threads=1)
        return turned(np.asarray(converted.to_ndarray(), np.uint8), self._rotation - frame.rotation)
