"""The faces that calibration draws galleries and strangers from, embedded once and cached."""

import io
import json
import pickle
from dataclasses import dataclass

import numpy as np
from platformdirs import user_cache_path

from app.gallery.service import open_catalog
from app.sets.types import unit_rows
from app.settings import Settings
from app.vision.deep import SFACE_CENTRE, load_sface
from app.vision.detections import prominence
from app.vision.faces import Face, qualities_of
from app.vision.finder import Finder
from app.vision.frames import Place
from app.vision.images import still_frame
from app.vision.model_files import YUNET
from app.vision.runtime import Runtime
from app.vision.yunet import YuNet
from benchmarks import lfw
from tests.support.data import archive, model_folder

CACHE = user_cache_path("facehull-benchmarks")
CALIBRATION_ORL = 20  # the first half of ORL's people

_MOST_IMAGES = 8


@dataclass(frozen=True)
class Faces:
    """One person's faces."""

    views: np.ndarray
    qualities: np.ndarray


def _central_faces(extractor, images, declared):
    faces = []
    for image in images:
        picture = still_frame(io.BytesIO(image), Place(0, 0), 0).picture()
        if found := extractor.find(picture.pixels, declared_crop=declared):
            central = max(found, key=lambda face: prominence(face, picture.pixels))
            faces.append(Face.cut(picture, central, 0, Place(0, 0)))
    return faces


def _embedded(extractors, people, declared=False):
    """{features: {name: Faces}}. The extractors share the first one's detections."""
    result = {features: {} for features in extractors}
    for name, images in people.items():
        if faces := _central_faces(next(iter(extractors.values())), images, declared):
            for features, extractor in extractors.items():
                extractor.embed(faces)
                result[features][name] = Faces(extractor.enrolment_views(faces), qualities_of(faces))
    return result


def _cached(name, make):
    path = CACHE / f"{name}.pickle"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(make()))
    return pickle.loads(path.read_bytes())


def _lfw_sources():
    rng = np.random.default_rng(0)
    clean = {name: images[:_MOST_IMAGES] for name, images in lfw.people().items() if not lfw.is_held_out(name, images)}
    # Two degradations of one picture stand in for two frames of a clip.
    repeated = {name: (images * 2)[: max(4, len(images))] for name, images in clean.items() if len(images) > 1}
    return {"lfw": clean, "cctv": {name: [lfw.cctv(i, rng) for i in images] for name, images in repeated.items()}}


def sface():
    """{source: {name: Faces}}. Also rewrites the centre that the sface features subtract."""

    def embed():
        runtime = Runtime(threads=1)
        finder = Finder(YuNet(model_folder() / YUNET.name, runtime))
        extractors = {"sface": load_sface(model_folder(), finder, runtime, centred=False)}
        return {source: _embedded(extractors, people)["sface"] for source, people in _lfw_sources().items()}

    raw = _cached("sface", embed)
    centre = np.mean([faces.views.mean(axis=(0, 1), dtype=float) for faces in raw["lfw"].values()], axis=0).round(3)
    SFACE_CENTRE.write_text(json.dumps(centre.tolist()) + "\n")
    return {
        source: {name: Faces(unit_rows(faces.views - centre), faces.qualities) for name, faces in people.items()}
        for source, people in raw.items()
    }


def classic(features):
    """{source: {name: Faces}} for `lbp` or `pixels`."""

    def embed():
        catalog = open_catalog(Settings())
        extractors = {name: catalog.extractor(name) for name in ("lbp", "pixels")}
        yale = {name: list(files.values())[::2] for name, files in archive("yale-b").items()}
        orl = {name: list(files.values()) for name, files in list(archive("orl").items())[:CALIBRATION_ORL]}
        return {source: _embedded(extractors, people) for source, people in _lfw_sources().items()} | {
            "yale": _embedded(extractors, yale, declared=True),
            "orl": _embedded(extractors, orl),
            "orl-crops": _embedded(extractors, orl, declared=True),
        }

    return {source: by_features[features] for source, by_features in _cached("classic", embed).items()}
