"""`cudoctor plan`."""

import shlex
import subprocess

import pytest

from support import LINUX_BUILD, ROOT, installs, schema
from support.machines import GTX_1060, NVS_5400M


def run(line):
    return subprocess.run(
        [LINUX_BUILD / "cudoctor", *shlex.split(line)], capture_output=True, env={}, text=True
    )


class Plan:
    def __init__(self, status, answer):
        self.device = answer["device"]
        assert status == (0 if self.device else 1)
        self.answer = answer
        self.packages = [(p["name"], p["version"], p["cuda"]) for p in answer["packages"]]
        self.commands = [step["command"] for step in answer["steps"] if step["command"]]
        self.problems = [f for f in answer["findings"] if f["severity"] != "note"]
        steps = [*answer["steps"], *(step for f in self.problems for step in f["fix"])]
        self.advice = "\n".join(step["text"] for step in steps)


def plan(line):
    done = run(f"plan --json {line}")
    return Plan(done.returncode, schema.read(done))


def test_scenario_a_on_the_machine_itself(machine):
    machine.driver("576.57", "12.9")
    environment = installs.python(machine, "3.7.12")
    result = Plan(*machine.ask("plan", "paddle"))
    assert (result.device, result.packages) == ("gpu", [("paddlepaddle-gpu", "2.5.2", "11.8")])
    (command,) = result.commands
    assert command[:5] == [environment.python, "-m", "pip", "install", "paddlepaddle-gpu==2.5.2"]
    assert any(word.startswith("nvidia-cudnn-cu11==8.9") for word in command)
    assert "Python 3.7" in result.answer["rejected"][0]["reason"]


def test_scenario_b_gets_the_cpu_and_no_driver(machine):
    machine.driver("392.58", "9.1", [NVS_5400M])
    installs.paddle(machine, installs.python(machine, "3.7.6"))
    result = Plan(*machine.ask("plan", "paddlepaddle-gpu"))
    assert (result.device, result.packages[0][0]) == ("cpu", "paddlepaddle")
    assert [f["code"] for f in result.problems] == ["gpu-too-old"]
    assert "nvidia.com/drivers" not in result.advice and "Install NVIDIA" not in result.advice
    assert result.commands[0][3:] == ["uninstall", "-y", "paddlepaddle-gpu"]


def test_a_report_is_a_machine_too(linux):
    linux.driver("580.95", "13.0", [GTX_1060])
    installs.python(linux, "3.12.3")
    linux.cudoctor("report", "-o", "site.json")
    linux.driver()
    result = Plan(*linux.ask("plan", "torch", "--for", "site.json"))
    assert result.packages == [("torch", "2.14.1", "12.6")]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        # A driver of CUDA 13 on a card that CUDA 13 has dropped.
        ("torch --os windows --gpu gtx1060 --driver 581.29", ("torch", "2.14.1", "12.6")),
        ("'torch==2.7' --os linux --gpu 'RTX 5090' --driver 575", ("torch", "2.7.1", "12.8")),
        ("pytorch --os linux --gpu-cc sm_75 --driver 470.82", ("torch", "2.7.1", "11.8")),
        ("torch==2.6.0+cu118 --os windows --gpu 4090", ("torch", "2.6.0", "11.8")),
        ("tf --os windows --gpu 'RTX 3060'", ("tensorflow", "2.10.1", "11.2")),
        (
            "'ort<1.27' --os linux --gpu 'Tesla T4' --driver 470",
            ("onnxruntime-gpu", "1.18.1", "11.8"),
        ),
        ("tensorrt --os linux --gpu V100 --driver 535", ("tensorrt-cu12", "10.4.0", "12")),
        ("cupy-cuda11x --os linux --gpu A100", ("cupy-cuda11x", "13.6.0", "11.8")),
        ("torch --os linux --gpu T4 --glibc 2.17 --driver 550", ("torch", "2.6.0", "12.4")),
    ],
)
def test_picks(line, expected):
    result = plan(f"{line} --python-version 3.10")
    assert (result.device, result.packages, result.problems) == ("gpu", [expected], [])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("--gpu 4070S", "--gpu-cc 8.9"),
        ("--gpu '4070 Ti S'", "--gpu-cc 8.9"),
        ("--gpu GTX1660S", "--gpu-cc 7.5"),
        ("--gpu '4060 mobile'", "--gpu-cc 8.9"),
        ("--gpu RTX3060Laptop", "--gpu-cc 8.6"),
        ("--gpu 'GeForce® RTX™ 3060 12 GB'", "--gpu-cc sm_86"),
        ("--gpu 'RTX PRO 6000'", "--gpu-cc 120"),
        ("--gpu 'GT 1030'", "--gpu-cc 6.1"),
        ("--gpu 750ti", "--gpu-cc 5.0"),
        ("--gpu L40S", "--gpu-cc 8.9"),
        ("--gpu 'GRID T4-4Q'", "--gpu-cc 7.5"),
        ("--gpu 'NVIDIA H100 80GB HBM3 MIG 1g.10gb'", "--gpu-cc compute_90a"),
        ("--gpu T4 --driver 31.0.15.3623", "--gpu T4 --driver 536.23"),
        ("--gpu T4 --driver 31.0.15.1601", "--gpu T4 --driver 516.01"),
        ("--gpu T4 --driver 47212", "--gpu T4 --driver 472.12"),
        ("--gpu T4 --python-version 310", "--gpu T4 --python-version 3.10"),
        ("--gpu T4 --python-version py39", "--gpu T4 --python-version 3.9"),
    ],
)
def test_a_value_is_understood_as_people_type_it(typed, meant):
    def machine_in(flags):
        heading = run(f"plan torch --os windows {flags}").stdout.splitlines()[0]
        return heading[heading.index("compute capability") :]

    assert machine_in(typed) == machine_in(meant)


