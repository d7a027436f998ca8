"""`inspect` on names alone, and its wheel tags against the library that pip uses."""

import random
from unittest import mock

import pytest
from packaging import _manylinux, tags

from support.archives import inspect

SDK = {"cuda": "12.9", "cudnn": "9.9.0", "tensorrt": "10.5.0.18", "math": "mkl", "avx": True}
CUDNN = {"product": "cudnn", "version": "8.6.0.163", "cuda": "11", "architecture": "x86-64"}
TORCH = {"package": "torch", "version": "2.6.0+cu124", "cuda": "12.4", "os": "windows"}
NAMES = {
    "post107": {"cuda": "10.0", "cudnn": "7"},
    "post112": {"cuda": "11.2", "cudnn": None},
    "cu118": {"cuda": "11.8"},
    "cuda12.9-cudnn9.9.0-trt10.5.0.18-mkl-avx-vs2019": SDK,
    "paddle-inference-3.2.1-windows-x86-64-cuda12.9-cudnn9.9.0-trt10.5.0.18-mkl-avx-vs2019.zip": SDK
    | {"kind": "sdk", "version": "3.2.1", "os": "windows"},
    "https://example.invalid/3.2.1/cxx_c/Linux/GPU/x86-64_gcc11.2_avx_mkl_cuda12.9_cudnn9.9.0-"
    "trt10.5.0.18/paddle_inference.tgz": SDK | {"version": "3.2.1", "compiler": "GCC 11.2"},
    "cudnn-windows-x86_64-8.6.0.163_cuda11-archive.zip": CUDNN,
    "cudnn-windows-x86-64-8.6.0.163-cuda11-archive (1).zip": CUDNN,
    "cudnn-10.0-windows10-x64-v7.6.5.32.zip": {"version": "7.6.5.32", "cuda": "10.0"},
    "TensorRT-8.4.1.5.Windows10.x86_64.cuda-11.6.cudnn8.4.zip": {"cuda": "11.6", "cudnn": "8.4"},
    "libcutensor-linux-x86_64-2.3.0.6_cuda12-archive.tar.xz": {"version": "2.3.0.6", "cuda": "12"},
    "torch-2.6.0%2Bcu124-cp312-cp312-win_amd64.whl": TORCH,
    "torch-2.6.0+cu124-cp312-cp312-win_amd64(1).whl.crdownload": TORCH,
    "torch-2.6.0 cu124-cp312-cp312-win-amd64.whl": TORCH,
    "torch-2.6.0-cp312-cp312-win_amd64.whl": {"device": "cpu"},
    "paddlepaddle-gpu-1.7.0.post107-cp37-cp37m-win-amd64.whl": {"cuda": "10.0", "cudnn": "7"},
    "paddlepaddle_gpu-2.5.2-cp37-cp37m-win_amd64.whl": {"cuda": "11.8"},
    "other-1.0.post107-py3-none-any.whl": {"cuda": None, "device": None},
    "cupy_cuda12x-13.6.0-cp311-cp311-win_amd64.whl": {"product": "cupy", "cuda": "12"},
}


def test_names_are_decoded_however_they_are_spelt(machine):
    for name, file in zip(NAMES, inspect(machine, *NAMES).files, strict=True):
        assert {key: file[key] for key in NAMES[name]} == NAMES[name], name
        assert file["name_only"] and file["name_fields"] and file["integrity"] == "unchecked"


def test_a_person_sees_each_field(linux):
    assert "post107  CUDA 10.0, cuDNN 7" in linux.cudoctor("inspect", "post107").stdout.decode()
    assert "仅解读了名称" in linux.cudoctor("inspect", "post107", "--lang", "zh").stdout.decode()


def tags_of_pip(system, minor, glibc):
    platforms = ["win_amd64"]
    if system == "linux":
        version = _manylinux._GLibCVersion(2, glibc)
        with mock.patch.object(_manylinux, "_get_glibc_version", return_value=version):
            platforms = ["linux_x86_64", *_manylinux.platform_tags(["x86_64"])]
    abi = f"cp3{minor}" + ("m" if minor < 8 else "")
    return {
        *tags.cpython_tags((3, minor), [abi], platforms),
        *tags.compatible_tags((3, minor), f"cp3{minor}", platforms),
    }


