"""`fix` and `install` change their target only, and break nothing that worked."""

import random
import shutil
from pathlib import Path

import pytest
from packaging.markers import Marker

from support import frameworks, installs
from support.archives import pack
from support.indexes import (
    imported_numpy,
    numpy_too_new,
    pip,
    program_for_cuda_11,
    publish,
    releases,
)
from support.installs import cudnn_files, place
from support.repairs import change, codes, fingerprint, give_a_state_folder


@pytest.mark.parametrize("gpu", [False, True])
def test_a_neighbours_requirement_is_named_and_not_broken(host, venv, gpu):
    """With a GPU there is a second fix, for ONNX Runtime's GPU build, that asks for numpy<2."""
    numpy_too_new(host, venv)
    host.library_path += [host.path("driver")] * gpu
    installs.package(host, venv, "opencv-python", "4.12.0.88", requires=["numpy<2.3.0,>=2"])
    assert "opencv-python 4.12.0.88 requires numpy<2.3.0,>=2" in host.check().advice()
    done = change(host, "fix", status=1)
    assert "numpy" not in str(done["steps"]).lower() and imported_numpy(host, venv) == "2.2.6"


@pytest.mark.parametrize(
    "requirement",
    ['numpy>=2; python_version < "3.6"', 'numpy>=2; extra == "all"', "numpy>=1.21", "numpy>=3"],
)
def test_a_requirement_that_does_not_apply_or_was_unmet_stops_nothing(host, venv, requirement):
    numpy_too_new(host, venv)
    installs.package(host, venv, "neighbour", "1.0", requires=[requirement])
    change(host, "fix")
    assert imported_numpy(host, venv) == "1.26.4"


@pytest.mark.parametrize("indirectly", [False, True])
def test_install_does_not_break_a_neighbour(host, venv, indirectly):
    installs.package(host, venv, "base", "1.0", {"base.py": ""})
    installs.package(host, venv, "neighbour", "1.0", requires=["base<2"])
    wheel = publish(host, "base", "2.0", {"base.py": "new"})
    if indirectly:
        wheel = publish(host, "tool", "1.0", {}, ["base>=2"], folder="wheels")
    before = fingerprint(venv.prefix)
    done = change(host, "install", wheel, status=1)
    assert done["findings"][0]["evidence"] == ["why: neighbour 1.0 requires base<2"]
    assert fingerprint(venv.prefix) == before


def test_a_package_that_gets_its_modules_under_another_name_is_in_the_plan(host, venv):
    frameworks.bare_numpy(host, venv)
    for name in ("onnxruntime", "onnxruntime-gpu"):
        installs.package(host, venv, name, "1.23.2", {"onnxruntime/__init__.py": ""})
    installs.package(host, venv, "rapidocr", "1.0", requires=["onnxruntime>=1.7"])
    publish(host, "onnxruntime-gpu", "1.23.2", {"onnxruntime/__init__.py": ""})
    assert "rapidocr 1.0 requires onnxruntime" in change(host, "fix")["steps"][0]["text"]
    assert releases(venv) == ["onnxruntime_gpu-1.23.2", "rapidocr-1.0"]


def random_marker(rng, depth=0):
    if depth < 2 and rng.random() < 0.5:
        joined = rng.choice([" and ", " or "]).join(random_marker(rng, depth + 1) for _ in "ab")
        return rng.choice(["({})", "{}"]).format(joined)
    name, values = rng.choice(list(MARKER_VALUES.items()))
    signs = ["<", "<=", ">", ">=", "~="] if "version" in name else ["in", "not in"]
    quote = rng.choice("'\"")
    return f"{name} {rng.choice(['==', '!=', *signs])} {quote}{rng.choice(values)}{quote}"


MARKER_VALUES = {
    "python_version": ["3.9", "3.11", "3.13"],
    "python_full_version": ["3.11.0", "3.11.9", "3.11.10"],
    "sys_platform": ["linux", "win32", "darwin"],
    "platform_system": ["Linux", "Windows", "Darwin"],
    "platform_machine": ["x86_64", "AMD64", "aarch64"],
    "os_name": ["nt", "posix"],
    "implementation_name": ["cpython", "pypy"],
}


