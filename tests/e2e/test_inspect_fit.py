"""What `inspect` reads from a file's content, and whether that fits a machine and other files."""

import random

import pytest

from support import installs
from support.archives import flipped, inspect, pack, wheel
from support.binaries import library
from support.machines import NVS_5400M, RTX_3060

TARGETS = ["sm_75", "sm_86", "sm_90a", "compute_90"]
VERSION_TXT = """Paddle version: 3.2.1
GIT COMMIT ID:
WITH_MKL: ON
WITH_GPU: ON
CUDA version: 12.9
CUDNN version: v9.9
CXX compiler version: 19.29.30154.0
WITH_TENSORRT: ON
TensorRT version: v10.5.0.18
"""
SDK = {
    "version.txt": VERSION_TXT,
    "CMakeCache.txt": "WITH_AVX:BOOL=ON\n",
}


def save(machine, name, content):
    return machine.put(machine.join(machine.cwd, name), content)


def save_wheel(machine, name, files=None, metadata="", folder="my wheels"):
    return save(machine, f"{folder}/{name}", wheel(name, files, metadata))


def platform(machine):
    return "win_amd64" if machine.windows else "manylinux2014_x86_64"


def codes(report):
    return [(finding["code"], finding["severity"]) for finding in report.findings]


@pytest.mark.parametrize("name", ["kernels.dll", "libkernels.so"])
def test_a_library_of_either_system_is_read_on_both(machine, name):
    content = library(name, targets=TARGETS).read_bytes()
    report = inspect(machine, save(machine, name, content))
    assert report.facts("kind", "cubins", "ptx") == ["library", ["75", "86", "90a"], ["90"]]
    native = machine.windows == name.endswith(".dll")
    assert report.errors == ([] if native else [("platform-unsupported", name)])
    assert inspect(machine, save(machine, name, content[:1100])).file["integrity"] == "cut-short"


@pytest.mark.parametrize("ending", ["zip", "tar.gz", "tar.xz"])
def test_a_large_library_is_read_inside_an_archive(machine, ending):
    padding = "const char padding[24 << 20] = {1};"
    content = library("libbig.so", targets=TARGETS, imports=["libcudart.so.12"], prelude=padding)
    report = inspect(
        machine, save(machine, f"a.{ending}", pack({"lib/libbig.so": content}, ending))
    )
    assert report.facts("cubins", "ptx", "cuda") == [["75", "86", "90a"], ["90"], "12"]


def test_gpu_code_is_found_wherever_a_chunk_of_the_stream_ends(linux):
    targets = ["sm_75", "sm_86", "compute_86"] * 2000
    pick = random.Random(2).randrange
    for index in range(6):
        prelude = f"const char padding[{pick(1, 300_000)}] = {{1}};"
        content = library("libk.so", targets=[*targets, "sm_120"], prelude=prelude)
        save(linux, f"all/{index}.zip", pack({"libk.so": content}, "zip"))
    found = [file["libraries"][0]["cubins"] for file in inspect(linux, "all").files]
    assert found == [["75", "86", "120"]] * 6


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--gpu-cc", "8.9", "--driver", "535"], []),
        ([], []),
        (["--gpu-cc", "6.1"], [("gpu-too-old", "error")]),
        (["--gpu-cc", "12.0", "--driver", "580"], [("gpu-too-new", "warning")]),
        (["--gpu-cc", "8.6", "--driver", "472.12"], [("driver-too-old", "error")]),
        (["--no-avx"], [("cpu-lacks-avx", "error")]),
        (["--gpu", "none"], [("driver-missing", "warning")]),
    ],
)
def test_an_sdk_is_judged_packed_or_not(linux, flags, expected):
    files = SDK | {"paddle/lib/phi.dll": library("phi.dll", targets=TARGETS)}
    save(linux, "paddle_inference.zip", pack(files, "zip"))
    for name, content in files.items():
        save(linux, f"unpacked/paddle_inference/{name}", content)
    for item in ("paddle_inference.zip", "unpacked"):
        report = inspect(linux, item, "--os", "windows", *flags)
        assert report.facts("kind", "version", "cuda", "cudnn") == ["sdk", "3.2.1", "12.9", "9.9"]
        assert codes(report) == expected


