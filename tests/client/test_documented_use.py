"""Runs the integration page's snippets and the two examples, as a reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.data import ROOT, clip, encoded, orl_images, scene


@pytest.fixture(scope="module")
def workplace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    for name, person in (("ana", 1), ("bo", 2), ("tracks/17", 1), ("tracks/18", 35)):
        (folder / name).mkdir(parents=True)
        for number, image in enumerate(orl_images(person)[5 if "/" in name else 0 :][:4], 1):
            (folder / name / f"{number}.jpg").write_bytes(encoded(image, "JPEG"))
    frames = [scene((orl_images(1)[6], 40 + 4 * step, 100)) for step in range(40)]
    (folder / "door.mp4").write_bytes(clip(frames))
    return folder


def run(command, folder, server, key):
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = server.environment | {"FACEHULL_URL": server.url, "FACEHULL_API_KEY": key, "PATH": search_path}
    return subprocess.check_output(command, cwd=folder, env=environment | {"no_proxy": "127.0.0.1"}, text=True)


def test_the_integration_pages_snippets(make_server, models, workplace):
    snippets = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / "integration.md").read_text(), re.DOTALL)
    interpreters = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
    with make_server(model_dir=models) as server:
        http, python, recorders = (
            run([*interpreters[kind], code], workplace, server, server.key) for kind, code in snippets
        )
    assert '"decision":"match","subject":"Ana"' in http
    assert python.splitlines() == ["Ana 0.0 1.56", "ready", "appeared", "decided", "left", "['Ana', 'Bo']"]
    assert '"subject":"Ana"' in recorders
    assert '"userid":"Ana"' in recorders


@pytest.mark.parametrize(
    ("example", "argument", "printed"),
    [
        ("track_crops.py", "tracks", ["17: p1", "18: unknown"]),
        ("clip_events.py", "door.mp4", ["person 1 appeared", "person 1 is p1", "person 1 left"]),
    ],
)
def test_the_examples(server, staff, workplace, example, argument, printed):
    key = staff.create_key("example", gallery=staff.gallery)["key"]
    assert run([sys.executable, ROOT / "examples" / example, argument], workplace, server, key).splitlines() == printed
