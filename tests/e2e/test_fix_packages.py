"""`fix` and `install` with Debian's Python and the real pip, on tiny wheels: scenarios A and C."""

import shutil
from pathlib import Path

import pytest

from support import frameworks, installs
from support.archives import flipped
from support.indexes import (
    from_an_ide,
    lacks_an_optional_library,
    program_for_cuda_11,
    publish,
    publish_cuda_11,
    publish_nvidia,
    releases,
)
from support.repairs import change, codes, fingerprint

LOADED = "print(*{line.split(None, 5)[-1] for line in open('/proc/self/maps')}, sep='')"


def test_missing_libraries_come_as_wheels_and_load_with_no_variable_set(host, venv):
    code = program_for_cuda_11(host, venv)
    publish_cuda_11(host)
    before = fingerprint(venv.prefix)
    assert host.check().errors and from_an_ide(host, venv, code).returncode == 1
    change(host, "fix")
    assert host.check().errors == [] and from_an_ide(host, venv, code).returncode == 0
    assert b"cudnn" not in from_an_ide(host, venv, LOADED).stdout, "other programs pay nothing"
    assert change(host, "fix")["steps"] == [] and list(Path(host.env["HOME"]).glob(".*rc")) == []
    assert host.run(venv.python, "-c", "").returncode == 0  # It compiles the hook.
    change(host, "undo")
    assert fingerprint(venv.prefix) == before


def test_optional_libraries_are_declined_apart(host, venv):
    lacks_an_optional_library(host, venv)
    change(host, "fix", "--skip-optional")
    assert "cudnn" in str(releases(venv)) and "cufft" not in str(releases(venv))
    again = change(host, "fix", "--skip-optional")
    assert (again["steps"], again["notes"]) == ([], ["Nothing to do: all the steps are optional."])
    change(host, "fix")
    assert "cufft" in str(releases(venv))


@pytest.mark.parametrize("answer", ["y", "n"])
def test_optional_libraries_have_a_question_of_their_own(host, venv, answer):
    lacks_an_optional_library(host, venv)
    assert "optional steps too" in host.run_on_terminal(host.binary, "fix", typed=f"y\n{answer}\n")
    assert "cudnn" in str(releases(venv)) and ("cufft" in str(releases(venv))) == (answer == "y")


def test_a_lost_connection_leaves_the_environment_as_it_was(host, venv):
    installs.torch(host, venv, cuda=None)
    before = fingerprint(venv.prefix)
    done = change(host, "fix", status=1)
    assert "download-failed" in codes(done) and done["change"] is None
    assert fingerprint(venv.prefix) == before


def test_a_cpu_build_is_replaced_and_comes_back(host, venv, venv_template):
    staged = host.venv(venv_template, "staged")
    installs.torch(host, staged)
    for metadata in Path(staged.site).glob("[nt]*.dist-info"):
        name, version = metadata.name.removesuffix(".dist-info").split("-")
        paths = [line[:-2] for line in (metadata / "RECORD").read_text().splitlines()]
        requires = [line[15:] for line in (metadata / "METADATA").read_text().splitlines()[2:]]
        publish(host, name, version, {p: Path(staged.site, p) for p in paths}, requires)
    installs.torch(host, venv, cuda=None)
    before = fingerprint(venv.prefix)
    change(host, "fix", venv.prefix)
    assert host.check(venv.prefix).framework("torch")["cuda"] == "12.4"
    assert host.run(venv.python, "-B", "-m", "pip", "check").returncode == 0
    change(host, "undo")
    assert fingerprint(venv.prefix) == before


def test_a_change_that_does_not_help_is_taken_back(host, venv):
    program_for_cuda_11(host, venv)
    publish_nvidia(host, "cudnn", "8.9.6.50", {"README": "no library"})
    publish_nvidia(host, "cublas", "11.11.3.6", {"README": "no library"})
    before = fingerprint(venv.prefix)
    done = change(host, "fix", status=1)
    assert "did not help" in done["notes"][0] and done["change"] is None
    assert fingerprint(venv.prefix) == before