@pytest.mark.parametrize("seed", range(24))
def test_tags_are_judged_as_pip_judges_them(linux, seed):
    pick = random.Random(seed).choice
    system, minor, glibc = pick(["linux", "windows"]), pick(range(6, 15)), pick([12, 17, 28, 35])
    near = [f"3{minor + step}" for step in (-2, -1, 0, 0, 0, 1)]
    pythons = ["py2", "py3", "cp3", "cp27", "pp310", *(k + n for k in ("cp", "py") for n in near)]
    abis = ["none", "abi3"] * 6 + [f"cp{n}{flag}" for n in near for flag in ("", "m", "t")]
    platforms = ["any", "win_amd64", "win32", "win_arm64", "linux_x86_64", "macosx_11_0_x86_64"]
    platforms += [f"manylinux{v}_x86_64" for v in ("1", "2010", "2014", "_2_3", "_2_28", "_2_39")]
    platforms += ["manylinux2014_aarch64", "manylinux1_i686", "musllinux_1_2_x86_64"]
    sets = [
        "-".join(".".join(pick(part) for _ in range(pick([1, 2, 3]))) for part in parts)
        for parts in [(pythons, abis, platforms)] * 300
    ]
    flags = ["--os", system, "--python-version", f"3.{minor}", "--glibc", f"2.{glibc}"]
    report = inspect(linux, *flags, *(f"demo-1.0-{text}.whl" for text in sets))
    supported = tags_of_pip(system, minor, glibc)
    expected = {text: bool(tags.parse_tag(text) & supported) for text in sets}
    assert dict(zip(sets, (file["fits"] for file in report.files), strict=True)) == expected
    assert set(expected.values()) == {True, False}


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("cuda_12.8.0_571.96_windows.exe", ["cuda", "12.8.0", "12.8", "windows"]),
        ("cuda_12.8.1_windows_network (1).exe", ["cuda", "12.8.1", "12.8", "windows"]),
        ("cuda_10.0.130_411.31_win10.exe", ["cuda", "10.0.130", "10.0", "windows"]),
        ("cuda_11.8.0_520.61.05_linux.run", ["cuda", "11.8.0", "11.8", "linux"]),
        (
            "cuda-repo-ubuntu2204-12-8-local_12.8.0-570.86.10-1_amd64.deb",
            ["cuda", "12.8.0", "12.8", "linux"],
        ),
        ("cudnn_9.10.2_windows.exe", ["cudnn", "9.10.2", None, "windows"]),
        ("cudnn-local-repo-ubuntu2204-9.10.2_1.0-1_amd64.deb", ["cudnn", "9.10.2", None, "linux"]),
        (
            "nv-tensorrt-local-repo-ubuntu2204-10.5.0-cuda-12.6_1.0-1_amd64.deb",
            ["tensorrt", "10.5.0", "12.6", "linux"],
        ),
        ("NVIDIA-Linux-x86_64-580.95.05.run", ["driver", "580.95.05", None, "linux"]),
        (
            "581.29-desktop-win10-win11-64bit-international-dch-whql.exe",
            ["driver", "581.29", None, "windows"],
        ),
    ],
)
def test_the_names_of_nvidias_installers(linux, name, facts):
    report = inspect(linux, name, "--os", facts[-1])
    assert report.facts("product", "version", "cuda", "os") == facts and not report.findings


@pytest.mark.parametrize(
    ("name", "gpu", "errors"),
    [
        ("NVIDIA-Linux-x86_64-595.45.04.run", "GTX 1080", ["gpu-too-old"]),
        ("NVIDIA-Linux-x86_64-580.95.05.run", "GTX 1080", []),
        ("NVIDIA-Linux-x86_64-550.144.03.run", "RTX 5090", ["gpu-too-new"]),
        ("cuda_13.0.0_580.65.06_linux.run", "V100", ["gpu-too-old"]),
        ("cuda_13.0.0_580.65.06_linux.run", "RTX 3060", []),
    ],
)
def test_an_installer_is_held_against_the_gpu(linux, name, gpu, errors):
    report = inspect(linux, name, "--gpu", gpu, "--driver", "535")
    assert [code for code, _ in report.errors] == errors