def test_content_outranks_the_name(linux):
    name = "paddle-inference-3.2.1-cuda11.8-cudnn8.6.0.zip"
    report = inspect(linux, save(linux, name, pack(SDK, "zip")), "--os", "linux", "--driver", "470")
    assert [item["key"] for item in report.file["disagreements"]] == ["cuda", "cudnn"]
    assert codes(report) == [("driver-too-old", "error"), ("library-version-mismatch", "warning")]


def test_an_sdk_needs_its_own_cudnn(linux):
    sdk = save(linux, "paddle_inference.zip", pack(SDK, "zip"))
    for cudnn, errors in [("9.9.0.52_cuda12", 0), ("8.9.7.29_cuda12", 1), ("9.9.0.52_cuda11", 1)]:
        name = f"cudnn-linux-x86_64-{cudnn}-archive.tar.xz"
        assert inspect(linux, sdk, name).errors == [("companion-mismatch", name)] * errors


def test_a_cudnn_archive_goes_with_the_toolkit_of_its_major(machine):
    machine.driver()
    installs.toolkit(machine, "12.1")
    files = {f"cudnn/bin/{name}": file for name, file in installs.cudnn_files(machine).items()}
    archive = save(machine, "download.zip", pack(files, "zip"))
    report = inspect(machine, archive)
    assert report.facts("product", "version", "cuda") == ["cudnn", "8.6.0", "11.8"]
    assert codes(report) == [("toolkit-mismatch", "warning")]
    installs.toolkit(machine, "11.8")
    assert inspect(machine, archive).findings == []
    assert b"CUDA toolkit 11.8" in machine.cudoctor("inspect", archive).stdout


def test_a_fermi_laptop_is_offered_no_driver(windows):
    windows.driver("392.58", "9.1", [NVS_5400M])
    report = inspect(windows, "paddlepaddle_gpu-1.7.0.post107-cp37-cp37m-win_amd64.whl")
    causes = [(finding["code"], finding["caused_by"]) for finding in report.findings]
    assert causes == [("gpu-too-old", None), ("driver-too-old", "gpu-too-old")]
    assert "CPU build" in report.advice() and "nvidia.com" not in report.advice()


def test_a_folder_of_wheels_from_a_poor_network(machine):
    machine.driver()
    installs.python(machine, "3.12.4")
    bindings = f"tensorrt_cu12_bindings-10.13.3.9-cp313-none-{platform(machine)}.whl"
    libs = f"tensorrt_cu12_libs-10.9.0.34-py2.py3-none-{platform(machine)}.whl"
    cudnn = f"nvidia_cudnn_cu12-9.10.2.21-py3-none-{platform(machine)}.whl"
    for name in (bindings, libs, f"cutensor_cu12-2.2.0-py3-none-{platform(machine)}.whl"):
        save_wheel(machine, name)
    save(machine, f"my wheels/{cudnn}", flipped(wheel(cudnn, {"a": bytes(range(256))}), 99))
    save(machine, "my wheels/notes.txt", "words")
    report = inspect(machine, "my wheels")
    assert len(report.files) == 4 and report.warnings == []
    assert report.errors == [
        ("wheel-incompatible", bindings),
        ("companion-mismatch", libs),
        ("archive-corrupt", cudnn),
    ]
    assert "Python 3.13, and the target has Python 3.12" in report.evidence("wheel-incompatible")
    assert "keep tensorrt-cu12-libs 10.9.0.34" in report.advice(), "they are 1.5 GB"