def test_of_two_packages_with_the_same_files_one_stays_whole(host, venv):
    frameworks.bare_numpy(host, venv)
    for name in ("onnxruntime", "onnxruntime-gpu"):
        installs.package(host, venv, name, "1.23.2", {"onnxruntime/__init__.py": name})
    files = {"onnxruntime/__init__.py": "whole = True"}
    publish(host, "onnxruntime-gpu", "1.23.2", files)
    assert "package-conflict" in codes(host.ask("check")[1])
    change(host, "fix")
    assert [path.name for path in Path(venv.site).glob("onnx*-info")] == [
        "onnxruntime_gpu-1.23.2.dist-info"
    ]
    assert from_an_ide(host, venv, "from onnxruntime import whole").returncode == 0


@pytest.mark.parametrize("has_pip", [True, False])
def test_a_folder_of_wheels_is_installed_offline_and_loads(host, venv, has_pip):
    cudnn, _ = publish_cuda_11(host, "my wheels")
    Path(cudnn).rename(cudnn.replace(".whl", " (1).whl"))
    host.put(host.path("my wheels", "holiday.zip"), "not ours")
    for folder in [] if has_pip else Path(venv.site).glob("pip*"):
        shutil.rmtree(folder)
    before = fingerprint(venv.prefix)
    done = change(host, "install", host.path("my wheels"))
    assert len(done["loaded"]) == 9 and "8.9.6" in [entry["version"] for entry in done["loaded"]]
    assert change(host, "install", host.path("my wheels"))["change"] is None
    change(host, "undo")
    assert fingerprint(venv.prefix) == before


def test_a_script_of_a_wheel_runs_in_the_environment(host, venv):
    files = {"tool.py": "def main(): print('ran')"}
    files["tool-1.0.dist-info/entry_points.txt"] = "[console_scripts]\ntool = tool:main\n"
    change(host, "install", publish(host, "tool", "1.0", files))
    assert host.run(f"{venv.prefix}/bin/tool").stdout == b"ran\n"
    assert host.run(venv.python, "-m", "pip", "uninstall", "-y", "tool").returncode == 0
    assert list(Path(venv.prefix).rglob("tool*")) == []


def test_all_that_is_wrong_with_the_wheels_is_said_before_any_is_installed(host, venv):
    cudnn, _ = publish_cuda_11(host, "w")
    host.put(cudnn, flipped(Path(cudnn).read_bytes(), 500))
    publish(host, "tensorrt-cu12-libs", "10.9.0.34", {}, folder="w")
    publish(
        host,
        "tensorrt-cu12-bindings",
        "10.13.3.9",
        {},
        folder="w",
        tag="cp36-none-manylinux1_x86_64",
    )
    before = fingerprint(venv.prefix)
    done = change(host, "install", host.path("w"), status=1)
    assert {"archive-corrupt", "wheel-incompatible", "companion-mismatch"} <= set(codes(done))
    assert fingerprint(venv.prefix) == before


def test_a_wheel_that_the_folder_lacks_is_named(host, venv):
    Path(publish_cuda_11(host, "w")[1]).unlink()
    done = change(host, "install", host.path("w"), status=1)
    assert "nvidia-cublas-cu11" in done["findings"][0]["evidence"][-1]


def test_a_wheel_whose_library_does_not_load_is_an_error(host, venv):
    broken = {"libcublas.so.11": installs.cublas_files(host)["libcublas.so.11"]}
    done = change(host, "install", publish_nvidia(host, "cublas", "11.1", broken), status=1)
    assert codes(done) == ["run-failed"] and "libcublasLt" in done["findings"][0]["evidence"][0]


def test_a_name_goes_through_pip(host, venv):
    publish_cuda_11(host)
    done = change(host, "install", "cudnn@8.9", "--cuda", "11", "--for", venv.prefix)
    assert "License" in done["steps"][0]["text"] and len(done["loaded"]) == 9


def test_the_systems_python_is_left_to_the_system(linux):
    installs.python(linux, prefix="/usr", conda=False)
    linux.put("/usr/lib/python3.11/EXTERNALLY-MANAGED")
    done = change(linux, "install", publish(linux, "tool", "1.0", {}), status=1)
    assert "virtual environment" in done["error"]