def test_markers_are_read_as_packaging_reads_them(machine):
    rng = random.Random(14)
    markers = {f"p{number}": random_marker(rng) for number in range(400)}
    requires = [f"{name}>=1; {marker}" for name, marker in markers.items()]
    installs.package(machine, installs.python(machine), "torchvision", "1.0", requires=requires)
    values = ["win32", "Windows", "AMD64", "nt"] if machine.windows else None
    values = ["3.11", "3.11.9", *(values or ["linux", "Linux", "x86_64", "posix"]), "cpython"]
    python = dict(zip(MARKER_VALUES, values, strict=True))
    packages = machine.check().snapshot["python"]["packages"]
    (read,) = (package["requirements"] for package in packages if package["name"] == "torchvision")
    assert [requirement["package"] for requirement in read] == [
        name for name, marker in markers.items() if Marker(marker).evaluate(python)
    ]


@pytest.mark.parametrize("installer", ["conda", "pip"])
def test_numpy_from_conda_is_left_to_conda(machine, installer):
    give_a_state_folder(machine)
    environment = installs.python(machine)
    installs.package(machine, environment, "onnxruntime", "1.18.1", {"onnxruntime/__init__.py": ""})
    installs.package(machine, environment, "numpy", "2.2.6", {"numpy/__init__.py": ""})
    machine.put(machine.join(environment.site, "numpy-2.2.6.dist-info/INSTALLER"), installer)
    machine.put(machine.join(environment.prefix, "conda-meta/numpy-2.2.6-py311h0_0.json"), "{}")
    done = change(machine, "fix", status=1)
    assert done["steps"] == []
    assert [step["command"] for step in done["findings"][0]["fix"]] == [
        ["conda", "install", "--prefix", environment.prefix, "numpy=1.26.4"]
    ]


@pytest.mark.parametrize("name", ["opencv", "opencv-python"])
def test_install_does_not_overwrite_what_conda_installed(host, venv, name):
    installs.package(host, venv, "opencv", "4.10.0", {"cv2/__init__.py": "conda's"})
    listed = Path(venv.site, "cv2/__init__.py").relative_to(venv.prefix)
    host.put(f"{venv.prefix}/conda-meta/opencv-4.10.0-h0.json", f'{{"files": ["{listed}"]}}')
    before = fingerprint(venv.prefix)
    done = change(host, "install", publish(host, name, "4.12", {"cv2/__init__.py": ""}), status=1)
    assert "what conda installed" in done["findings"][0]["message"]
    assert fingerprint(venv.prefix) == before


def test_a_copy_beside_the_base_python_stays_for_the_other_venvs(windows):
    give_a_state_folder(windows)
    windows.driver()
    base = installs.python(windows, "3.10.4", conda=False, activate=False)
    place(windows, base.prefix, cudnn_files(windows, "8.2.1", "11.3"))
    place(windows, installs.toolkit(windows, "11.8"), cudnn_files(windows))
    venv = installs.venv(windows, base, windows.path("new"))
    installs.paddle(windows, venv)
    before = fingerprint(windows.host(base.prefix))
    assert windows.check(venv.prefix).errors
    assert change(windows, "fix", venv.prefix)["findings"] == []
    assert fingerprint(windows.host(base.prefix)) == before


def test_a_wheel_of_the_installed_version_for_another_cuda_is_a_change(host, venv):
    old, new = (
        publish(host, "framework", "3.0.0", {f"framework/{cuda}.py": ""}, folder=cuda)
        for cuda in ("cu118", "cu126")
    )
    pip(host, venv, "install", old)
    before = fingerprint(venv.prefix)
    assert change(host, "install", old)["change"] is None
    change(host, "install", new)
    assert [path.name for path in Path(venv.site).glob("framework/*.py")] == ["cu126.py"]
    change(host, "undo")
    assert fingerprint(venv.prefix) == before


BACKEND = """
import os, shutil, subprocess, sys, sysconfig

def build_wheel(folder, config_settings=None, metadata_directory=None):
    env = {{name: value for name, value in os.environ.items() if name != "PYTHONPATH"}}
    pip = lambda *words: subprocess.run([sys.executable, "-m", "pip", *words], env=env, check=True)
    {act}
    return os.path.basename(shutil.copy({wheel!r}, folder))
"""


