"""The environments: real packages, each broken in one way or healthy.

`cause` matches what a tool must print to have named it, and is the same for every tool. `proof` is
Python that must fail on a broken one and pass on a healthy one. Faults of the driver and the GPU
have none: the stand-in only states them.
"""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass

from bench.sandbox import SCRATCH, Machine
from support import ROOT, downloads
from support.downloads import CUDA_12, CUPTI
from support.real_linux import JAX, ONNX_RUNTIME, TENSORFLOW, linux_site

TORCH = "import torch; assert torch.backends.cudnn.version()"
PROOFS = {
    "torch": TORCH,
    "tensorflow": TENSORFLOW + "assert result == 'ok'",
    "jax": JAX + "assert result[1] >= result[0]",
    "onnxruntime": ONNX_RUNTIME + "assert result",
    "paddle": "import paddle; assert paddle.device.get_cudnn_version() < 9000",
    "tensorrt": "import tensorrt_lean_bindings",
}
OLD_CUDNN = "nvidia-cudnn-cu12==9.0.0.312"
OLD_DRIVER = r"driver.{0,80}(too old|below|supports up to)"


@dataclass
class Case:
    title: str
    framework: str
    make: Callable[[], Machine]
    cause: str | None  # None for a healthy one.
    proof: str | None


CASES = []


def case(framework, cause=None, proof=""):
    def add(make):
        title = make.__name__.replace("_", " ")
        CASES.append(
            Case(title, framework, make, cause, PROOFS[framework] if proof == "" else proof)
        )

    return add


def installed(*requirements, wheels=()):
    machine = Machine(linux_site(*requirements, dependencies=True))
    machine.add(*wheels)
    return machine


def torch(version="2.6.0", wheels=(), **variables):
    machine = installed(f"torch=={version}", wheels=["numpy==2.4.6", "pillow", *wheels])
    machine.env |= variables
    shutil.copy(ROOT / "tests/stand_ins/torch_sees_the_gpu.py", machine.site / "sitecustomize.py")
    return machine


def without_gpu(machine):
    """Here the real CUDA runtime gets far enough to give its real error."""
    (machine.site / "sitecustomize.py").unlink()
    return machine


def replace_wheel(machine, folder, wheel):
    """As pip would."""
    shutil.rmtree(machine.site / "nvidia" / folder)
    shutil.rmtree(next(machine.site.glob(f"nvidia_{folder}_*")))
    machine.add(wheel)
    return machine


def lose(machine, name):
    next(machine.site.rglob(name)).unlink()
    return machine


def search_first(machine, wheel):
    machine.put_first("LD_LIBRARY_PATH", next(linux_site(wheel).glob("nvidia/*/lib")))
    return machine


def jax(wheels=()):
    return installed("jax==0.10.2", "jax-cuda12-plugin==0.10.2", wheels=wheels)


# The first is the control.
@case("torch")
def torch_2_6_on_an_rtx_3090():
    return torch()


@case("torch", OLD_DRIVER, proof=None)
def torch_for_cuda_12_on_driver_470():
    return without_gpu(torch(STAND_IN_VERSION="470.256.02", STAND_IN_LEVEL="11040"))


@case("torch", OLD_DRIVER, proof=None)
def torch_for_cuda_13_on_driver_550():
    return without_gpu(torch("2.16.0", STAND_IN_VERSION="550.144.03", STAND_IN_LEVEL="12040"))


@case("torch", r"gpu-too-new|(needs|no .* for) sm_120|sm_120 is not compatible", proof=None)
def torch_2_6_on_an_rtx_5090():
    return torch(STAND_IN_GPUS="NVIDIA GeForce RTX 5090=12.0")


@case("torch", r"gpu-too-old|(needs|no .* for) sm_61|(sm_61|6\.1).* not (compat|supp)", proof=None)
def torch_2_16_on_a_gtx_1060():
    gpu = "NVIDIA GeForce GTX 1060 6GB=6.1"
    return torch("2.16.0", STAND_IN_GPUS=gpu, STAND_IN_VERSION="580.95.05", STAND_IN_LEVEL="13000")


@case("torch", r"driver-missing|no nvidia driver|nvidia-smi unavailable", proof=None)
def torch_without_a_driver():
    machine = torch()
    for file in machine.driver.iterdir():
        file.unlink()
    return without_gpu(machine)


@case("torch", r"driver.library.(version )?mismatch|Error 803|mid-update", proof=None)
def a_driver_updated_without_a_restart():
    return without_gpu(torch(STAND_IN_NVML_FAULT="18", STAND_IN_CUDA_FAULT="803"))


