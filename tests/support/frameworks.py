"""Miniatures of the frameworks beyond Paddle and PyTorch, laid out as their real wheels are."""

from support import installs
from support.binaries import library
from support.installs import file_name, package

TARGETS = ("sm_60", "sm_70", "sm_75", "sm_80", "sm_86", "sm_90")
FOLDERS = {"cudart": "cuda_runtime", "nvrtc": "cuda_nvrtc", "cupti": "cuda_cupti"}


def extension(machine, stem):
    return stem + (".pyd" if machine.windows else ".so")


def cuda_12_files(machine, cudnn="9.10.2"):
    """The libraries of each of NVIDIA's wheels, by the wheel's folder."""
    files = {
        "cudnn": installs.cudnn_files(machine, cudnn, "12.9"),
        "cublas": installs.cublas_files(machine, 12),
    }
    numbers = {"cudart": 12, "cufft": 11, "curand": 10, "cusolver": 11, "cusparse": 12, "cupti": 12}
    for stem, number in (numbers | {"nvrtc": "120_0" if machine.windows else 12}).items():
        name = file_name(machine, stem, number)
        files[FOLDERS.get(stem, stem)] = {name: library(name)}
    return files


def cuda_12_wheels(machine, environment, cudnn="9.10.2"):
    for folder, files in cuda_12_files(machine, cudnn).items():
        name = f"nvidia-{folder.replace('_', '-')}-cu12"
        installs.nvidia_wheel(
            machine, environment, name, cudnn if folder == "cudnn" else "12.9", folder, files
        )


def cuda_12_on_the_search_path(machine, cudnn="9.10.2"):
    folder = installs.toolkit(machine, "12.9")
    for files in cuda_12_files(machine, cudnn).values():
        installs.place(machine, folder, files)
    return folder


def tensorflow(machine, environment, version="2.18.0", cuda=True):
    module = extension(machine, "_pywrap_tensorflow_internal")
    info = [("is_cuda_build", cuda), ("is_rocm_build", False)]
    if cuda:
        versions = ("64_125", "64_9") if machine.windows else ("12.5.1", "9")
        info += zip(("cuda_version", "cudnn_version"), versions, strict=True)
    files = {
        "tensorflow/__init__.py": "",
        "tensorflow/python/platform/build_info.py": f"build_info = collections.OrderedDict({info})",
    }
    imports = []
    if not machine.windows:
        imports = ["libtensorflow_framework.so.2"]
        wheels = ":".join(f"$ORIGIN/../nvidia/{folder}/lib" for folder in cuda_12_files(machine))
        files[f"tensorflow/{imports[0]}"] = library(imports[0], runpath=wheels)
    files[f"tensorflow/python/{module}"] = library(
        module, imports=imports, targets=TARGETS if cuda else (), runpath="$ORIGIN/.."
    )
    extra = ['nvidia-cudnn-cu12<10.0,>=9.3.0.75; extra == "and-cuda"']
    package(machine, environment, "tensorflow", version, files, extra)


def bare_numpy(machine, environment):
    """ONNX Runtime needs it. Without metadata, no list of packages shows it."""
    machine.put(machine.join(environment.site, "numpy/__init__.py"))


def onnxruntime(machine, environment, gpu=True):
    bare_numpy(machine, environment)
    name = "onnxruntime-gpu" if gpu else "onnxruntime"
    module = extension(machine, "onnxruntime_pybind11_state")
    preloaded = list(installs.cudnn_files(machine, "9.10.2", "12.9"))
    files = {
        "onnxruntime/__init__.py": f"def preload_dlls():\n    return {preloaded}\n",
        f"onnxruntime/capi/{module}": library(module),
        "onnxruntime/capi/build_and_package_info.py": f"package_name = '{name}'\n"
        + "cuda_version = '12.2'\n" * gpu,
    }
    if gpu:
        provider = (
            "onnxruntime_providers_cuda.dll"
            if machine.windows
            else "libonnxruntime_providers_cuda.so"
        )
        imports = [file_name(machine, "cublas", 12), file_name(machine, "cudnn", 9)]
        files[f"onnxruntime/capi/{provider}"] = library(provider, imports=imports, targets=TARGETS)
    package(machine, environment, name, "1.23.2", files)


