"""The real parts of NVIDIA's driver, Microsoft's runtime and the frameworks that need no GPU."""

import pytest

from support import downloads, installs
from support.binaries import library
from support.real_linux import RealEnvironment, assert_predicted
from support.real_windows import conda_python, really, windows_site


def test_nvidias_libcuda_without_a_kernel_driver(host, venv):
    installs.torch(host, venv)
    host.library_path = [str(downloads.conda("cuda-compat=13.2.0") / "cuda-compat")]
    report = host.check()
    driver = report.snapshot["driver"]
    assert (driver["probes"]["cuda"]["step"], driver["probes"]["cuda"]["code"]) == ("cuInit", 100)
    assert driver["version"] is driver["cuda_level"] is None, "that library is no driver"
    assert not report.errors and "no NVIDIA card" in report.finding("driver-missing")["message"]


def test_nvidias_stub_of_nvml(host, venv):
    installs.torch(host, venv)
    stub = (
        downloads.conda("cuda-nvml-dev=13.2.51", options=["--no-deps"])
        / "lib/stubs/libnvidia-ml.so"
    )
    host.put(host.path("stubs/libnvidia-ml.so.1"), stub)
    host.library_path.insert(0, host.path("stubs"))
    report = host.check()
    assert report.roots == [("driver-stub-loaded", host.path("stubs/libnvidia-ml.so.1"))]
    host.follow(report.steps("driver-stub-loaded"))
    assert host.check().roots == []


@pytest.mark.parametrize(
    ("release", "too_old"), [("14.29.30139", True), ("14.38", True), ("14.44", False)]
)
def test_microsofts_runtime_on_both_sides_of_14_40(windows, release, too_old):
    site = windows_site("onnxruntime==1.23.2", dependencies=True)
    environment = conda_python(windows, "3.11", site)
    runtime = downloads.conda(f"vc14_runtime={release}", platform="win-64", options=["--no-deps"])
    for dll in runtime.glob("*140*.dll"):
        windows.put(rf"{environment.prefix}\{dll.name}", dll)
    codes = [code for code, _ in windows.check().errors]
    assert codes == (["vc-runtime-missing"] if too_old else [])


def test_paddle_3_registers_no_folder_of_cuda_13(windows):
    """The GPU build is not on PyPI. The CPU build has the same start-up file."""
    environment = installs.python(windows)
    windows.driver("581.29", "13.0")
    installs.paddle(windows, environment, "3.3.1", "13.0", "9.13.0")
    start_up = windows_site("paddlepaddle==3.3.1") / "paddle/__init__.py"
    windows.put(rf"{environment.site}\paddle\__init__.py", start_up)
    for pin in ("nvidia-cublas==13.0.2.14", "nvidia-cudnn-cu13==9.13.0.50"):
        downloads.clone(windows_site(pin), windows.host(environment.site))
    report = windows.check()
    assert ("library-missing", "cublas64_13.dll") in report.errors
    assert report.loads("paddle")["cudnn64_9.dll"]
    windows.follow(
        [s for s in report.steps("library-missing", "cublas64_13.dll") if s.get("variable")]
    )
    assert (
        windows.check()
        .loads("paddle")["cublas64_13.dll"]
        .endswith(r"cu13\bin\x86_64\cublas64_13.dll")
    )


def test_tensorrts_bindings_ask_only_for_tensorrt(windows):
    environment = conda_python(windows, "3.11", windows_site("tensorrt-cu12-bindings==10.8.0.43"))
    missing = [name for code, name in windows.check().errors if code == "library-missing"]
    assert "nvinfer_10.dll" in missing and all(name.startswith("nv") for name in missing)
    assert b"nvinfer_10.dll" in really(windows, environment, "tensorrt_bindings", "1").stderr


# The DLLs that the RECORD of a real torch 2.5.1+cu121 lists, without ".dll".
TORCH_DLLS = """asmjit c10 c10_cuda caffe2_nvrtc fbgemm shm torch torch_cpu torch_global_deps uv
    torch_python cudart64_12 cufft64_11 cufftw64_11 cupti64_2023.1.1 curand64_10 cusolver64_11
    cusolverMg64_11 cusparse64_12 nvJitLink_120_0 nvToolsExt64_1 nvrtc64_120_0 nvrtc-builtins64_121
    libiomp5md libiompstubs5md zlibwapi"""


def test_the_names_of_a_real_windows_cuda_torch_raise_nothing(windows):
    windows.driver()
    environment = installs.python(windows)
    installs.torch(windows, environment, "2.5.1", "12.1")
    files = {f"{name}.dll": library(f"{name}.dll") for name in TORCH_DLLS.split()}
    installs.place(windows, rf"{environment.site}\torch\lib", files)
    report = windows.check()
    assert report.findings == [] and files.keys() <= report.loads("torch").keys()


def test_conda_forges_cuda_torch(tmp_path, monkeypatch):
    monkeypatch.setenv("CONDA_OVERRIDE_CUDA", "12.6")
    machine = RealEnvironment(tmp_path)
    packages = downloads.conda("python=3.11", "pytorch=2.5.1=cuda120*")
    machine.env["PATH"] = f"{packages}/bin:/usr/bin:/bin"
    report = machine.check()
    assert report.errors == [] and report.framework("torch")["cuda"] == "12.0"
    version, mapped = machine.really("import torch; result = torch.version.cuda")
    assert version == "12.0"
    assert_predicted(report, "torch", mapped, 5)
