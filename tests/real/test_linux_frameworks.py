"""The frameworks beyond Paddle and PyTorch on Linux, each held to what its real process does.

With no GPU to ask for, each snippet calls the framework's own code that opens its libraries.
"""

import os
import shutil
import subprocess

import pytest

from support import LINUX_BUILD, downloads
from support.downloads import CUDA_12, CUPTI
from support.real_linux import (
    JAX,
    ONNX_RUNTIME,
    TENSORFLOW,
    RealEnvironment,
    assert_predicted,
    linux_site,
)
from support.real_sites import add_packages
from support.report import Report

CUPY = """
import cupy
from cupy.cuda import cufft
from cupy_backends.cuda.libs import cublas, curand, cusparse, cusolver, nvrtc
result = [nvrtc.getVersion()[0], cufft.getVersion()]
"""
CTRANSLATE2 = """
import ctypes, glob, ctranslate2
folder = ctranslate2.__path__[0] + ".libs"
core = ctypes.CDLL(glob.glob(folder + "/libctranslate2*")[0])
core.cublasCreate_v2(ctypes.byref(ctypes.c_void_p()))
result = [ctypes.CDLL(cudnn).cudnnGetVersion() for cudnn in glob.glob(folder + "/libcudnn*")]
"""


def environment(folder, *requirements, wheels=()):
    made = RealEnvironment(folder, linux_site(*requirements, dependencies=True))
    made.add(*wheels)
    return made


def names(findings):
    return [name for _, name in findings]


def download(*wheels):
    for wheel in wheels:
        downloads.download(wheel, system="linux", python="3.11")


def test_tensorflow_needs_every_library_and_finds_nvidias_wheels(tmp_path):
    tensorflow = environment(tmp_path, "tensorflow==2.22.0")
    report = tensorflow.check()
    assert {"libcudart.so.12", "libcublasLt.so.12", "libcufft.so.11"} <= set(names(report.errors))
    assert "tensorflow[and-cuda]==2.22.0" in report.advice()
    assert tensorflow.really(TENSORFLOW)[0] == "cannot dlopen all"
    assert tensorflow.check(driver=False).findings == []

    tensorflow.add(*CUDA_12.values())
    report = tensorflow.check()
    result, mapped = tensorflow.really(TENSORFLOW)
    assert report.findings == [] and result == "ok"
    assert_predicted(report, "tensorflow", mapped, at_least=8)

    next(tensorflow.site.rglob("libcusolver.so.11")).unlink()
    report = tensorflow.check()
    assert report.errors == [("library-missing", "libcusolver.so.11")]
    assert tensorflow.really(TENSORFLOW)[0] == "cannot dlopen all"
    download(CUDA_12["cusolver"])
    tensorflow.follow(report.steps("library-missing"))
    assert tensorflow.check().findings == [] and tensorflow.really(TENSORFLOW)[0] == "ok"


def test_tensorflow_beside_a_torch_that_pins_an_older_cudnn(tmp_path):
    both = environment(tmp_path, "tensorflow==2.22.0")
    add_packages(linux_site("torch==2.6.0", dependencies=True), both.prefix, both.site)
    report = both.check()
    assert report.errors == [("library-version-mismatch", "libcudnn.so.9")]
    assert "an environment of its own" in report.advice()


@pytest.mark.parametrize(
    ("packages", "module", "consequences"),
    [
        (
            ["tensorflow==2.14.1", "numpy==1.26.4"],
            "tensorflow",
            [("extension-mismatch", "ml-dtypes")],
        ),
        (["onnxruntime-gpu==1.18.1"], "onnxruntime", []),
    ],
)
def test_numpy_2_under_a_framework_for_numpy_1(tmp_path, packages, module, consequences):
    old = environment(tmp_path, *packages)
    assert old.check(driver=False).errors == []
    for folder in old.site.glob("numpy*"):
        shutil.rmtree(folder)
    old.add("numpy==2.4.6")
    report = old.check(driver=False)
    assert report.errors == [("companion-mismatch", "numpy"), *consequences]
    assert set(report.roots).isdisjoint(consequences)
    assert "NumPy 1.x" in old.really(f"import {module}")
    download("numpy==1.26.4")
    old.follow(report.steps("companion-mismatch"))
    assert old.check(driver=False).errors == [] and old.really(f"import {module}; result = 1")[0]