@case("torch", r"CUDA_VISIBLE_DEVICES.{0,80}(hid|invalid|no )", proof=None)
def cuda_visible_devices_names_no_gpu():
    return without_gpu(torch(CUDA_VISIBLE_DEVICES="1"))


@case(
    "torch", r"\bstub\b", proof="import ctypes; assert ctypes.CDLL('libcuda.so.1').cuInit(0) == 0"
)
def the_toolkits_stub_hides_the_driver():
    machine = torch()
    stubs = SCRATCH / "cuda/stubs"
    stubs.mkdir(parents=True)
    toolkit = downloads.conda("cuda-driver-dev_linux-64=12.4")
    shutil.copy(next(toolkit.glob("targets/*/lib/stubs/libcuda.so")), stubs / "libcuda.so.1")
    machine.put_first("LD_LIBRARY_PATH", stubs)
    return without_gpu(machine)


@case("torch", r"libcublasLt\.so.{0,60}(cannot open|no folder|not found)")
def cublaslt_is_lost():
    return lose(torch(), "libcublasLt.so.12")


@case("torch", r"libcusparseLt\.so.{0,60}(cannot open|no folder|not found)")
def cusparselt_is_lost():
    return lose(torch(), "libcusparseLt.so.0")


@case("torch", r"libnvshmem_host\.so.{0,60}(cannot open|no folder|not found)")
def nvshmem_is_lost():
    return lose(torch("2.16.0"), "libnvshmem_host.so.3")


@case("torch", r"libcufft\.so.{0,200}(damaged|cut short|too short|truncated)")
def cufft_is_cut_short():
    machine = torch()
    library = next(machine.site.rglob("libcufft.so.11"))
    with library.open("rb") as whole:
        start = whole.read(1 << 20)
    library.unlink()
    library.write_bytes(start)
    return machine


@case("torch", r"cudnn version incompatib|libcudnn.{0,200}9\.0\.0|cuDNN 9\.0\.0")
def an_older_cudnn_on_the_library_path():
    return search_first(torch(), OLD_CUDNN)


@case("torch", r"libcudnn\.so\.9.{0,60}(cannot open|no folder|not found)|cudnn-cu12.{0,20}8\.9")
def pip_has_put_in_cudnn_8():
    return replace_wheel(torch(), "cudnn", "nvidia-cudnn-cu12==8.9.7.29")


@case("torch", r"nvjitlink.{0,40}too old|undefined symbol.{0,20}nvjitlink")
def pip_has_put_in_an_older_nvjitlink():
    return replace_wheel(torch(), "nvjitlink", "nvidia-nvjitlink-cu12==12.1.105")


@case(
    "torch",
    r"libcudnn_cnn.{0,200}9\.10|9\.10.{0,200}libcudnn_cnn",
    proof=TORCH + "; import ctypes; ctypes.CDLL('libcudnn.so.9').cudnnCnnVersionCheck()",
)
def cudnn_is_of_two_releases():
    machine = lose(torch(), "libcudnn_cnn.so.9")
    part = "nvidia/cudnn/lib/libcudnn_cnn.so.9"
    os.link(linux_site(CUDA_12["cudnn"]) / part, machine.site / part)
    return machine


@case("torch", r"(error|fail).{0,30}torchvision", proof="import torchvision")
def torchvision_for_another_torch():
    return torch(wheels=["torchvision==0.20.1"])


@case("torch", r"(error|fail).{0,30}torchaudio", proof="import torchaudio")
def torchaudio_for_another_torch():
    return torch(wheels=["torchaudio==2.5.1"])


@case("tensorflow", r"libcudart\.so.{0,60}no folder|(cuda toolkit|cudnn).{0,20}not found")
def tensorflow_without_cuda():
    return installed("tensorflow==2.22.0")


@case("tensorflow", r"libcusolver\.so.{0,60}(cannot open|no folder|not found)")
def tensorflow_has_lost_cusolver():
    return lose(installed("tensorflow==2.22.0", wheels=CUDA_12.values()), "libcusolver.so.11")


@case("jax", r"libcu\w+\.so.{0,60}no folder|(cuda toolkit|cudnn).{0,20}not found")
def jax_without_cuda():
    return jax()


@case("jax", r"cudnn.{0,200}9\.0\.0")
def jax_with_an_older_cudnn():
    return replace_wheel(jax([*CUDA_12.values(), CUPTI]), "cudnn", OLD_CUDNN)


