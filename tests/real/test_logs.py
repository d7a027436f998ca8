"""`explain` on what the real programs print."""

import ctypes
import re
import subprocess
import sys
import tomllib
import zipfile

import pytest

from support import ROOT, downloads
from support.logs import explain
from support.real_linux import RealEnvironment, linux_site

FAMILIES = {
    family["id"]: family["rows"]
    for family in tomllib.loads((ROOT / "data/logs/statuses.toml").read_text())["family"]
}


def first_code(report):
    return next((finding["code"] for finding in report.findings), None)


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, **options)
    return done.stdout + done.stderr


def text_function(wheel, file, function):
    found = getattr(ctypes.CDLL(next(linux_site(downloads.CUDA_12[wheel]).rglob(file))), function)
    found.restype = ctypes.c_char_p
    return lambda number: found(number).decode()


def test_the_runtimes_number_name_and_text_have_one_answer():
    name_of = text_function("cudart", "libcudart.so.12", "cudaGetErrorName")
    text_of = text_function("cudart", "libcudart.so.12", "cudaGetErrorString")
    for number, name, *symptom in FAMILIES["cuda-runtime"][:-7]:
        if name_of(number) == "unrecognized error code":
            continue
        assert name_of(number) == name
        code = first_code(explain(f"CUDA error({number})"))
        assert bool(code) == bool(symptom) and first_code(explain(name)) == code, name
        by_text = explain(f"CUDA error: {text_of(number)}")
        assert first_code(by_text) == code if code else not by_text.errors, text_of(number)


def test_cudnns_names_are_its_own():
    name_of = text_function("cudnn", "libcudnn_graph.so.9", "cudnnGetErrorString")
    rows = [row for row in FAMILIES["cudnn"] if row[0] > 1000 and "UNKNOWN" not in name_of(row[0])]
    assert len(rows) > 40 and [name_of(row[0]) for row in rows] == [row[1] for row in rows]


def test_torch_healthy_without_a_driver_and_without_a_library(tmp_path):
    torch = RealEnvironment(tmp_path, linux_site("torch==2.6.0", dependencies=True))
    report = torch.explain("python", "-m", "torch.utils.collect_env")
    assert report.errors == [] and report.framework("torch")["cuda"] == "12.4"
    assert report.snapshot["python"]["version"] == "3.11"
    report = torch.explain("python", "-c", "import torch; torch.ones(1).cuda()")
    assert [code for code, _ in report.errors] == ["driver-missing"]
    assert report.warnings == [("dependency-mismatch", "numpy")]  # torch warns that it is absent.
    next(torch.site.rglob("libcublasLt.so.12")).unlink()
    report = torch.explain("python", "-c", "import torch")
    assert report.roots == [("library-missing", "libcublasLt.so.12")]
    assert "nvidia-cublas-cu12==12.4.5.8" in report.advice()


def test_a_list_of_real_packages_is_read(tmp_path):
    torch = RealEnvironment(tmp_path, linux_site("torch==2.6.0", dependencies=True))
    for command in ("list", "freeze"):
        report = explain(output_of("python", "-m", "pip", command, env=torch.env))
        assert (report.findings, report.framework("torch")["version"]) == ([], "2.6.0")
        assert report.snapshot["cudnn"] == "9.1.0.70"


@pytest.mark.parametrize(
    ("name", "damage", "code"),
    [
        ("a-1-py3-none-any.whl", lambda wheel: wheel[:-40], "archive-corrupt"),
        (
            "a-1-py3-none-any.whl",
            lambda wheel: wheel[:60] + bytes(9) + wheel[69:],
            "archive-corrupt",
        ),
        ("a-1-cp36-cp36m-win_amd64.whl", lambda wheel: wheel, "wheel-incompatible"),
    ],
)
def test_pip_on_a_bad_wheel(tmp_path, name, damage, code):
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.writestr("a.py", str(list(range(999))))
        wheel.writestr("a-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: a\nVersion: 1\n")
        wheel.writestr("a-1.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    (tmp_path / name).write_bytes(damage((tmp_path / name).read_bytes()))
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--target", "site", name]
    assert first_code(explain(output_of(*pip, cwd=tmp_path))) == code


def test_cmake_without_a_toolkit(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(a CUDA)"
    )
    log = output_of(
        "cmake",
        "-B",
        "build",
        "-DCUDAToolkit_ROOT=/nowhere",
        cwd=tmp_path,
        env={"PATH": "/usr/bin"},
    )
    assert first_code(explain(log)) == "toolkit-missing", log


def test_tensorflows_start_up_is_no_error(tmp_path):
    tensorflow = RealEnvironment(
        tmp_path, linux_site("tensorflow==2.14.1", "numpy==1.26.4", dependencies=True)
    )
    log = output_of("python", "-c", "import tensorflow", env=tensorflow.env)
    assert re.search(rb": E ", log) and explain(log).errors == []
