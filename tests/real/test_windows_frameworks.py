"""The frameworks beyond Paddle on Windows, each held to what its real process does under Wine."""

from support import downloads
from support.downloads import CUDA_12
from support.real_windows import (
    assert_predicted,
    conda_python,
    nvidia_folders,
    really,
    windows_site,
)

CUDA_11 = [
    "nvidia-cudnn-cu11==8.9.5.29",
    "nvidia-cublas-cu11==11.11.3.6",
    "nvidia-cusolver-cu11==11.4.1.48",
    "nvidia-cufft-cu11==10.9.0.58",
    "nvidia-cusparse-cu11==11.7.5.86",
    "nvidia-curand-cu11==10.3.0.86",
    "nvidia-cuda-runtime-cu11==11.8.89",
]
SESSION = (
    "onnxruntime.InferenceSession(onnxruntime.datasets.get_example('sigmoid.onnx'), "
    "providers=['CUDAExecutionProvider']).get_providers()"
)
CUBLAS = "ctypes.CDLL('ctranslate2.dll').cublasCreate_v2(ctypes.byref(ctypes.c_void_p()))"
# Wine's own C and C++ runtimes lack functions, and it takes them unless it is told not to.
REAL_RUNTIME = "mscoree,mshtml=;ucrtbase,vcruntime140,vcruntime140_1,msvcp140,msvcp140_1=n,b"


def install(windows, *requirements, python="3.11", wheels=()):
    site = windows_site(*requirements, python=python, dependencies=True)
    windows.env["WINEDLLOVERRIDES"] = REAL_RUNTIME
    return conda_python(windows, python, site, *map(windows_site, wheels))


def names(findings):
    return [name for _, name in findings]


def test_tensorflow_2_10_searches_path_for_every_library(windows):
    environment = install(windows, "tensorflow==2.10.1", "numpy==1.26.4", python="3.10")
    script = windows.put(
        r"C:\project\gpus.py", "import tensorflow as tf; tf.config.list_physical_devices()"
    )
    report = windows.check()
    log = windows.run(environment.python, script, timeout=600).stderr.decode()
    assert len(report.errors) == 8 and log.count("Could not load dynamic library") >= 8, report
    assert all(f"Could not load dynamic library '{name}'" in log for name in names(report.errors))
    assert all(wheel in report.advice() for wheel in CUDA_11)

    windows.library_path += nvidia_folders(windows, *CUDA_11)
    report = windows.check()
    assert report.findings == []
    predicted = report.loads("tensorflow")
    _, real = really(windows, environment, "tensorflow", "0", predicted)
    assert_predicted(windows, predicted, real, at_least=4)
    assert b"Could not load" not in windows.run(environment.python, script, timeout=600).stderr


def test_a_later_tensorflow_has_no_gpu_on_windows(windows):
    install(windows, "tensorflow==2.22.0")
    report = windows.check()
    assert (report.errors, report.warnings) == ([], [("platform-unsupported", "tensorflow")])
    assert "WSL2" in report.advice()


def test_jax_has_no_gpu_on_windows(windows):
    install(windows, "jax==0.10.2")
    report = windows.check()
    assert (report.errors, report.warnings) == ([], [("platform-unsupported", "jax")])


def test_onnx_runtime_searches_path_for_its_provider(windows):
    # pip judges the marker of that dependency by the system that it runs on.
    environment = install(windows, "onnxruntime-gpu==1.23.2", wheels=["pyreadline3"])
    report = windows.check()
    wanted = [
        "cublasLt64_12.dll",
        "cublas64_12.dll",
        "cufft64_11.dll",
        "cudart64_12.dll",
        "cudnn64_9.dll",
    ]
    assert names(report.errors) == wanted
    provider = "onnxruntime_providers_cuda.dll"
    assert not really(windows, environment, "onnxruntime.datasets", SESSION, [provider])[1][
        provider
    ]

    wheels = [CUDA_12[name] for name in ("cudnn", "cublas", "cufft", "cudart")]
    assert all(wheel in report.advice() for wheel in wheels)
    for wheel in wheels:
        downloads.clone(windows_site(wheel), windows.host(environment.site))
    windows.follow(report.steps("library-missing")[1:])
    report = windows.check()
    assert report.findings == []
    predicted = report.loads("onnxruntime")
    _, real = really(windows, environment, "onnxruntime.datasets", SESSION, predicted)
    assert real[provider]
    assert_predicted(windows, predicted, real, at_least=8)