def publish_source(host, act):
    """A source package of TensorRT's front, whose build runs `act`."""
    for part in ("libs", "bindings"):
        publish(host, f"tensorrt-cu12-{part}", "10.5.0", {f"{part}.py": "new"})
    built = publish(host, "tensorrt-cu12", "10.5.0", {"front.py": ""}, folder="built")
    settings = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    files = {"pyproject.toml": settings, "backend.py": BACKEND.format(act=act, wheel=built)}
    entries = {f"tensorrt_cu12-10.5.0/{name}": text for name, text in files.items()}
    host.put(host.path("index/tensorrt_cu12-10.5.0.tar.gz"), pack(entries, "tar.gz"))


@pytest.mark.parametrize(
    ("act", "extra"),
    [
        ("pip('install', 'part==2.0')", "2.0"),
        ("pip('uninstall', '-y', 'part')", "1.0"),
        ("open(sysconfig.get_path('purelib') + '/dropped.py', 'w').close()", "1.0"),
    ],
)
def test_a_build_cannot_reach_the_environment(host, venv, act, extra):
    installs.package(host, venv, "tensorrt-cu12-libs", "10.3.0", {"libs.py": "old"})
    installs.package(host, venv, "part", "1.0", {"part.py": "old"})
    publish(host, "part", "2.0", {"part.py": "new"})
    publish_source(host, act)
    before = fingerprint(venv.prefix)
    change(host, "install", "tensorrt@10.5", "--cuda", "12")
    parts = [f"tensorrt_cu12{part}-10.5.0" for part in ("", "_bindings", "_libs")]
    assert releases(venv) == [f"part-{extra}", *parts]
    change(host, "undo")
    assert fingerprint(venv.prefix) == before


def test_a_build_that_gets_out_all_the_same_is_named(host, venv):
    publish_source(host, f"open({venv.site + '/dropped.py'!r}, 'w').close()")
    done = change(host, "install", "tensorrt@10.5", "--cuda", "12", status=1)
    assert "dropped.py" in done["error"] and releases(venv) == []


def test_typing_the_plan_does_what_yes_does(host, venv, venv_template):
    """Two faults whose fixes name the same packages."""
    libraries = {"onnxruntime/__init__.py": "", "onnxruntime/capi/part.py": ""}
    wheels = [publish(host, n, "1.23.2", libraries) for n in ("onnxruntime", "onnxruntime-gpu")]
    results = []
    for typed, environment in enumerate([venv, host.venv(venv_template, "typed")]):
        pip(host, environment, "install", *wheels)
        frameworks.bare_numpy(host, environment)
        host.remove(f"{environment.site}/onnxruntime/capi/part.py")
        if typed:
            for step in host.ask("fix", environment.prefix, "--dry-run")[1]["steps"]:
                assert not step["command"] or host.run(*step["command"]).returncode == 0
        else:
            change(host, "fix", environment.prefix)
        assert host.check(environment.prefix).errors == []
        results.append((releases(environment), Path(environment.site, "onnxruntime/capi/part.py")))
    assert [(names, part.exists()) for names, part in results] == [
        (["onnxruntime_gpu-1.23.2"], True)
    ] * 2


def test_the_closing_lines_say_what_was_mended_and_what_was_not(host, venv):
    program_for_cuda_11(host, venv)  # No wheel of its libraries is published.
    installs.package(host, venv, "torchvision", "0.21.0", {"torchvision/__init__.py": ""})
    shutil.rmtree(f"{venv.site}/torchvision")
    done = change(host, "fix", status=1)
    assert done["notes"][0] == "Nothing was changed." and done["change"] is None
    publish(host, "torchvision", "0.21.0", {"torchvision/__init__.py": ""})
    done = change(host, "fix", status=1)
    mended, imported, left = done["notes"]
    assert imported == "These import without error: torchvision."
    assert mended == "Mended: package-incomplete (torchvision)." and done["change"]
    assert left.startswith("Not mended: library-missing") and "download-failed" in codes(done)
