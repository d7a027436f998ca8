"""The generated program, built by its own CMake against the stand-in SDK, on both systems."""

import os
import re
import shutil
import subprocess

import numpy
import pytest

from support import LINUX_BUILD, installs, projects, sdks
from support.machines import GTX_1060

IMAGE = numpy.arange(2 * 3 * 32 * 33, dtype="f4").reshape(2, 3, 32, 33)


@pytest.fixture
def on_gpu(project):
    project.machine.driver()
    project.install_nvidia()
    return project


@pytest.mark.parametrize("saved", [IMAGE, numpy.asfortranarray(IMAGE.astype(">f4"))])
def test_it_reads_and_writes_what_numpy_does(project, saved):
    status, said = project.run(
        "--device", "cpu", "--input", project.save(project.path("图.npy"), saved)
    )
    assert status == 0 and "device: CPU\n" in said and "TensorRT: not used on the CPU" in said
    output = project.output("echo_image.npy")
    assert output.dtype == "<f4" and numpy.array_equal(output, IMAGE)


def test_each_input_has_its_own_file_and_type(machine, built_for):
    project = projects.set_up(machine, built_for(machine.windows), "3.2.1/tagger")
    inputs = {"tokens": numpy.array([[2**40, -3]]), "bias": numpy.ones(3, "f4")}
    for name, array in inputs.items():
        project.save(project.path("data", f"{name}.npy"), array)
    assert project.run("--input", project.path("data"))[0] == 0
    assert all(numpy.array_equal(project.output(f"echo_{n}.npy"), a) for n, a in inputs.items())
    project.save(project.path("data", "bias.npy"), numpy.ones(3))
    status, said = project.run("--input", project.path("data"))
    assert status == 1 and "holds float64 [3], and bias takes float32" in said


def test_settings_reach_paddle_without_a_build(on_gpu):
    assert "device: GPU 0, NVIDIA GeForce RTX 3060, fp32\n" in on_gpu.run()[1]
    on_gpu.machine.driver(gpus=(GTX_1060, "Other=8.9"))
    on_gpu.edit(gpu=1, memory_pool_mb=77, precision="fp16")
    status, said = on_gpu.run()
    assert status == 0 and "gpu 1 pool 77 precision 2" in said and "TensorRT: off" in said
    on_gpu.edit(enabled="true", workspace_mb=4096, min_subgraph_size=5, max="8, 3, 640, 960")
    said = on_gpu.run()[1]
    assert "tensorrt workspace 4294967296 batch 8 subgraph 5 precision 2" in said
    assert "min image,1,3,32,32 max image,8,3,640,960 opt image,1,3,224,224" in said


def test_an_engine_is_reused_only_while_nothing_has_changed(on_gpu):
    machine = on_gpu.machine
    on_gpu.edit(enabled="true")
    weights = on_gpu.path("model", "inference.pdiparams")
    for change in (
        lambda: None,
        lambda: machine.put(weights, machine.host(weights).read_bytes()[:-1] + b"\1"),
        lambda: on_gpu.edit(opt="2, 3, 224, 224"),
        lambda: on_gpu.edit(precision="fp16"),
        lambda: machine.driver(gpus=["NVIDIA GeForce RTX 3070=8.6"]),
        lambda: machine.driver("580.10", "13.0", ["NVIDIA GeForce RTX 3070=8.6"]),
        lambda: machine.env.update(STAND_IN_TENSORRT_MINOR="6"),
    ):
        change()
        first, second = on_gpu.run()[1], on_gpu.run()[1]
        assert "engine built" in first and "TensorRT: ran (engines: 1, built into" in first
        assert "engine loaded" in second and "TensorRT: ran (engines: 1, from" in second


def test_it_says_when_tensorrt_did_not_run(on_gpu):
    on_gpu.edit(enabled="true")
    on_gpu.machine.env["STAND_IN_NO_SUBGRAPH"] = "1"
    assert "TensorRT: did not run: no engine" in on_gpu.run()[1]
    on_gpu.machine.put(on_gpu.path("m.json"), sdks.MODELS / "3.2.1/classifier.json")
    on_gpu.edit(graph="m.json")
    assert "TensorRT: did not run: Paddle ignores the switch" in on_gpu.run()[1]