@pytest.mark.parametrize(
    ("wanted", "cuda"),
    [
        ("jax[cuda12]", "12"),
        ("jax jax[cuda12_local]", "12"),
        ("jax[cpu]", None),
        ("tensorflow-cpu", None),
        ("cupy cupy-cuda11x", "11.8"),
        ("torchvision==0.21.0+cu118", "11.8"),
    ],
)
def test_a_build_that_is_asked_for_is_the_one_planned(wanted, cuda):
    assert plan(f"{wanted} --os linux --gpu 3060 --python-version 3.12").packages[0][2] == cuda


def test_an_x_in_a_version_means_any():
    flags = "--os linux --gpu 3060 --python-version 3.12"
    assert plan(f"torch==2.5.x {flags}").packages[0][1] == "2.5.1"


def test_companions_come_from_torchs_index_and_only_windows_needs_one():
    wanted = "torchvision torchaudio==2.6.0 --gpu T4 --driver 551.61 --python-version 3.11"
    pins = ["torch==2.6.0+cu126", "torchvision==0.21.0", "torchaudio==2.6.0"]
    index = ["--index-url", "https://download.pytorch.org/whl/cu126"]
    assert plan(f"{wanted} --os windows").commands[0][4:] == pins + index
    assert plan(f"torch==2.6.0+cu124 {wanted} --os linux").commands[0][4:] == [
        "torch==2.6.0",
        *pins[1:],
    ]


def test_frameworks_in_one_environment_share_one_cudnn():
    result = plan("paddle 'torch>=2.4' --os linux --gpu 4090 --driver 550 --python-version 3.10")
    assert [package["cudnn"] for package in result.answer["packages"]] == ["9.5", "9.5"]
    assert any("nvidia-cudnn-cu12" in rejected["reason"] for rejected in result.answer["rejected"])


def test_an_old_gpu_gets_a_cudnn_that_still_has_it():
    (command,) = plan("jax --os linux --gpu 'GTX 1080 Ti' --python-version 3.12").commands
    assert "nvidia-cudnn-cu12==9.10.2.21" in command


@pytest.mark.parametrize(
    ("line", "device", "code", "change"),
    [
        (
            "tensorrt --os linux --gpu T4 --driver 440.33",
            None,
            "driver-too-old",
            "driver 450.80.02",
        ),
        ("jax --os windows --gpu 3060", "cpu", "platform-unsupported", "WSL2"),
        ("tensorflow --os windows --gpu 4060", "cpu", "platform-unsupported", "Python 3.10"),
        ("'torch<2.2' --os linux --gpu none", None, "wheel-incompatible", "Drop the constraint"),
        (
            "torch==2.6 torchvision==0.19 cupy --os linux --gpu T4",
            None,
            "companion-mismatch",
            "0.21.0",
        ),
        ("paddle --os linux --gpu T4 --no-avx", None, "cpu-lacks-avx", "virtual machine"),
        ("tensorrt --os linux", None, "driver-missing", "--gpu"),
        ("tensorrt --os linux --gpu 'GTX 770'", None, "gpu-too-old", "No other driver"),
    ],
)
def test_the_obstacle_and_the_smallest_change(line, device, code, change):
    result = plan(f"{line} --python-version 3.12")
    assert (result.device, [f["code"] for f in result.problems]) == (device, [code])
    assert change in result.advice and "cupy" not in result.problems[0]["subject"]


