"""Seeded walks of fix, install, pip, moving the folder and undo. Exit status 0 must be true."""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest

from support import schema
from support.indexes import imported_numpy, numpy_files, numpy_too_new, publish, releases
from support.repairs import fingerprint

SEEDS = range(int(os.environ.get("CUDOCTOR_TEST_WALKS", "4")))
STEPS = 14


class Walk:
    def __init__(self, host, venv, seed):
        self.host, self.venv, self.random = host, venv, random.Random(seed)
        self.place = Path(venv.prefix)
        self.log = []
        numpy_too_new(host, venv)
        publish(host, "needs1", "1.0", {"needs1.py": ""}, ["numpy<2"])
        publish(host, "needs2", "1.0", {"needs2.py": ""}, ["numpy>=2"])

    def step(self):
        away = self.place != Path(self.venv.prefix)
        moves = [self.fix, self.fix, self.undo, self.undo, self.force, self.install, self.pip] * 2
        self.random.choice([self.undo, self.force, self.move] if away else [*moves, self.move])()
        if self.place == Path(self.venv.prefix):
            self.assert_whole()

    def move(self):
        home = Path(self.venv.prefix)
        self.place = self.place.rename(home.with_name("away") if self.place == home else home)
        self.log.append("move")

    def pip(self):
        installs = ["numpy==1.25.2", "numpy==1.26.4", "numpy==2.2.6", "needs1", "needs2"]
        commands = [f"install {name}" for name in installs]
        commands += ["uninstall -y numpy", "uninstall -y needs1 needs2"]
        self.log.append(self.random.choice(commands))
        self.host.run(self.venv.python, "-B", "-m", "pip", *self.log[-1].split())

    def cudoctor(self, *arguments):
        """The JSON, or None after a refusal, which must have changed nothing."""
        before = fingerprint(self.place)
        done = self.host.cudoctor(*arguments, "--yes", "--json")
        self.log.append((arguments, done.returncode))
        answer = schema.read(done)
        assert Path(self.venv.prefix).exists() == (self.place == Path(self.venv.prefix)), self.log
        if done.returncode != 0 or not answer["files"]:
            assert fingerprint(self.place) == before, self.log
        return answer if done.returncode == 0 else None

    def unmet(self):
        done = self.host.run(self.venv.python, "-B", "-m", "pip", "check")
        return set(re.findall(r"^needs\d", done.stdout.decode(), re.MULTILINE))

    def fix(self):
        unmet = self.unmet()
        if self.cudoctor("fix"):
            assert imported_numpy(self.host, self.venv) != "2.2.6", self.log
            assert self.unmet() <= unmet, self.log

    def install(self):
        unmet, version = self.unmet(), self.random.choice(["1.25.2", "2.2.6"])
        wheel = next(Path(self.host.path("index")).glob(f"numpy-{version}-*"))
        if self.cudoctor("install", str(wheel)):
            assert imported_numpy(self.host, self.venv) == version, self.log
            assert self.unmet() <= unmet, self.log

    def undo(self, *options):
        expected = set(releases(self.venv))
        answer = self.cudoctor("undo", *options)
        for step in answer["steps"] if answer else []:
            assert self.place == Path(self.venv.prefix), self.log
            if said := re.match(r"(Remove|Move|Bring back) (\w+) ([\d.]+\d)", step["text"]):
                (expected.add if said[1] == "Bring back" else expected.discard)(
                    f"{said[2]}-{said[3]}"
                )
        assert set(releases(self.venv)) == expected, self.log

    def force(self):
        self.undo("--force")

    def assert_whole(self):
        versions = [name[6:] for name in releases(self.venv) if name.startswith("numpy-")]
        site = Path(self.venv.site)
        files = {str(p.relative_to(site)): p.read_text() for p in site.glob("numpy/*.py")}
        assert len(versions) <= 1, self.log
        assert files == (numpy_files(versions[0]) if versions else {}), self.log
        imports = subprocess.run([self.venv.python, "-Bc", "import numpy"], capture_output=True)
        assert (imports.returncode == 0) == bool(versions), self.log


@pytest.mark.parametrize("seed", SEEDS)
def test_the_environment_is_always_the_one_that_was_reported(host, venv, seed):
    walk = Walk(host, venv, seed)
    walk.fix()
    for _ in range(STEPS):
        walk.step()
