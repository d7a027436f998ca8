"""The generated project on real Paddle, against Python's.

Paddle's SDK is not on PyPI, but its wheels export the same C++ API. The SDK here is a wheel's
libraries in the SDK's layout, with the stand-in's header: the link proves its signatures.
"""

import os
import subprocess

import numpy
import pytest

from support import LINUX_BUILD, downloads, projects, schema, sdks
from support.real_linux import linux_site

PREDICT = """
import sys, numpy
from paddle.inference import Config, create_predictor
graph, weights, folder = sys.argv[1:]
config = Config(graph, weights)
config.set_cpu_math_library_num_threads(4)
predictor = create_predictor(config)
for name in predictor.get_input_names():
    predictor.get_input_handle(name).copy_from_cpu(numpy.load(f"{folder}/in/{name}.npy"))
predictor.run()
for name in predictor.get_output_names():
    output = predictor.get_output_handle(name).copy_to_cpu()
    numpy.save(f"{folder}/python/{name.replace('/', '_')}.npy", output)
"""
KEEP_STUB = "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--no-as-needed"
RANDOM = numpy.random.default_rng(7)
INPUTS = {
    "classifier": {"image": RANDOM.normal(size=(2, 3, 40, 56)).astype("f4")},
    "tagger": {"tokens": RANDOM.integers(0, 10, (3, 7)), "bias": numpy.float32([0.5, -0.1, 0.2])},
}


def cudoctor(*arguments):
    done = subprocess.run(
        [LINUX_BUILD / "cudoctor", *arguments, "--json"], capture_output=True, env={}
    )
    return done.returncode, schema.read(done)


def sdk_from_wheel(folder, site, version_text):
    header = sdks.STAND_IN / "paddle_inference_api.h"
    sdks.write(folder, {"version.txt": version_text, f"paddle/include/{header.name}": header})
    lib = folder / "paddle/lib"
    downloads.clone(site / "paddle/libs", lib)
    os.link(site / "paddle/base/libpaddle.so", lib / "libpaddle.so")
    # The wheel's library is an extension of Python's, and wants its symbols.
    python = downloads.conda("python=3.11", "pip") / "lib/libpython3.11.so.1.0"
    os.link(python, lib / python.name)
    stub = ["-shared", "-xc", "/dev/null", "-Wl,-soname,libpaddle_inference.so"]
    subprocess.run(["gcc", *stub, "-o", lib / "libpaddle_inference.so"], check=True)
    for name, place in {
        "libmklml_intel.so": "mklml",
        "libiomp5.so": "mklml",
        "libdnnl.so.3": "onednn",
        "libflashattn.so": "flashattn",
    }.items():
        if (lib / name).exists():
            (folder / "third_party/install" / place / "lib").mkdir(parents=True, exist_ok=True)
            (lib / name).rename(folder / "third_party/install" / place / "lib" / name)
    return folder


def bundle(program, folder, *options):
    """A program that links Python must bring the library that Python needs to start."""
    encodings = downloads.conda("python=3.11", "pip") / "lib/python3.11/encodings"
    return cudoctor("bundle", program, "-o", folder, "--add", encodings, *options)


@pytest.mark.parametrize(
    ("release", "exporter"),
    [("2.6.2", "2.6.2"), ("3.2.1", "2.6.2"), ("3.2.1", "3.2.1"), ("3.3.1", "3.2.1")],
)
@pytest.mark.parametrize("name", INPUTS)
def test_its_output_is_python_paddles_also_from_a_bundle(tmp_path, release, exporter, name):
    site = linux_site(
        f"paddlepaddle=={release}", "numpy==1.26.4", "setuptools==75.8.0", dependencies=True
    )
    sdk = sdk_from_wheel(tmp_path / "sdk", site, sdks.version_text(release, gpu=False))
    project = projects.generate(tmp_path / "项目", sdk, sdks.MODELS / exporter / name)
    assert cudoctor("check", project)[1]["findings"] == []
    program = projects.build(project, KEEP_STUB) / "infer"
    for folder in ("in", "python"):
        (tmp_path / folder).mkdir()
    for tensor, array in INPUTS[name].items():
        numpy.save(tmp_path / "in" / tensor, array)
    python = downloads.conda("python=3.11", "pip") / "bin/python"
    model = sorted((project / "model").iterdir(), key=lambda path: path.suffix == ".pdiparams")
    subprocess.run(
        [python, "-c", PREDICT, *model, tmp_path],
        env={"PYTHONPATH": site, "PATH": os.defpath},
        check=True,
    )

    status, made = bundle(program, tmp_path / "dist")
    assert (status, made["findings"]) == (0, [])
    for runner in (program, tmp_path / "dist/infer"):
        if runner != program:
            sdk.rename(tmp_path / "gone")
        output = tmp_path / f"from {runner.parent.name}"
        subprocess.run([runner, "--input", tmp_path / "in", "--output", output], env={}, check=True)
        status, result = cudoctor("compare", output, tmp_path / "python", "--atol", "0")
        assert (status, result["max_abs"]) == (0, 0), result
    assert cudoctor("check", tmp_path / "dist")[1]["findings"] == []


def test_the_gpu_build_is_bundled_with_cudnn_and_falls_back_without_a_driver(tmp_path):
    version = (
        sdks.version_text("2.6.2", tensorrt=False).replace("12.9", "11.8").replace("v9.9", "v8.6")
    )
    sdk = sdk_from_wheel(tmp_path / "sdk", linux_site("paddlepaddle-gpu==2.6.2"), version)
    program = projects.build(projects.generate(tmp_path / "demo", sdk), KEEP_STUB) / "infer"
    wheels = ["nvidia-cudnn-cu11==8.9.6.50", "nvidia-cublas-cu11==11.11.3.6"]
    folders = [f"--from={next(linux_site(wheel).glob('nvidia/*/lib'))}" for wheel in wheels]
    status, made = bundle(program, tmp_path / "dist", *folders)
    assert status == 0, made["findings"]
    links = {file["path"]: file["link"] for file in made["files"]}
    assert (links["libcudnn.so"], links["libcublas.so"]) == ("libcudnn.so.8", "libcublas.so.11")
    assert {"libcudnn_cnn_infer.so.8", "libcublasLt.so.11", "libmklml_intel.so"} < set(links)
    assert not [name for name in links if "nccl" in name]
    assert (made["manifest"]["cuda"], made["manifest"]["gpus"][0]["from"]) == ("11.8", "6.1")
    done = subprocess.run(
        [tmp_path / "dist/infer"], cwd=tmp_path, env={}, capture_output=True, text=True
    )
    assert (
        done.returncode == 0 and "No NVIDIA driver" in done.stderr and "device: CPU" in done.stdout
    )