def test_the_printed_fix_lets_onnx_runtime_load_its_provider(tmp_path):
    runtime = environment(tmp_path, "onnxruntime-gpu==1.23.2")
    report = runtime.check()
    assert ("library-missing", "libcublasLt.so.12") in report.errors
    assert runtime.really(ONNX_RUNTIME)[0] is False
    download(*(CUDA_12[name] for name in ("cudnn", "cublas", "cufft", "curand", "cudart", "nvrtc")))
    runtime.follow(report.steps("library-missing"))
    report = runtime.check()
    loaded, mapped = runtime.really(ONNX_RUNTIME)
    assert report.findings == [] and loaded
    assert_predicted(report, "onnxruntime", mapped, at_least=6)

    del runtime.env["LD_LIBRARY_PATH"]
    runtime.add(CUDA_12["curand"])
    report = runtime.check()
    assert report.errors == [] and "preload_dlls()" in report.findings[0]["message"]
    assert runtime.really(ONNX_RUNTIME)[0] is False
    assert runtime.really("import onnxruntime; onnxruntime.preload_dlls()" + ONNX_RUNTIME)[0]


def test_onnx_runtime_lives_on_the_libraries_of_torch(tmp_path):
    both = environment(tmp_path, "onnxruntime-gpu==1.23.2")
    add_packages(linux_site("torch==2.6.0", dependencies=True), both.prefix, both.site)
    report = both.check()
    assert report.errors == []
    assert "imports torch before onnxruntime" in report.finding("library-missing")["message"]
    assert both.really(ONNX_RUNTIME)[0] is False and both.really("import torch" + ONNX_RUNTIME)[0]


def test_the_cpu_package_of_onnx_runtime_overwrites_the_gpu_one(tmp_path):
    runtime = environment(tmp_path, "onnxruntime-gpu==1.23.2", wheels=["onnxruntime==1.23.2"])
    providers = "import onnxruntime; result = onnxruntime.get_available_providers()"
    report = runtime.check()
    assert report.errors[0] == ("package-conflict", "onnxruntime-gpu")
    assert "CUDAExecutionProvider" not in runtime.really(providers)[0]
    download("onnxruntime-gpu==1.23.2")
    runtime.follow(report.steps("package-conflict"))
    assert "CUDAExecutionProvider" in runtime.really(providers)[0]


def test_jax_takes_nvidias_wheels_and_refuses_an_older_cudnn(tmp_path):
    jax = environment(tmp_path, "jax==0.10.2", "jax-cuda12-plugin==0.10.2")
    report = jax.check()
    assert ("library-missing", "libcupti.so.12") in report.errors
    assert "jax-cuda12-plugin[with-cuda]==0.10.2" in report.advice()
    assert isinstance(jax.really(JAX), str)

    jax.add(*CUDA_12.values(), CUPTI)
    report = jax.check()
    (built, _), mapped = jax.really(JAX)
    assert report.findings == [] and report.framework("jax")["cudnn"] == "9.8" and built == 90800
    assert_predicted(report, "jax", mapped, at_least=10)

    shutil.rmtree(jax.site / "nvidia/cudnn")
    shutil.rmtree(next(jax.site.glob("nvidia_cudnn*")))
    jax.add("nvidia-cudnn-cu12==9.0.0.312")
    assert jax.check().errors == [("library-version-mismatch", "libcudnn.so.9")]
    assert jax.really(JAX)[0] == [90800, 90000]


def test_cupy_14_and_cutensor_find_their_libraries_through_the_pathfinder(tmp_path):
    cupy = environment(tmp_path, "cupy-cuda12x==14.3.0", wheels=CUDA_12.values())
    report = cupy.check()
    (nvrtc, _), mapped = cupy.really(CUPY)
    assert report.findings == [] and nvrtc == 12
    assert_predicted(report, "cupy", mapped, at_least=5)

    cupy.add("cutensor-cu12==2.2.0")
    load = (
        "from cuda.pathfinder import load_nvidia_dynamic_lib as l; result = l('cutensor').found_via"
    )
    report = cupy.check()
    assert report.findings == []
    assert_predicted(report, "cutensor", cupy.really(load)[1], at_least=2)
    shutil.rmtree(cupy.site / "nvidia/cublas")
    shutil.rmtree(next(cupy.site.glob("nvidia_cublas*")))
    assert ("library-missing", "libcublasLt.so.12") in cupy.check().errors
    assert "libcublasLt.so" in cupy.really(load)


def test_cupy_13_ignores_nvidias_wheels(tmp_path):
    cupy = environment(tmp_path, "cupy-cuda12x==13.6.0", wheels=CUDA_12.values())
    report = cupy.check()
    assert names(report.errors) == ["libnvrtc.so.12", "libcublas.so.12"]
    assert "libcufft.so.11" in names(report.warnings)
    assert "libcufft.so.11: cannot open" in cupy.really(CUPY)
    for finding in report.findings:
        cupy.follow(finding["fix"])
    report = cupy.check()
    assert report.findings == []
    assert_predicted(report, "cupy", cupy.really(CUPY)[1], at_least=7)