def test_an_unconfirmed_row_causes_no_error():
    result = plan("cutensor --os linux --gpu 'GTX 1060' --python-version 3.12")
    assert [(f["code"], f["severity"]) for f in result.problems] == [
        ("build-unconfirmed", "warning")
    ]


def test_the_sdk_needs_no_python():
    result = plan("paddle-sdk --os windows --gpu 3060 --driver 472.12")
    assert result.packages == [("paddle-inference", "3.2.1", "11.8")]
    assert [command[1] for command in result.commands] == ["install", "new", "fix"]
    assert result.answer["packages"][0]["index"].endswith("/paddle_inference.zip")
    assert "cuDNN 8.6" in result.advice and "Python" not in result.advice


def test_uv_and_requirements():
    line = "plan torch==2.6.0 --os windows --gpu T4 --driver 472.12 --python-version 3.11"
    assert "uv pip install --python python torch==2.6.0+cu118" in run(f"{line} --format uv").stdout
    lines = run(f"{line} --format requirements --lang zh").stdout.splitlines()
    assert [line for line in lines if not line.startswith("# ")] == [
        "torch==2.6.0+cu118",
        "--extra-index-url https://download.pytorch.org/whl/cu118",
    ]
    done = run("plan tensorrt --os linux --format requirements")
    assert (done.returncode, done.stdout) == (1, "") and "driver-missing" in done.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "one or more of paddle"),
        ("torhc", "did you mean torch?"),
        ("torch xformer", "did you mean xformers?"),
        ("torch cudnn", "cudoctor install"),
        ("torch python==3.11", "--python-version"),
        ("torch 2.6", "no valid constraint"),
        ("requirements.txt", "takes no files"),
        ("torch 'a @ https://example.com/a.whl'", "takes no files"),
        ("'paddleocr[a;b]'", "in brackets"),
        ("'torch>=two'", "no valid constraint"),
        ("torch --os mac", "windows, linux, wsl2"),
        ("torch --gpu 'Radeon 7900'", "--gpu-cc"),
        ("torch --gpu-cc 8", '--gpu-cc cannot be "8"'),
        ("torch --os linux --driver 12.4", '--driver cannot be "12.4"'),
        ("torch --os linux --driver 118", '--driver cannot be "118"'),
        ("torch --os windows --driver 31.0.101.4502", "--driver cannot be"),
        ("torch --os linux --python-version 3.1", '--python-version cannot be "3.1"'),
        ("torch --os linux --glibc 22.04", '--glibc cannot be "22.04"'),
        ("torch --gpu-cc 12.4", '--gpu-cc cannot be "12.4"'),
        ("torch --gpu 6000", "--gpu-cc"),
        ("torch --gpu none --gpu-cc 8.6", "contradict"),
        ("torch --gpu ''", "--gpu lacks its value"),
        ("torch --gpu --no-avx", "--gpu lacks its value"),
        ("torch==2.6.0rc1", "no valid constraint"),
        ("jax[tpu]", "in brackets"),
        ("cupy-cuda11x cupy-cuda12x", "another build"),
        ("torch --format yaml", "pip, uv, requirements"),
    ],
)
def test_bad_input_names_its_cause(line, cause):
    done = run(f"plan {line}")
    assert done.returncode == 2 and cause in done.stderr


def test_newer_data_needs_no_rebuild(tmp_path):
    line = f"plan torch --os linux --gpu none --python-version 3.12 --data {tmp_path}"
    assert "has none of the tables" in run(line).stderr
    releases = (ROOT / "data/releases.toml").read_text()
    row = '\ntorch = [\n{ version = "2.99.0", os = "linux", python = ["3.12", "3.12"] },'
    newer = releases.replace("\ntorch = [", row).replace('date = "20', 'date = "21')
    (tmp_path / "releases.toml").write_text(newer, encoding="utf-16")
    assert "torch==2.99.0+cpu" in run(line).stdout
    assert "(data 21" in run(f"--version --data {tmp_path}").stdout
    (tmp_path / "builds.toml").write_text("\n[[build]\n")
    assert "builds.toml is not valid TOML, at line 2" in run(line).stderr


LINUX = "--os linux --gpu 4090 --python-version 3.12"
WINDOWS = "--os windows --gpu 4090 --python-version 3.12"


def installs_of(line):
    return [command[4:] for command in plan(line).commands]


