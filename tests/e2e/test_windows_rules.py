"""What the makers' sources say about Windows, and Wine alone would not show."""

import pytest

from support import frameworks, installs
from support.binaries import library

# These have the shape of the real start-up files, which tests/real reads themselves.
PADDLE_3 = """
site_cuda_base_path = 'nvidia'
site_cuda_list = ["cublas", "cudnn"]
for name in site_cuda_list: preload(site_cuda_base_path, name, 'bin'{more})
kernel32.LoadLibraryW
"""
TENSORRT_10 = """
optional = name.startswith("cudnn") or name.startswith("cublas")
names = ["nvinfer_10.dll", "cublas64_12.dll", "cudnn64_##CUDNN_MAJOR##.dll"]
"""


def paddle_for_cuda_13(windows, start_up):
    windows.driver("581.29", "13.0")
    environment = installs.python(windows)
    installs.paddle(windows, environment, "3.3.1", "13.0", "9.13.0")
    windows.put(rf"{environment.site}\paddle\__init__.py", start_up)
    cudnn = installs.cudnn_files(windows, "9.13.0", "13.0")
    installs.nvidia_wheel(windows, environment, "nvidia-cudnn-cu13", "9.13.0.50", "cudnn", cudnn)
    others = {
        name: library(name) for name in ("cusolver64_12.dll", "cufft64_12.dll", "cusparse64_12.dll")
    }
    files = installs.cublas_files(windows, 13) | others
    files = {f"nvidia/cu13/bin/x86_64/{name}": file for name, file in files.items()}
    installs.package(windows, environment, "nvidia-cublas", "13.0.2.14", files)


def test_paddle_3_does_not_look_where_cuda_13_has_its_cublas(windows):
    paddle_for_cuda_13(windows, PADDLE_3.format(more=""))
    report = windows.check()
    assert report.errors == [("library-missing", f"{n}64_13.dll") for n in ("cublas", "cublasLt")]
    windows.follow(report.steps("library-missing"))
    assert windows.check().findings == []


def test_a_later_paddle_that_names_the_folder_finds_it(windows):
    paddle_for_cuda_13(windows, PADDLE_3.format(more=", 'x86_64'"))
    assert windows.check().findings == []


@pytest.mark.parametrize(("system", "cuda"), [("windows", "12.9"), ("linux", "13.0")])
def test_that_build_is_not_the_first_choice(linux, system, cuda):
    flags = ["--os", system, "--gpu", "RTX 5070", "--driver", "581.29"]
    assert f"for CUDA {cuda}".encode() in linux.cudoctor("plan", "paddle", *flags).stdout
    if system == "windows":
        asked = linux.cudoctor("plan", "paddle==3.3.1+cu130", *flags).stdout.decode()
        assert "cu130" in asked and "does not look in NVIDIA's wheels" in asked


def test_paddle_2_for_cuda_12_never_tries_the_real_cufft(windows):
    windows.driver()
    environment = installs.python(windows)
    installs.paddle(windows, environment, "2.6.1.post120", "12.0", "8.9.1")
    folder = installs.toolkit(windows, "12.0")
    installs.place(windows, folder, installs.cudnn_files(windows, "8.9.1", "12.0"))
    report = windows.check()
    assert not report.errors
    assert {name for _, name in report.warnings} == {"cufft64_12.dll", "cusolver64_12.dll"}
    assert "copy of cufft64_11.dll and name it cufft64_12.dll" in report.advice()
    for stem in ("cufft", "cusolver"):
        windows.put(rf"{folder}\{stem}64_12.dll", windows.host(rf"{folder}\{stem}64_11.dll"))
    assert windows.check().findings == []


def test_tensorrt_from_the_zip_needs_neither_cudnn_nor_cublas(windows):
    windows.driver()
    environment = installs.python(windows)
    frameworks.tensorrt(windows, environment, libraries=None)
    windows.put(rf"{environment.site}\tensorrt_bindings\__init__.py", TENSORRT_10)
    assert windows.check().errors == [("library-missing", "nvinfer_10.dll")]
    unpacked = installs.place(windows, r"C:\TensorRT\lib", frameworks.nvinfer(windows, "10.9.0.34"))
    windows.library_path.append(unpacked)
    assert windows.check().findings == []


def test_windows_own_onnxruntime_is_not_the_programs(windows):
    name = "onnxruntime.dll"
    windows.put(rf"{windows.system_libraries}\{name}", library(name))
    program = windows.put(r"C:\app\ocr.dll", library("ocr.dll", imports=[name]))
    assert windows.check(program).warnings == [("library-missing", name)]
    windows.put(rf"C:\app\{name}", library(name))
    assert windows.check(program).findings == []


@pytest.mark.parametrize(
    ("version", "active", "needed"),
    [("3.7.12", False, True), ("3.7.12", True, False), ("3.8.20", False, False)],
)
def test_the_typed_pip_of_condas_python_37_gets_its_ssl(windows, version, active, needed):
    windows.driver()
    environment = installs.python(windows, version, activate=active)
    installs.paddle(windows, environment)
    first = windows.check(environment.prefix).steps("library-missing")[0]
    assert (rf"{environment.prefix}\Library\bin" in first["line"]) == needed


def test_a_child_has_a_console_without_a_window(windows):
    windows.driver()
    windows.env["STAND_IN_CUDA_FAULT"] = "needs-console"
    assert windows.check().snapshot["driver"]["probes"]["cuda"]["outcome"] == "answered"