def test_int8_calibrates_once_and_finds_its_table(on_gpu):
    on_gpu.edit(enabled="true", precision="int8", calibration_data="samples")
    status, said = on_gpu.run()
    assert status == 1 and "int8 needs" in said
    for number in range(3):
        on_gpu.save(on_gpu.path("samples", f"{number}.npy"), IMAGE + number)
    first, second = on_gpu.run()[1], on_gpu.run()[1]
    assert "calibration: 3 batches" in first and "TensorRT: ran" in first
    assert "calibration" not in second and "engine loaded" in second
    (table,) = on_gpu.machine.host(on_gpu.folder).rglob("trt_calib_*")
    assert table.read_text() == "3" and table.parents[1].name == "cache"


def test_a_shape_outside_the_range_is_refused_before_tensorrt_sees_it(on_gpu):
    on_gpu.edit(enabled="true")
    status, said = on_gpu.run("--input", on_gpu.save(on_gpu.path("x.npy"), IMAGE[:, :, :8]))
    assert status == 1 and "[2, 3, 8, 33], outside min [1, 3, 32, 32]" in said


def test_an_old_driver_gives_a_reason_and_the_cpu_in_place_of_a_crash(on_gpu):
    on_gpu.machine.driver("472.12", "11.4")
    status, said = on_gpu.run("--lang", "zh")
    assert status == 0 and "驱动太旧" in said and "device: CPU" in said
    assert on_gpu.run("--device", "gpu")[0] == 3
    on_gpu.edit(fall_back_to_cpu="false")
    status, said = on_gpu.run()
    assert status == 3 and "supports CUDA 11.4, and this program needs CUDA 12.0" in said


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_settings_may_be_saved_in_any_way(project, encoding):
    project.edit(device="CPU  # 注释 😀", cpu_threads='\u00a0"7"\u3000')
    path = project.machine.host(project.path("settings.ini"))
    mark = "\ufeff" if encoding.endswith("be") else ""
    path.write_bytes((mark + path.read_text().replace("\n", " \r\n")).encode(encoding))
    assert "paddle: cpu 7" in project.run()[1]
    assert project.machine.ask("check", project.folder)[1]["findings"] == []


def test_a_wrong_setting_is_named_by_its_line(project):
    project.edit(precision="half")
    status, said = project.run()
    assert status == 1 and 'line 16: "precision = half"' in said and "fp32, fp16, int8" in said


def test_the_compare_target_tells_a_gpu_that_disagrees(host, built_for, tmp_path):
    build = built_for(False)
    host.driver()
    host.library_path.append(
        installs.place(host, str(tmp_path / "nvidia"), sdks.nvidia_libraries(host), True)
    )
    projects.build(build.parent, f"-DCUDOCTOR_PROGRAM={LINUX_BUILD}/cudoctor")
    command = [shutil.which("cmake"), "--build", build, "--target", "compare"]

    def compare(**faults):
        environment = os.environ | host.environment() | {"STAND_IN_INPUTS": "image"} | faults
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        return done.returncode == 0, done.stdout

    passed, said = compare(STAND_IN_GPU_ERROR="1e-5")
    assert passed and "Passed: all 150528 values" in said
    passed, said = compare(STAND_IN_GPU_ERROR="1e-3")
    assert not passed and "output-mismatch" in said
    # The CPU against itself would prove nothing.
    assert not compare(STAND_IN_LEVEL="11040")[0]


def test_the_benchmark_reports_percentiles_and_throughput(on_gpu):
    data = on_gpu.save(on_gpu.path("image.npy"), IMAGE)
    status, said = on_gpu.run("--benchmark", "--warmup", "2", "--runs", "20", "--input", data)
    assert status == 0 and "benchmark: 20 runs after 2 to warm up" in said
    times = dict(re.findall(r"(min|p\d+|max|mean) ([\d.]+)", said))
    ordered = [float(times[key]) for key in ("min", "p50", "p90", "p95", "p99", "max")]
    assert ordered == sorted(ordered) and ordered[0] > 0
    rate = float(re.search(r"throughput: ([\d.]+) samples/s, in batches of 2", said)[1])
    assert 2000 / rate == pytest.approx(float(times["mean"]), abs=0.001)
    assert on_gpu.run("--benchmark", "--runs", "0") == (
        1,
        "error: --runs needs a whole number from 1 to 9999999\n",
    )