@pytest.mark.parametrize("flags", [LINUX, WINDOWS])
@pytest.mark.parametrize("application", ["paddleocr", "paddlex"])
def test_paddles_applications_get_paddle_3_and_what_keeps_it_working(application, flags):
    from_index, from_pypi = installs_of(f"{application} {flags}")
    assert from_index[0].startswith("paddlepaddle-gpu==3.") and "--index-url" in from_index
    assert from_pypi[0].startswith(f"{application}==3.")
    assert from_pypi[1:] == ["numpy<2.4", "setuptools"]


def test_paddleocr_avoids_the_paddle_that_fails_on_the_cpu():
    flags = "--os linux --gpu none --python-version 3.12"
    assert plan(f"paddle {flags}").packages[0][1] == "3.3.1"
    assert plan(f"paddleocr {flags}").packages[0][1] == "3.2.2"


def test_paddle_2_gets_paddleocr_2_and_never_3():
    (command,) = installs_of(f"paddle==2.6.2 paddleocr {WINDOWS} --driver 472.12")
    assert {"paddleocr==2.10.0", "numpy<2", "setuptools"} <= set(command)
    result = plan(f"paddle==2.6.2 'paddleocr>=3' {WINDOWS}")
    assert (result.device, result.problems[0]["code"]) == (None, "companion-mismatch")


def test_an_applications_extras_go_to_pip():
    assert "paddleocr[doc-parser]==3.7.0" in installs_of(f"paddleocr[doc-parser] {LINUX}")[-1]


def test_faster_whisper_gets_cublas_and_one_cuda_with_torch():
    (command,) = installs_of(f"faster-whisper {WINDOWS}")
    assert any(word.startswith("nvidia-cublas-cu12==") for word in command)
    cudas = {cuda for _, _, cuda in plan(f"torch faster-whisper {LINUX}").packages if cuda}
    assert {cuda.split(".")[0] for cuda in cudas} == {"12"}


def test_ultralytics_gets_torchvision_from_torchs_index():
    from_index, from_pypi = installs_of(f"ultralytics==8.3.100 {WINDOWS}")
    assert from_index[1].startswith("torchvision") and "--index-url" in from_index
    assert from_pypi == ["ultralytics==8.3.100"]


@pytest.mark.parametrize(
    ("driver", "torch", "vllm"),
    [("590", "torch==2.14.0", "vllm==0.36.0"), ("550", "torch==2.10.0", "vllm==0.19.1")],
)
def test_vllm_gets_its_own_torch_and_a_cuda_that_the_driver_runs(driver, torch, vllm):
    (command,) = installs_of(f"vllm {LINUX} --driver {driver}")
    assert command[:2] == [torch, vllm] and "--index-url" not in command


@pytest.mark.parametrize(
    ("line", "code", "change"),
    [
        (f"vllm {WINDOWS}", "platform-unsupported", "WSL2"),
        ("vllm --os linux --gpu none", "driver-missing", "--gpu"),
        ("flash-attn --os linux --gpu T4", "gpu-too-old", "No other driver"),
        (f"vllm torch==2.16 {LINUX}", "companion-mismatch", "Drop the constraint"),
        (f"'paddle<3' 'numpy>=2' {LINUX}", "package-conflict", "Drop the constraint"),
    ],
)
def test_an_application_that_cannot_fit_says_why(line, code, change):
    result = plan(line)
    assert (result.device, [f["code"] for f in result.problems]) == (None, [code])
    assert change in result.advice


@pytest.mark.parametrize(
    ("line", "pin"),
    [
        (f"torch==2.8 torchcodec {WINDOWS}", "torchcodec==0.7.0"),
        (f"torch==2.8 torchcodec {LINUX}", "torchcodec==0.7.0"),
        (f"torch==2.8.0+cu126 torchcodec {LINUX}", "torchcodec>=0.6,<0.8"),
        (f"torch==2.8 triton {LINUX}", "triton==3.4.0"),
        (f"torch==2.8 triton {WINDOWS}", "triton-windows==3.4.0.post21"),
        ("triton --os windows --gpu T4 --python-version 3.12", "triton-windows==3.2.0.post21"),
        (f"torch==2.8 xformers {WINDOWS}", "xformers==0.0.32.post2"),
        (f"xformers==0.0.27 {LINUX}", "xformers==0.0.27"),
        (f"torch==2.5 bitsandbytes {LINUX}", "bitsandbytes==0.50.2"),
        (f"torch==2.8 torchao {LINUX}", "torchao>=0.13,<=0.14.0"),
    ],
)
def test_an_add_on_gets_the_release_for_its_torch(line, pin):
    assert any(pin in command for command in installs_of(line))


def test_xformers_comes_from_pypi_only_for_the_cuda_that_it_has_there():
    assert plan(f"xformers {LINUX}").packages[0][2].startswith("12.")
    (command,) = installs_of(f"torch==2.10.0+cu130 xformers {WINDOWS}")
    assert command[1].startswith("xformers==") and command[-1].endswith("/cu130")


