"""Each framework is searched for in its own way: clean when healthy, and right when broken."""

import shutil

import pytest

from support import frameworks, installs
from support.binaries import library
from support.installs import file_name
from support.machines import GTX_1060, RTX_3060, RTX_5090


@pytest.fixture
def environment(machine):
    machine.driver()
    return installs.python(machine)


def codes(findings):
    return [code for code, _ in findings]


def test_tensorflow_lacks_the_gpu_if_one_library_is_absent(machine, environment):
    frameworks.tensorflow(machine, environment)
    folder = frameworks.cuda_12_on_the_search_path(machine)
    assert machine.check().findings == []
    name = file_name(machine, "cusparse", 12)
    machine.remove(machine.join(folder, name))
    report = machine.check()
    assert report.errors == [("library-missing", name)]
    assert (
        "nvidia-cusparse-cu12" if machine.windows else "tensorflow[and-cuda]==2.18.0"
    ) in report.advice()


def test_tensorflow_refuses_an_older_cudnn_that_shadows_its_wheel(linux):
    linux.driver()
    environment = installs.python(linux)
    frameworks.tensorflow(linux, environment)
    frameworks.cuda_12_wheels(linux, environment)
    assert linux.check().findings == []
    linux.library_path = [
        installs.place(linux, "/opt/old", installs.cudnn_files(linux, "9.1.0", "12.4"))
    ]
    report = linux.check()
    assert report.errors == [("library-version-mismatch", "libcudnn.so.9")]
    linux.follow(report.steps("library-version-mismatch"))
    assert linux.check().findings == []


@pytest.mark.parametrize("install", [frameworks.tensorflow, frameworks.ctranslate2])
def test_a_package_for_both_devices_is_clean_without_a_gpu(machine, install):
    install(machine, installs.python(machine))
    assert machine.check().findings == []


def test_cpu_builds_beside_a_gpu(machine, environment):
    frameworks.tensorflow(machine, environment, cuda=False)
    frameworks.jax(machine, environment, plugin=None)
    frameworks.onnxruntime(machine, environment, gpu=False)
    report = machine.check()
    kind = "platform-unsupported" if machine.windows else "cpu-only-build"
    assert set(report.warnings) == {
        (kind, "tensorflow"),
        (kind, "jax"),
        ("cpu-only-build", "onnxruntime"),
    }
    assert "onnxruntime-gpu==1.23.2" in report.advice()
    assert ("WSL2" if machine.windows else "jax[cuda12]==0.10.2") in report.advice()
    # Beside a framework that does use the GPU, they came with something else.
    installs.torch(machine, environment)
    assert machine.check().findings == []


def test_onnx_runtime_needs_the_search_path_or_its_preloading(machine, environment):
    frameworks.onnxruntime(machine, environment)
    wanted = [file_name(machine, "cublas", 12), file_name(machine, "cudnn", 9)]
    report = machine.check()
    assert sorted(report.errors) == [("library-missing", name) for name in wanted]
    assert "nvidia-cudnn-cu12==9.10.2.21" in report.advice()
    frameworks.cuda_12_wheels(machine, environment)
    report = machine.check()
    assert codes(report.warnings) == ["library-missing"] and report.errors == []
    assert "onnxruntime.preload_dlls()" in report.findings[0]["message"]
    machine.follow(report.findings[0]["fix"][1:])
    assert machine.check().findings == []


def test_the_cpu_package_of_onnx_runtime_over_the_gpu_one(machine, environment):
    frameworks.onnxruntime(machine, environment)
    frameworks.onnxruntime(machine, environment, gpu=False)
    report = machine.check()
    assert report.errors == [("package-conflict", "onnxruntime-gpu")]
    assert report.steps("package-conflict")[-1]["command"][-1] == "onnxruntime-gpu==1.23.2"


