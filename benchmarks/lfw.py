"""LFW (Huang, Ramesh, Berg and Learned-Miller, 2007): the sets protocol, its split and its synthetic CCTV."""

import zlib
from dataclasses import dataclass

import cv2
import numpy as np

from tests.support.data import archive


def people():
    return {name: list(files.values()) for name, files in archive("lfw").items()}


def is_held_out(name, images):
    """Half of the protocol's people. Nothing was tuned or calibrated on them."""
    return len(images) >= 3 and zlib.crc32(name.encode()) % 2 == 1


def cctv(jpeg, rng):
    """A face of about 13 to 26 pixels: shrunk, blurred, dimmed, noisy and compressed."""
    side = int(rng.integers(32, 65))
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    small = cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA).astype(np.float32)
    small = cv2.GaussianBlur(small, (0, 0), rng.uniform(0.2, 0.7)) * rng.uniform(0.6, 1.1)
    noisy = np.clip(small + rng.normal(0, 3, small.shape), 0, 255).astype(np.uint8)
    return cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(50, 86))])[1].tobytes()


@dataclass(frozen=True)
class Query:
    name: str
    is_enrolled: bool
    held_out: bool
    images: dict  # by condition: clean, cctv, mixed


def protocol(seed):
    """The enrolment sets by name, and the queries."""
    rng = np.random.default_rng(seed)
    shuffled = {name: [images[i] for i in rng.permutation(len(images))] for name, images in people().items()}
    gallery = {name: images[: min(10, len(images) - 3)] for name, images in shuffled.items() if len(images) >= 6}
    queries = []
    for name, images in shuffled.items():
        rest = images[len(gallery.get(name, ())) :]
        for start in range(0, min(len(rest) - 2, 9 if name in gallery else 3), 3):
            clean = rest[start : start + 3]
            other = rng.choice([other for other in gallery if other != name])
            mixed = list(clean)
            mixed.insert(rng.integers(4), shuffled[other][-1])
            conditions = {"clean": clean, "cctv": [cctv(image, rng) for image in clean], "mixed": mixed}
            queries.append(Query(name, name in gallery, is_held_out(name, images), conditions))
    return gallery, queries
