"""`install cuda --pip` with NVIDIA's real wheels, while this machine's own toolkit is hidden."""

import json
import os
import shutil

from bench import sandbox
from support import LINUX_BUILD
from support.real_linux import RealEnvironment, linux_site

CMAKE = """
cmake_minimum_required(VERSION 3.20)
project(demo LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_executable(demo demo.cu)
target_link_libraries(demo CUDA::cudart CUDA::cublas)
"""
DEMO = """
#include <cstdio>
#include <cublas_v2.h>
#include <cuda_fp16.h>
__global__ void twice(__half* cell) { *cell = *cell + *cell; }
int main() {
    int major = 0;
    cublasGetProperty(MAJOR_VERSION, &major);
    std::printf("cuBLAS %d, CUDA %d", major, CUDART_VERSION);
}
"""
KERNEL = """
#include <ATen/cuda/CUDAContext.h>
__global__ void fill(float* cell) { *cell = 1; }
void launch(float* cell) { fill<<<1, 1, 0, at::cuda::getCurrentCUDAStream()>>>(cell); }
"""
MODULE = """
#include <pybind11/pybind11.h>
void launch(float* cell);
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("address", [] { return (size_t)&launch; }); }
"""
BUILD = """
from torch.utils import cpp_extension
module = cpp_extension.load("demo", ["module.cpp", "kernel.cu"])
print(cpp_extension.CUDA_HOME, module.address() > 0)
"""


def test_its_nvcc_builds_a_cmake_project_and_a_torch_extension(tmp_path):
    site = linux_site("torch==2.11.0", "numpy", "ninja", dependencies=True)
    # torch does not quote its own folder for the linker, so the name has no space.
    machine = RealEnvironment(tmp_path, site, name="环境")
    for older in machine.site.glob("setuptools-*.egg-info"):
        shutil.rmtree(older)
    (machine.site / "deepspeed-0.16.0.dist-info").mkdir()
    (machine.site / "deepspeed-0.16.0.dist-info/METADATA").write_text(
        "Name: deepspeed\nVersion: 0.16.0"
    )
    for name, text in {
        "CMakeLists.txt": CMAKE,
        "demo.cu": DEMO,
        "kernel.cu": KERNEL,
        "module.cpp": MODULE,
    }.items():
        (tmp_path / name).write_text(text)
    network = {k: v for k, v in os.environ.items() if k.startswith("PIP_") or "proxy" in k.lower()}
    env = machine.env | network | {"TORCH_CUDA_ARCH_LIST": "8.9"}

    def run(*command, **variables):
        done = sandbox.run(command, env | variables, tmp_path, online=True)
        assert done.status == 0, done.output
        return done.output

    def cudoctor(*arguments):
        return run(LINUX_BUILD / "cudoctor", *arguments, LD_LIBRARY_PATH=str(machine.driver))

    (finding,) = json.loads(cudoctor("check", "--json"))["findings"]
    assert finding["code"] == "toolkit-missing"
    assert "says that it is 13.0." in cudoctor(*finding["fix"][0]["command"][1:], "--yes")
    assert json.loads(cudoctor("check", "--json"))["findings"] == []

    toolkit = tmp_path / "nvidia-libraries/cuda-13.0"
    assert run("python", "-c", BUILD).splitlines()[-1] == f"{toolkit} True"
    cudoctor("use", "13.0", "--", "cmake", "-B", "build", "-DCMAKE_CUDA_ARCHITECTURES=89")
    cudoctor("use", "13.0", "--", "cmake", "--build", "build")
    assert "cuBLAS 13, CUDA 13000" in cudoctor("use", "13.0", "--", tmp_path / "build/demo")
    cudoctor("undo", "--yes")
    assert not toolkit.exists()
