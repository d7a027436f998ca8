"""The fuzzer's seeds reach the parsers, and what it has found stays mended, on both systems."""

import subprocess

import pytest

from fuzz import seeds
from support import LINUX_BUILD, WINDOWS_BUILD


@pytest.fixture(params=["linux", pytest.param("windows", marks=pytest.mark.windows)])
def replay(request):
    def run(*arguments):
        if request.param == "windows":
            paths = [f"Z:{word}" if word.startswith("/") else word for word in arguments]
            done = request.getfixturevalue("wine").run(WINDOWS_BUILD / "tests/replay.exe", *paths)
        else:
            command = [LINUX_BUILD / "tests/replay", *arguments]
            done = subprocess.run(command, capture_output=True, timeout=120)
        assert done.returncode == 0, (done.stdout[-200:], done.stderr.decode(errors="replace"))
        return done.stdout.decode().splitlines()

    return run


def test_every_target_has_seeds(replay):
    assert replay() == list(seeds.SEEDS)


@pytest.mark.parametrize("target", seeds.SEEDS)
def test_a_target_accepts_its_seeds(replay, target, tmp_path):
    verdicts = [line.split()[-1] for line in replay(target, str(seeds.write(target, tmp_path)))]
    # A few of the logs are healthy ones, and a name may be that of another system's file.
    assert verdicts.count("accepted") > (len(verdicts) - 1) * {"logs": 0.7, "names": 0}.get(
        target, 1
    )


@pytest.mark.parametrize("target", sorted({path.parent.name for path in seeds.FINDS.glob("*/*")}))
def test_the_finds_stay_mended(replay, target):
    folder = seeds.FINDS / target
    assert {line.split()[0] for line in replay(target, str(folder))} == {
        path.name for path in folder.iterdir()
    }