def jax(machine, environment, plugin="0.10.2"):
    package(
        machine, environment, "jax", "0.10.2", {"jax/__init__.py": ""}, ["jaxlib<=0.10.2,>=0.10.1"]
    )
    module = extension(machine, "_jax")
    package(machine, environment, "jaxlib", "0.10.2", {f"jaxlib/{module}": library(module)})
    if plugin:
        names = [
            name
            for files in cuda_12_files(machine).values()
            for name in files
            if "cudnn_" not in name
        ]
        loader = f"def _load_nvidia_libraries():\n    _load({names})"
        files = {
            "jax_plugins/xla_cuda12/__init__.py": loader,
            "jax_plugins/xla_cuda12/xla_cuda_plugin.so": library("xla_cuda_plugin.so"),
        }
        extra = ['nvidia-cudnn-cu12<10.0,>=9.8; sys_platform == "linux" and extra == "with-cuda"']
        package(machine, environment, "jax-cuda12-plugin", plugin, files, extra)


def cupy(machine, environment, version):
    module = extension(machine, "core.cp311")
    files = {
        "cupy/__init__.py": "",
        "cupy/.data/_wheel.json": '{"cuda": "12.x", "packaging": "pip"}',
        f"cupy/_core/{module}": library(module),
    }
    if machine.windows:
        files["cupy/__init__.py"] = "# start delvewheel patch\nadd('cupy_cuda12x.libs')\n"
        files["cupy_cuda12x.libs/msvcp140-19e7.dll"] = library("msvcp140-19e7.dll")
        files[f"cupy/_core/{module}"] = library(module, imports=["msvcp140-19e7.dll"])
    package(
        machine,
        environment,
        "cupy-cuda12x",
        version,
        files,
        ['cuda-toolkit[nvrtc]==12.*; extra == "ctk"'],
    )


def ctranslate2(machine, environment):
    """4.5, which holds cuDNN's main library under a name of its own on Linux."""
    module = extension(machine, "_ext.cp311")
    core, cudnn, folder = (
        ("ctranslate2.dll", "cudnn64_9.dll", "ctranslate2")
        if machine.windows
        else ("libctranslate2-0a1b2c3d.so.4.5.0", "libcudnn-74a4c495.so.9.1.0", "ctranslate2.libs")
    )
    files = {
        "ctranslate2/__init__.py": "",
        f"ctranslate2/{module}": library(
            module, imports=[core], rpath="$ORIGIN/../ctranslate2.libs"
        ),
        f"{folder}/{core}": library(
            core, imports=[cudnn], targets=("sm_70", "sm_80", "compute_86")
        ),
        f"{folder}/{cudnn}": library(cudnn),
    }
    package(machine, environment, "ctranslate2", "4.5.0", files)


def nvinfer(machine, version, targets=("sm_75", "sm_80", "sm_86", "sm_90", "compute_90")):
    major, minor, patch, _ = installs.numbers(version)
    name = f"nvinfer_{major}.dll" if machine.windows else f"libnvinfer.so.{major}"
    return {
        name: library(
            name,
            returns={"getInferLibVersion": major * 10000 + minor * 100 + patch},
            targets=targets,
        )
    }


def tensorrt(machine, environment, libraries="10.9.0.34"):
    module = extension(machine, "tensorrt")
    files = {
        "tensorrt_bindings/__init__.py": "",
        f"tensorrt_bindings/{module}": library(module, imports=list(nvinfer(machine, "10.9.0.34"))),
    }
    package(machine, environment, "tensorrt-cu12-bindings", "10.9.0.34", files)
    package(machine, environment, "tensorrt-cu12", "10.9.0.34", {"tensorrt/__init__.py": ""})
    if libraries:
        files = {
            f"tensorrt_libs/{name}": file for name, file in nvinfer(machine, libraries).items()
        }
        package(machine, environment, "tensorrt-cu12-libs", libraries, files)


def cutensor(machine, environment):
    name, folder = ("cutensor.dll", "bin") if machine.windows else ("libcutensor.so.2", "lib")
    content = library(name, imports=[file_name(machine, "cublasLt", 12)])
    package(machine, environment, "cutensor-cu12", "2.2.0", {f"cutensor/{folder}/{name}": content})