@pytest.mark.parametrize(
    ("releases", "expected"),
    [
        ("tensorrt_cu12_libs-10.9 tensorrt_cu12_bindings-10.9 tensorrt_cu12_bindings-10.8", []),
        ("tensorrt_cu11_libs-10.9 tensorrt_cu12_bindings-10.9", ["companion-mismatch"]),
        ("nvidia_cudnn_cu11-9.1 nvidia_cudnn_cu12-9.1", ["package-conflict"]),
        ("nvidia_cudnn_cu11-9.1 nvidia_cublas_cu12-12.4", ["package-conflict"]),
        ("torch-2.6.0+cu124 torchvision-0.21.0+cu118", ["companion-mismatch"]),
        ("torch-2.6.0+cu124 torchvision-0.21.0+cu124", []),
    ],
)
def test_files_are_checked_against_each_other(linux, releases, expected):
    names = [f"{release}-py3-none-linux_x86_64.whl" for release in releases.split()]
    assert [code for code, _ in inspect(linux, "--os", "linux", *names).roots] == expected


def test_pytorch_for_windows_is_cpu_only_and_ignores_nvidias_cudnn(linux):
    torch = "torch-2.6.0-cp312-cp312-win_amd64.whl"
    save_wheel(linux, torch, {"torch/version.py": "cuda = None\n"})
    save_wheel(linux, "nvidia_cudnn_cu12-9.10.2.21-py3-none-win_amd64.whl")
    report = inspect(linux, "my wheels", "--os", "windows", "--gpu-cc", "8.6")
    assert codes(report) == [("cpu-only-build", "warning"), ("companion-mismatch", "note")]
    assert report.steps("cpu-only-build")[0]["command"] == ["cudoctor", "plan", "torch"]


def test_a_wheel_that_a_browser_renamed_gets_its_name_back(machine):
    name = "demo-1.0-py3-none-any.whl"
    save(machine, "d/demo-1.0-py3-none-any (1).whl", wheel(name))
    machine.follow(inspect(machine, "d").steps("wheel-incompatible"))
    report = inspect(machine, "d")
    assert report.findings == [] and report.file["path"].endswith(name)
    save(machine, "d/download.whl", wheel(name))
    (step,) = inspect(machine, "d").steps("wheel-incompatible")
    assert "rename" not in step and name in step["text"]


def test_a_wheel_is_for_the_python_that_its_content_names(linux):
    built = wheel("demo-1.0-cp313-cp313-linux_x86_64.whl", {"demo.so": library("demo.so")})
    renamed = save(linux, "demo-1.0-cp312-cp312-linux_x86_64.whl", built)
    report = inspect(linux, renamed, "--python-version", "3.12")
    assert "fail to import" in report.findings[0]["message"] and not report.file["fits"]
    path = save_wheel(linux, "demo-1.0-py3-none-any.whl", metadata="Requires-Python: >=3.9.2\n")
    fits = [inspect(linux, path, "--python-version", v).file["fits"] for v in ("3.8", "3.9")]
    assert fits == [False, True]


def test_a_hidden_gpu_does_not_make_a_file_fit(machine):
    machine.driver("470.82", "11.4", gpus=["NVIDIA GeForce GT 730=3.0", RTX_3060])
    machine.env["CUDA_VISIBLE_DEVICES"] = "0"
    installs.paddle(machine, installs.python(machine))
    assert [code for code, _ in machine.check().errors] == ["gpu-too-old"]
    name = f"paddlepaddle_gpu-2.5.2-py3-none-{platform(machine)}.whl"
    report = inspect(machine, name)
    assert codes(report) == [("gpu-too-old", "error")] and report.file["fits"] is False
    del machine.env["CUDA_VISIBLE_DEVICES"]
    assert codes(inspect(machine, name)) == [("gpu-too-old", "warning")]


@pytest.mark.parametrize("release", ["3.2.1", "3.1.0"])
def test_an_sdk_with_tensorrt_10_5_does_not_fit_a_gtx_1060(linux, release):
    url = (
        f"https://paddle-inference-lib.bj.bcebos.com/{release}/cxx_c/Windows/GPU/"
        "x86-64_cuda12.6_cudnn9.5.1_trt10.5.0.18_mkl_avx_vs2019/paddle_inference.zip"
    )
    report = inspect(linux, url, "--os", "windows", "--gpu", "GTX 1060", "--driver", "576")
    assert codes(report) == [("gpu-too-old", "error")] and report.file["fits"] is False