@case("paddle", r"cudnn 9.{0,200}\b8\b|cudnn 8.{0,200}\b9\b")
def paddle_2_meets_cudnn_9():
    machine = installed("paddlepaddle-gpu==2.6.2")
    downloads.clone(linux_site(OLD_CUDNN) / "nvidia/cudnn/lib", SCRATCH / "cudnn")
    (SCRATCH / "cudnn/libcudnn.so").symlink_to("libcudnn.so.9")
    machine.put_first("LD_LIBRARY_PATH", SCRATCH / "cudnn")
    return machine


@case("onnxruntime", r"libcublasLt\.so.{0,60}no folder|(cuda toolkit|cudnn).{0,20}not found")
def onnx_runtime_without_cuda():
    return installed("onnxruntime-gpu==1.23.2")


def onnx_runtime_with_cuda(wheels=()):
    machine = installed("onnxruntime-gpu==1.23.2", wheels=wheels)
    for wheel in CUDA_12.values():
        search_first(machine, wheel)
    return machine


@case("onnxruntime", r"onnxruntime\b.{0,80}onnxruntime-gpu|onnxruntime-gpu.{0,80}onnxruntime\b")
def the_cpu_package_over_onnx_runtime():
    return onnx_runtime_with_cuda(["onnxruntime==1.23.2"])


@case("tensorrt", r"tensorrt.{0,200}11\.4.{0,200}10\.16|tensorrt.{0,200}10\.16.{0,200}11\.4")
def tensorrts_libraries_of_another_release():
    return installed(
        "tensorrt-lean-cu12-bindings==10.16.1.11", wheels=["tensorrt-lean-cu12-libs==11.4.0.106"]
    )


@case("torch")
def torch_2_6_on_an_rtx_4090():
    return torch(STAND_IN_GPUS="NVIDIA GeForce RTX 4090=8.9")


@case("torch")
def torch_2_16_on_an_rtx_5090():
    return torch("2.16.0", STAND_IN_GPUS="NVIDIA GeForce RTX 5090=12.0")


@case("torch")
def torch_2_6_on_a_gtx_1060():
    gpu = "NVIDIA GeForce GTX 1060 6GB=6.1"
    return torch(STAND_IN_GPUS=gpu, STAND_IN_VERSION="580.95.05", STAND_IN_LEVEL="13000")


@case("torch")
def torch_for_cuda_12_4_on_driver_535():
    return torch(STAND_IN_VERSION="535.230.02", STAND_IN_LEVEL="12020")


@case("torch", proof="import torchvision, torchaudio")
def torch_with_its_companions():
    return torch(wheels=["torchvision==0.21.0", "torchaudio==2.6.0"])


@case("torch")
def cuda_home_is_a_link_to_another_toolkit():
    machine = torch("2.16.0", CUDA_HOME=str(SCRATCH / "cuda"))
    packages = ("cuda-nvcc-tools=12.0", "cuda-nvcc-dev_linux-64=12.0", "cuda-cudart-dev=12.0")
    downloads.clone(downloads.conda(*packages), SCRATCH / "cuda-12.0")
    (SCRATCH / "cuda").symlink_to("cuda-12.0")
    machine.put_first("PATH", SCRATCH / "cuda/bin")
    return machine


@case("torch")
def cudnn_8_on_the_library_path_of_a_torch_for_9():
    return search_first(torch(), "nvidia-cudnn-cu12==8.9.7.29")


@case("torch")
def cuda_visible_devices_picks_the_second_gpu():
    gpus = "NVIDIA GeForce RTX 3060=8.6;NVIDIA GeForce RTX 3090=8.6"
    return torch(STAND_IN_GPUS=gpus, CUDA_VISIBLE_DEVICES="1")


@case("tensorflow")
def tensorflow_with_nvidias_wheels():
    return installed("tensorflow==2.22.0", wheels=CUDA_12.values())


@case("jax")
def jax_with_nvidias_wheels():
    return jax([*CUDA_12.values(), CUPTI])


@case("onnxruntime")
def onnx_runtime_with_cuda_on_the_library_path():
    return onnx_runtime_with_cuda()


@case("paddle", proof="import paddle; paddle.ones([2]).sum()")
def paddle_for_the_cpu_without_a_gpu():
    machine = installed("paddlepaddle==3.2.1", "numpy==1.26.4", "setuptools==75.8.0")
    for file in machine.driver.iterdir():
        file.unlink()
    return machine