def test_onnx_runtime_1_22_needs_a_part_of_windows_that_wine_lacks(windows):
    environment = install(windows, "onnxruntime-gpu==1.22.0")
    assert "Update Windows" in windows.check().steps("library-missing", "dxcore.dll")[1]["text"]
    assert b"DLL load failed" in really(windows, environment, "onnxruntime", "0").stderr


def test_onnx_runtimes_compiled_module_needs_numpy(windows):
    windows.env["WINEDLLOVERRIDES"] = REAL_RUNTIME
    environment = conda_python(windows, "3.11", windows_site("onnxruntime==1.23.2"))
    assert windows.check().errors == [("dependency-mismatch", "numpy")]
    assert b"import numpy failed" in really(windows, environment, "onnxruntime", "0").stderr


def test_onnx_runtime_crashes_an_old_cpp_runtime(windows):
    environment = install(windows, "onnxruntime==1.23.2")
    ask = (windows, environment, "onnxruntime.datasets", SESSION)
    assert windows.check().errors == [] and really(*ask)[0] == ["CPUExecutionProvider"]
    old = downloads.conda("vc14_runtime=14.29", platform="win-64")
    windows.put(rf"{environment.prefix}\msvcp140.dll", old / "msvcp140.dll")
    assert windows.check().errors == [("vc-runtime-missing", "MSVCP140.dll")]
    assert really(*ask).returncode != 0


def test_cupy_13_looks_in_cuda_path_and_not_on_path(windows):
    environment = install(windows, "cupy-cuda12x==13.6.0")
    toolkit = r"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v12.9"
    windows.folder(rf"{toolkit}\bin")
    for wheel in CUDA_12.values():
        downloads.clone(
            next(windows_site(wheel).glob("nvidia/*/bin")), windows.host(rf"{toolkit}\bin")
        )
    windows.library_path.append(rf"{toolkit}\bin")
    ask = (
        windows,
        environment,
        "cupy, cupy_backends.cuda.libs.cublas",
        "cupy.cuda.nvrtc.getVersion()",
    )
    report = windows.check()
    assert names(report.errors) == ["nvrtc64_120_0.dll", "cublas64_12.dll"]
    assert b"DLL load failed" in really(*ask).stderr
    windows.follow(report.steps("library-missing"))
    report = windows.check()
    assert report.findings == []
    version, real = really(*ask, report.loads("cupy"))
    assert version == [12, 9]
    assert_predicted(windows, report.loads("cupy"), real, at_least=4)


def test_cupy_14_and_cutensor_find_nvidias_wheels(windows):
    environment = install(windows, "cupy-cuda12x==14.3.0", wheels=["cutensor-cu12==2.2.0"])
    stems = ("cublas", "cusolver", "cutensor")
    load = f"[cuda.pathfinder.load_nvidia_dynamic_lib(n).found_via for n in {stems}]"
    ask = (windows, environment, "cupy, cuda.pathfinder", f"[cupy.cuda.nvrtc.getVersion(), {load}]")
    report = windows.check()
    assert names(report.errors) == ["nvrtc64_120_0.dll", "cublas64_12.dll", "cublasLt64_12.dll"]
    assert "cupy-cuda12x[ctk]==14.3.0" in report.advice() and b"nvrtc" in really(*ask).stderr
    for wheel in CUDA_12.values():
        downloads.clone(windows_site(wheel), windows.host(environment.site))
    report = windows.check()
    predicted = report.loads("cupy") | report.loads("cutensor")
    assert report.findings == []
    assert_predicted(windows, predicted, really(*ask, predicted)[1], at_least=8)


def test_ctranslate2_sets_its_dll_folder_from_cuda_path(windows):
    environment = install(windows, "ctranslate2==4.9.4")
    assert windows.check().errors == [("library-missing", "cublas64_12.dll")]
    assert really(windows, environment, "ctranslate2", CUBLAS).returncode != 0
    (folder,) = nvidia_folders(windows, CUDA_12["cublas"])
    windows.env["CUDA_PATH"] = windows.paths.dirname(folder)
    report = windows.check()
    assert report.findings == []
    predicted = report.loads("ctranslate2")
    _, real = really(windows, environment, "ctranslate2", CUBLAS, predicted)
    assert real["cublas64_12.dll"]
    assert_predicted(windows, predicted, real, at_least=5)