@pytest.mark.parametrize(
    ("version", "cudnn", "symptom"),
    [("4.4.0", [8907], "libcudnn_ops_infer.so.8"), ("4.9.4", [], "libcublas.so.12 is not found")],
)
def test_the_printed_fix_gives_ctranslate2_its_libraries(tmp_path, version, cudnn, symptom):
    whisper = environment(tmp_path, f"ctranslate2=={version}")
    (whisper.site / "faster_whisper-1.0.3.dist-info").mkdir()
    if cudnn:
        whisper.env["LD_LIBRARY_PATH"] = str(linux_site(CUDA_12["cublas"]) / "nvidia/cublas/lib")
    report = whisper.check()
    assert names(report.errors) == [symptom.split()[0]]
    assert symptom in whisper.really(CTRANSLATE2)
    download("nvidia-cudnn-cu12==8.9.7.29", CUDA_12["cublas"])
    whisper.follow(report.steps("library-missing"))
    report = whisper.check()
    result, mapped = whisper.really(CTRANSLATE2)
    assert report.findings == [] and result == cudnn
    assert_predicted(report, "ctranslate2", mapped, at_least=2)


def test_tensorrt_8_with_the_cudnn_9_that_pip_now_gives_it(tmp_path):
    wheels = [linux_site(CUDA_12[name]) for name in ("cudnn", "cublas", "cudart")]
    tensorrt = RealEnvironment(
        tmp_path, linux_site("tensorrt==8.6.0", python="3.10"), *wheels, python="3.10"
    )
    ask = "import tensorrt; result = tensorrt.__version__"
    report = tensorrt.check()
    assert report.errors == [("library-missing", "libcudnn.so.8")]
    assert "libcudnn.so.8" in tensorrt.really(ask)
    download("nvidia-cudnn-cu12==8.9.7.29")
    tensorrt.follow(report.steps("library-missing"))
    report = tensorrt.check()
    assert report.findings == []
    assert_predicted(report, "tensorrt", tensorrt.really(ask)[1], at_least=7)
    for gpu, code in [("RTX 5090=12.0", "gpu-too-new"), ("GTX 960=5.2", "gpu-too-old")]:
        tensorrt.env["STAND_IN_GPUS"] = gpu
        assert [found for found, _ in tensorrt.check().errors] == [code]


def test_tensorrts_libraries_must_be_those_of_its_bindings(tmp_path):
    tensorrt = environment(
        tmp_path,
        "tensorrt-lean-cu12-bindings==10.16.1.11",
        wheels=["tensorrt-lean-cu12-libs==11.4.0.106"],
    )
    # The package that programs import has no wheel, and only passes the bindings on.
    (tensorrt.site / "tensorrt_lean.py").write_text("from tensorrt_lean_bindings import *")
    ask = "import tensorrt_lean_bindings as trt; result = trt.__version__"
    report = tensorrt.check()
    assert report.errors == [
        ("companion-mismatch", "tensorrt-lean-cu12-libs"),
        ("library-missing", "libnvinfer_lean.so.10"),
    ]
    assert "libnvinfer_lean.so.10" in tensorrt.really(ask)
    download("tensorrt-lean-cu12-libs==10.16.1.11")
    tensorrt.follow(report.steps("companion-mismatch"))
    report = tensorrt.check()
    assert report.findings == []
    assert_predicted(report, "tensorrt", tensorrt.really(ask)[1], at_least=2)


@pytest.mark.parametrize(
    ("wheel", "errors"),
    [
        ("torchvision==0.21.0", []),
        ("torchvision==0.20.1", ["companion-mismatch", "extension-mismatch"]),
        ("torchaudio==2.6.0", []),
        ("torchvision==0.29.2", ["companion-mismatch", "extension-mismatch"]),
    ],
)
def test_a_companion_is_an_error_exactly_when_its_import_fails(tmp_path, wheel, errors):
    name = wheel.split("==")[0]
    torch = environment(tmp_path, "torch==2.6.0", wheels=[wheel, "numpy==2.4.6", "pillow"])
    report = torch.check()
    assert report.errors == [(code, name) for code in errors] and report.roots == report.errors[:1]
    assert isinstance(torch.really(f"import {name}; result = 1"), str) == bool(errors)