def test_onnx_runtime_cannot_be_imported_without_numpy(machine, environment):
    frameworks.onnxruntime(machine, environment, gpu=False)
    assert machine.check().errors == []
    shutil.rmtree(machine.host(machine.join(environment.site, "numpy")))
    report = machine.check()
    assert report.errors == [("dependency-mismatch", "numpy")]
    assert report.steps("dependency-mismatch")[-1]["command"][-1].startswith("numpy")


def test_onnx_runtime_beside_torch_works_if_torch_comes_first(machine, environment):
    frameworks.onnxruntime(machine, environment)
    installs.torch(machine, environment)
    report = machine.check()
    assert report.errors == [] and len(report.findings) == 1
    assert "only if the program imports torch before onnxruntime" in report.findings[0]["message"]


def test_two_copies_of_cudnn_fail_in_one_order(windows):
    environment, _ = installs.healthy_paddle(windows, "3.11.9")
    installs.torch(windows, environment, "2.3.1", "11.8", "8.9.2")
    windows.put(
        rf"{environment.site}\torch\include\caffe2\core\macros.h", '{"CUDNN_VERSION", "8.9.2"}'
    )
    report = windows.check()
    assert (report.errors, codes(report.warnings)) == ([], ["library-version-mismatch"])
    assert (
        "PyTorch will fail if the program uses Paddle on the GPU before torch"
        in report.findings[0]["message"]
    )
    assert "Import torch before paddle" in report.advice()


def test_equal_copies_in_two_frameworks_are_no_finding(windows):
    environment, _ = installs.healthy_paddle(windows, "3.11.9")
    installs.torch(windows, environment, "2.3.1", "11.8", "8.6.0")
    assert windows.check().findings == []


def test_jax_preloads_nvidias_wheels(linux):
    linux.driver(gpus=[RTX_5090])
    environment = installs.python(linux)
    frameworks.jax(linux, environment)
    assert "jax-cuda12-plugin[with-cuda]==0.10.2" in linux.check().advice()
    frameworks.cuda_12_wheels(linux, environment)
    assert linux.check().findings == []


def test_cupy_13_needs_a_toolkit_that_it_is_told_of(machine, environment):
    frameworks.cupy(machine, environment, "13.6.0")
    frameworks.cuda_12_on_the_search_path(machine)
    machine.library_path.pop()
    report = machine.check()
    assert codes(report.errors) == ["library-missing"] * 2
    assert report.steps("library-missing")[0]["variable"]["name"] == (
        "CUDA_PATH" if machine.windows else "LD_LIBRARY_PATH"
    )
    machine.follow(report.steps("library-missing"))
    assert machine.check().findings == []


def test_cupy_14_finds_wheels_and_takes_the_newest_cuda_among_them(machine, environment):
    frameworks.cupy(machine, environment, "14.3.0")
    frameworks.cutensor(machine, environment)
    report = machine.check()
    assert ("library-missing", file_name(machine, "cublasLt", 12)) in report.errors
    assert "cupy-cuda12x[ctk]==14.3.0" in report.advice()
    frameworks.cuda_12_wheels(machine, environment)
    assert machine.check().findings == []
    name, folder = (
        ("nvrtc64_130_0.dll", "bin/x86_64") if machine.windows else ("libnvrtc.so.13", "lib")
    )
    machine.put(machine.join(environment.site, "nvidia/cu13", folder, name), library(name))
    machine.driver("581.29", "13.0")
    report = machine.check()
    assert report.warnings == [("library-version-mismatch", name)]
    assert "cupy-cuda13x[ctk]==14.3.0" in report.advice()


def test_ctranslate2_holds_cudnns_main_library_and_none_of_its_parts(machine, environment):
    frameworks.ctranslate2(machine, environment)
    machine.library_path.append(
        installs.place(machine, machine.path("cublas"), installs.cublas_files(machine, 12))
    )
    missing = [("library-missing", file_name(machine, "cudnn_graph", 9))]
    assert machine.check().warnings == missing
    installs.package(machine, environment, "faster-whisper", "1.1.0")
    assert machine.check().errors == missing
    frameworks.cuda_12_on_the_search_path(machine)
    machine.driver(gpus=["NVIDIA H100=9.0"])
    assert machine.check().findings == []