@pytest.mark.parametrize(
    ("torch", "wheel"),
    [
        ("torch==2.8", "2.8.3+cu12torch2.8cxx11abiTRUE"),
        ("torch==2.6.0+cu126", "2.8.3+cu12torch2.6cxx11abiTRUE"),
        ("torch==2.6.0+cu124", "2.7.4.post1+cu12torch2.6cxx11abiFALSE"),
    ],
)
def test_flash_attn_is_its_makers_wheel_for_that_torch(torch, wheel):
    (address,) = installs_of(f"{torch} flash-attn {LINUX}")[-1]
    assert address.endswith(f"/flash_attn-{wheel}-cp312-cp312-linux_x86_64.whl")


def test_flash_attn_is_compiled_only_where_no_torch_has_a_wheel():
    assert installs_of(f"flash-attn {LINUX}")[-1][0].endswith(".whl")
    for line in (f"torch==2.16 flash-attn {LINUX}", f"flash-attn {WINDOWS}"):
        commands = installs_of(line)
        assert commands[0][0].startswith("torch==") and "--no-build-isolation" in commands[-1]
    assert "--no-build-isolation" in run(f"plan flash-attn {WINDOWS} --format requirements").stdout


def test_an_add_on_that_pypi_lacks_never_goes_to_pip_by_name():
    assert "/nunchaku-1.2.1+cu13.0torch2.9-" in installs_of(f"torch==2.9 nunchaku {WINDOWS}")[-1][0]
    assert installs_of(f"torch==2.16 nunchaku {LINUX}")[-1][0].startswith("git+https://")
    page = installs_of(f"torch==2.7.1+cu128 torch_scatter {LINUX}")[-1][-1]
    assert page.endswith("/torch-2.7.0+cu128.html")


def test_other_names_go_to_pypi_and_not_to_torchs_index():
    result = plan(f"torch 'Transformers[torch]>=4.50' trl torchx {WINDOWS}")
    others = ["transformers[torch]>=4.50", "trl", "torchx"]
    assert result.answer["others"] == others and result.commands[-1][4:] == others


def test_other_names_alone_claim_nothing():
    result = plan(f"keras {LINUX}")
    assert (result.packages, result.commands[0][4:]) == ([], ["keras"])
    assert [finding["code"] for finding in result.answer["findings"]] == ["nothing-checked"]
    assert "This set" not in run(f"plan keras {LINUX}").stdout


def test_a_constraint_on_another_package_narrows_the_choice():
    assert int(plan(f"cupy 'numpy<2' {LINUX}").packages[0][1].split(".")[0]) < 14


@pytest.mark.parametrize(
    ("line", "pins"),
    [
        (f"jax==0.99.2 {LINUX}", ["jax[cuda13]==0.99.2"]),
        (f"'jax>=0.99' {LINUX}", ["jax[cuda13]>=0.99"]),
        (f"torch==2.99 {LINUX}", ["torch==2.99.*"]),
        (f"torch==2.99 {WINDOWS}", ["torch==2.99.0+cu132"]),
        (f"torch==2.99 triton {LINUX}", ["torch==2.99.*", "triton"]),
        (f"vllm==0.99.0 {LINUX}", ["torch", "vllm==0.99.0", "torchvision", "torchaudio"]),
    ],
)
def test_a_release_newer_than_the_tables_is_like_the_newest(line, pins):
    result = plan(line)
    assert result.device == "gpu" and result.commands[0][4 : 4 + len(pins)] == pins
    (note,) = result.answer["findings"]
    assert (note["code"], note["severity"]) == ("build-unconfirmed", "note")


@pytest.mark.parametrize("wanted", ["torch==26", "torch==2.5.7"])
def test_a_release_that_cannot_be_new_is_not_assumed(wanted):
    assert plan(f"{wanted} {LINUX}").device is None


def test_cupy_leaves_nvidias_wheels_to_a_framework_that_pins_them():
    assert "[ctk]" in installs_of(f"cupy {LINUX}")[0][0]
    (command,) = installs_of(f"torch cupy {LINUX}")
    assert command[1].startswith("cupy-cuda13x==") and command[2:] == ["nvidia-curand"]


def test_no_pin_replaces_a_wheel_that_torchs_own_index_has_installed():
    from_pypi = installs_of(f"torch==2.8.0+cu126 faster-whisper {LINUX}")[-1]
    assert [word for word in from_pypi if word.startswith("nvidia-")] == ["nvidia-cublas-cu12"]