def test_ctranslate2_4_4_holds_only_the_main_library_of_cudnn(windows):
    environment = install(windows, "ctranslate2==4.4.0", wheels=["setuptools==75.8.0"])
    windows.library_path += nvidia_folders(windows, CUDA_12["cublas"], CUDA_12["cudnn"])
    assert windows.check().warnings == [("library-missing", "cudnn_ops_infer64_8.dll")]
    ask = "ctypes.CDLL('cudnn64_8.dll').cudnnGetVersion()"
    assert really(windows, environment, "ctranslate2", ask).returncode != 0


def test_tensorrt_takes_its_package_of_libraries_or_else_walks_path(windows):
    environment = install(windows, "tensorrt-lean-cu12-bindings==10.16.1.11")
    # The package that programs import has no wheel, and only passes the bindings on.
    windows.put(rf"{environment.site}\tensorrt_lean.py", "from tensorrt_lean_bindings import *")
    ask = (windows, environment, "tensorrt_lean_bindings", "0", ["nvinfer_lean_10.dll"])
    report = windows.check()
    assert report.errors == [("library-missing", "nvinfer_lean_10.dll")]
    assert "tensorrt-lean-cu12-libs==10.16.1.11" in report.advice()
    assert b"Is it on your PATH" in really(*ask).stderr

    older = (
        windows_site("tensorrt-lean-cu12-libs==10.15.1.29")
        / "tensorrt_lean_libs/nvinfer_lean_10.dll"
    )
    windows.library_path.append(
        windows.paths.dirname(windows.put(r"C:\TensorRT\lib\nvinfer_lean_10.dll", older))
    )
    report = windows.check()
    assert report.errors == [("library-version-mismatch", "nvinfer_lean_10.dll")]
    assert_predicted(windows, report.loads("tensorrt"), really(*ask)[1], at_least=1)

    downloads.clone(
        windows_site("tensorrt-lean-cu12-libs==10.16.1.11"), windows.host(environment.site)
    )
    report = windows.check()
    assert report.findings == []
    assert_predicted(windows, report.loads("tensorrt"), really(*ask)[1], at_least=1)


def without_a_gpu(windows):
    for part in ("cuda", "nvml"):
        windows.remove(windows.driver_files[part][0])


def test_paddle_before_torch_gives_torch_an_older_openmp(windows):
    helpers = [
        "numpy",
        "pillow",
        "decorator",
        "astor",
        "opt_einsum==3.3.0",
        "httpx",
        "protobuf==3.20.2",
        "numpy==1.26.4",
        "setuptools==75.8.0",
    ]
    environment = install(
        windows, *helpers, wheels=["paddlepaddle-gpu==2.6.2", "torch==2.6.0", "typing_extensions"]
    )
    without_a_gpu(windows)
    finding = windows.check().finding("library-version-mismatch", "libiomp5md.dll")
    assert "PyTorch will fail if the program imports paddle before torch" in finding["message"]
    assert "Import torch before paddle" in finding["fix"][0]["text"]
    # Where Windows gives error 127, Wine goes on and says which import it could not bind.
    windows.env["WINEDEBUG"] = "-all,warn+module"
    for order, fails in [("paddle, torch", True), ("torch, paddle", False)]:
        log = windows.run(environment.python, "-c", f"import {order}", timeout=600).stderr
        assert (b"No implementation for libiomp5md.dll" in log) == fails


def test_deep_under_a_real_windows_python(windows):
    install(windows, "onnxruntime-gpu==1.23.2")
    windows.library_path = [r"C:\windows\system32", *nvidia_folders(windows, *CUDA_12.values())]
    without_a_gpu(windows)
    report = windows.check(r"C:\envs\视频 分析", "--deep")
    outcomes = [
        (step["step"], step["outcome"], step["version"]) for step in report.snapshot["deep"]
    ]
    assert report.errors == [] and report.notes == []
    assert {
        ("library", "passed", "9.10.2"),
        ("library", "passed", "12.9.1"),
        ("import", "passed", "1.23.2"),
    } <= set(outcomes)
    assert report.snapshot["deep"][-1]["cpu_error"] < 1e-5