def test_tensorrts_packages_must_match(machine, environment):
    frameworks.tensorrt(machine, environment, libraries="10.7.0.23")
    report = machine.check()
    assert report.errors[0] == ("companion-mismatch", "tensorrt-cu12-libs")
    assert [finding["caused_by"] for finding in report.findings] == [None, "companion-mismatch"]
    assert "tensorrt-cu12-libs==10.9.0.34" in report.advice()


def test_tensorrt_from_an_archive_on_the_search_path(machine, environment):
    frameworks.tensorrt(machine, environment, libraries=None)
    assert codes(machine.check().errors) == ["library-missing"]
    folder = machine.path("TensorRT", "lib")
    machine.library_path.append(
        installs.place(machine, folder, frameworks.nvinfer(machine, "10.7.0.23"))
    )
    assert codes(machine.check().errors) == ["library-version-mismatch"]
    installs.place(machine, folder, frameworks.nvinfer(machine, "10.9.0.34"))
    assert machine.check().findings == []


@pytest.mark.parametrize(("gpu", "code"), [(GTX_1060, "gpu-too-old"), (RTX_5090, "gpu-too-new")])
def test_tensorrts_own_code_decides_which_gpus_it_runs_on(machine, environment, gpu, code):
    frameworks.tensorrt(machine, environment)
    assert machine.check().findings == []
    machine.driver(gpus=[gpu])
    report = machine.check()
    assert codes(report.errors) == [code] and "sm_75, sm_80" in report.evidence(code)


@pytest.mark.parametrize(
    ("targets", "errors", "warnings"),
    [
        (("sm_80",), [], []),
        (("sm_70", "sm_75"), ["gpu-too-new"], []),
        (("sm_70", "compute_70"), [], ["gpu-too-new"]),
    ],
)
def test_cudnns_own_code_counts_as_well_as_the_frameworks(machine, targets, errors, warnings):
    _, folder = installs.healthy_paddle(machine)
    core = file_name(machine, "cudnn_ops_infer", 8)
    machine.put(
        machine.join(folder, core),
        library(core, returns={"cudnnGetVersion": 8600}, targets=targets),
    )
    report = machine.check()
    assert (codes(report.errors), codes(report.warnings)) == (errors, warnings)


@pytest.mark.parametrize(
    ("bindings", "gpu", "offered"),
    [
        ("10.16.1.11", RTX_3060, True),
        ("10.9.0.34", RTX_3060, False),
        ("10.16.1.11", GTX_1060, False),
    ],
)
def test_tensorrts_wheel_is_offered_only_where_it_can_work(
    machine, environment, bindings, gpu, offered
):
    """The bindings are those of NVIDIA's archive, which name no wheel themselves."""
    machine.driver(gpus=[gpu])
    module = frameworks.extension(machine, "tensorrt")
    imports = [*frameworks.nvinfer(machine, bindings), installs.file_name(machine, "cudart", 12)]
    files = {"tensorrt/__init__.py": "", f"tensorrt/{module}": library(module, imports=imports)}
    installs.package(machine, environment, "tensorrt", bindings, files)
    report = machine.check()
    assert report.errors and ("-libs==" in report.advice()) == offered


@pytest.mark.parametrize(
    ("paddle", "goes_back"), [("paddlepaddle", False), ("paddlepaddle-gpu", True)]
)
def test_paddleocr_2_is_named_only_where_the_fix_goes_back_to_it(
    machine, environment, paddle, goes_back
):
    installs.package(machine, environment, paddle, "2.6.2", {"paddle/__init__.py": ""})
    installs.package(machine, environment, "paddleocr", "3.4.1", {"paddleocr/__init__.py": ""})
    report = machine.check()
    words = [word for step in report.steps("dependency-mismatch") for word in step["command"]]
    assert any(word.startswith("paddleocr") for word in words) == goes_back
    assert ("PaddleOCR 2.10" in report.evidence("dependency-mismatch")) == goes_back
