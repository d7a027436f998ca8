"""A dry run of `./dev test-gpu`, on the stand-in driver and the stand-in for PyTorch."""

from pathlib import Path

import numpy
import pytest

from support import LINUX_BUILD, ROOT, indexes, installs
from support.report import check_saved


@pytest.fixture
def dry_run(host, venv):
    for entry in Path(numpy.__path__[0]).parent.glob("numpy*"):
        host.link(entry, f"{venv.site}/{entry.name}")
    installs.torch(host, venv)
    host.put(f"{venv.site}/torch/__init__.py", ROOT / "tests/stand_ins/torch_module.py")
    # The script packs these two again, so pip must have installed them.
    cudnn, cublas = installs.cudnn_files(host, "9.1.0", "12.4"), installs.cublas_files(host, 12)
    for name, version, files in [("cudnn", "9.1.0.70", cudnn), ("cublas", "12.4.5.8", cublas)]:
        files = {f"nvidia/{name}/lib/{n}": file for n, file in files.items()}
        indexes.publish(host, f"nvidia_{name}_cu12", version, files)
        indexes.pip(host, venv, "install", "--ignore-installed", f"nvidia-{name}-cu12")
    host.put(host.path("bin/nvidia-smi"), LINUX_BUILD / "tests/stand_in_nvidia_smi")
    host.add_command_folder(host.path("bin"))
    script = ROOT / "tests/gpu/on_a_real_gpu.py"
    return lambda: host.run(venv.python, script, host.binary, "reports")


def test_it_breaks_and_mends_a_copy_and_saves_reports(host, dry_run):
    done = dry_run()
    assert done.returncode == 0 and b"ok     the copy works after fix: True" in done.stdout, done
    statuses = {
        p.stem: check_saved(p.read_bytes()).returncode for p in Path(host.cwd, "reports").iterdir()
    }
    assert statuses == {"as-found": 0, "broken": 1, "mended": 0}
    assert host.check().errors == []


def test_a_false_all_clear_fails_it(host, dry_run):
    host.env["STAND_IN_TORCH"] = "cuda raises"
    done = dry_run()
    assert done.returncode == 1 and b"WRONG  PyTorch works" in done.stdout