def test_cudnns_parts_of_two_releases_in_one_wheels_folder(tmp_path):
    torch = environment(tmp_path, "torch==2.6.0")
    part = "nvidia/cudnn/lib/libcudnn_cnn.so.9"
    (torch.site / part).unlink()
    os.link(linux_site(CUDA_12["cudnn"]) / part, torch.site / part)
    report = torch.check()
    assert report.errors == [("library-version-mismatch", "libcudnn_cnn.so.9")]
    assert "9.10.2" in report.evidence("library-version-mismatch")
    ask = "import torch, ctypes; c = ctypes.CDLL('libcudnn.so.9'); c.cudnnGetVersion(); "
    assert "Unable to load" in torch.really(ask + "result = c.cudnnCnnVersionCheck()")


@pytest.mark.parametrize(
    ("packages", "wheels"),
    [
        (["torch==2.6.0"], ["numpy==2.4.6"]),
        (["paddlepaddle-gpu==2.6.2"], []),
        (["tensorflow==2.22.0"], CUDA_12.values()),
        (["onnxruntime-gpu==1.23.2"], []),
        (["onnxruntime-gpu==1.32.0"], []),
        (["jax==0.10.2", "jax-cuda12-plugin==0.10.2"], [*CUDA_12.values(), CUPTI]),
        (["cupy-cuda12x==14.3.0"], CUDA_12.values()),
    ],
    ids=lambda value: next(iter(value), ""),
)
def test_deep_runs_each_framework_on_the_cpu_and_meets_no_surprise(tmp_path, packages, wheels):
    report = environment(tmp_path, *packages, wheels=wheels).check("--deep", driver=False)
    imported, convolved = (
        next(step for step in report.snapshot["deep"] if step["step"] == kind and step["framework"])
        for kind in ("import", "convolution")
    )
    assert report.errors == [] and report.notes == []
    assert (imported["outcome"], imported["version"].split("+")[0]) == (
        "passed",
        packages[0].split("==")[1],
    )
    assert (convolved["outcome"], convolved["reason"]) == ("skipped", "no-gpu")
    assert convolved["cpu_error"] < 1e-5 and convolved["gpu_error"] is None
    assert all(step["version"] for step in report.snapshot["deep"] if step["step"] == "library")


def test_a_processor_without_avx(tmp_path):
    paddle = environment(tmp_path, "paddlepaddle-gpu==2.6.2")
    nehalem = ["qemu-x86_64", "-cpu", "Nehalem"]
    command = [*nehalem, LINUX_BUILD / "cudoctor", "--json"]
    report = Report(subprocess.run(command, env=paddle.env, capture_output=True))
    assert report.errors == [("cpu-lacks-avx", "paddlepaddle-gpu")]
    command = [*nehalem, paddle.prefix / "bin/python", "-c", "import paddle"]
    assert (
        subprocess.run(command, env=paddle.env, capture_output=True, cwd=tmp_path).returncode == -4
    )


def test_nvcc_refuses_the_gcc_that_we_say_it_will(tmp_path):
    toolkit = tmp_path / "cuda-12.0"
    downloads.clone(
        downloads.conda(
            "cuda-nvcc-tools=12.0", "cuda-nvcc-dev_linux-64=12.0", "cuda-cudart-dev=12.0"
        ),
        toolkit,
    )
    for header in (toolkit / "targets/x86_64-linux/include").iterdir():
        (toolkit / "include").mkdir(exist_ok=True)
        (toolkit / "include" / header.name).symlink_to(header)
    shutil.rmtree(toolkit / "conda-meta")
    gcc = next((downloads.conda("gxx_impl_linux-64=14") / "bin").glob("*-g++"))
    (tmp_path / "empty.cu").write_text("")
    for ccbin, refused in [(str(gcc), True), (shutil.which("g++-12"), False)]:
        env = {"PATH": f"{toolkit}/bin:/usr/bin:/bin", "NVCC_CCBIN": ccbin}
        done = subprocess.run(
            [LINUX_BUILD / "cudoctor", "--json", "/bin/true"], env=env, capture_output=True
        )
        real = subprocess.run(
            ["nvcc", "-ccbin", ccbin, "-E", "empty.cu"], env=env, cwd=tmp_path, capture_output=True
        )
        assert (b"unsupported GNU version" in real.stderr) == refused
        assert (("host-compiler-unsupported", ccbin) in Report(done).warnings) == refused


@pytest.mark.parametrize("architecture", ["sm_50", "sm_90"])
def test_ptxas_compiles_the_kernel_of_deep(tmp_path, architecture):
    tools = downloads.conda(
        "cuda-nvcc-tools=12.0", "cuda-nvcc-dev_linux-64=12.0", "cuda-cudart-dev=12.0"
    )
    ptx = LINUX_BUILD / "../../scripts/deep/squares.ptx"
    subprocess.run(
        [tools / "bin/ptxas", "-arch", architecture, ptx, "-o", tmp_path / "cubin"], check=True
    )
    assert b"squares" in (tmp_path / "cubin").read_bytes()
