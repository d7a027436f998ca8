"""`check` on lists of packages that are not installed yet."""

import subprocess

import pytest

from support import LINUX_BUILD, ROOT
from support.machines import RTX_5090
from support.report import Report

FIXTURES = ROOT / "tests/fixtures/pins"
TORCH_INDEX = "https://download.pytorch.org/whl"
LINUX = "--os linux --gpu 3060 --driver 580 --python-version 3.12"
WINDOWS = LINUX.replace("linux", "windows")


def ask(machine, content, options=LINUX, name="requirements.txt"):
    machine.put(machine.join(machine.cwd, name), content)
    return machine.cudoctor("check", name, "--json", *options.split())


def check(*arguments, **options):
    return Report(ask(*arguments, **options))


def builds(report):
    return {pin["name"]: (pin["version"], pin["variant"]) for pin in report.document["pins"]}


def test_pypi_has_only_the_cpu_build_of_torch_for_windows(machine):
    report = check(machine, "torch==2.8.0\n", WINDOWS)
    assert builds(report) == {"torch": ("2.8.0", "cpu")}
    assert report.warnings == [("cpu-only-build", "torch")]
    assert "requirements.txt:1" in report.evidence("cpu-only-build")
    lines = report.steps("cpu-only-build")[0]["text"].split(": ", 1)[1].split("  |  ")
    assert check(machine, "\n".join(lines), WINDOWS).roots == []
    assert builds(check(machine, "torch==2.8.0\n")) == {"torch": ("2.8.0", "cu128")}


@pytest.mark.parametrize(
    ("text", "options", "version", "variant"),
    [
        (f"-i {TORCH_INDEX}/cu126\ntorch==2.8.0", WINDOWS, "2.8.0+cu126", "cu126"),
        (f"torch==2.8.0\n--extra-index-url={TORCH_INDEX}/cu126", WINDOWS, "2.8.0+cu126", "cu126"),
        # PyPI has a higher release than this index, and pip takes the highest.
        (f"--extra-index-url {TORCH_INDEX}/cu121\ntorch<2.9", WINDOWS, "2.8.0", "cpu"),
        (f"--index-url {TORCH_INDEX}/cu121\ntorch<2.9", WINDOWS, "2.5.1+cu121", "cu121"),
        ("-i https://mirror.example/pypi/simple\ntorch==2.6.0", LINUX, "2.6.0", "cu124"),
        ("torchvision==0.21.0", LINUX, "2.6.0", "cu124"),
        ("torch==2.6.0; os_name == 'nt'\ntorch==2.8.0; os_name != 'nt'", LINUX, "2.8.0", "cu128"),
    ],
)
def test_the_build_that_pip_takes(linux, text, options, version, variant):
    assert builds(check(linux, text, options))["torch"] == (version, variant)


@pytest.mark.parametrize(
    ("text", "options", "root"),
    [
        ("torch==2.6.0", "--gpu 5090", "gpu-too-new"),
        ("torch==2.8.0", "--gpu 1060", "gpu-too-old"),
        ("torch==2.8.0", "--gpu T4 --driver 470", "driver-too-old"),
        ("torch==2.0.1", "--gpu T4 --python-version 3.13", "wheel-incompatible"),
        ("torch==2.8.0\ntorchvision==0.21.0", LINUX, "companion-mismatch"),
        ("torch==2.8.0\nnumpy<2\nnumpy>=2", LINUX, "dependency-mismatch"),
        ("paddlepaddle==2.6.2\npaddleocr==3.2.0", LINUX, "dependency-mismatch"),
    ],
)
def test_errors(linux, text, options, root):
    assert check(linux, text, options).errors[0][0] == root


def test_tensorflow_on_windows_is_for_the_cpu(linux):
    report = check(linux, "tensorflow<2.19", WINDOWS)
    assert builds(report) == {"tensorflow": ("2.18.1", "cpu")}
    assert report.warnings == [("platform-unsupported", "tensorflow")]


def test_this_machine_is_the_default(machine):
    machine.driver("580.97", "13.0", [RTX_5090])
    text = f"--index-url {TORCH_INDEX}/cu124\ntorch==2.6.0"
    assert check(machine, text, "").errors[0][0] == "gpu-too-new"
    machine.cudoctor("report", "-o", "node.json")
    machine.driver()
    assert check(machine, text, "").errors == []
    _, document = machine.ask("check", "requirements.txt", "--on", "node.json")
    assert document["machines"][0]["findings"][0]["code"] == "gpu-too-new"


def test_it_says_what_it_could_not_judge(linux):
    report = check(linux, (FIXTURES / "requirements.txt").read_text())
    assert "numpy" in report.document["unjudged"] and report.errors == []
    assert "example.org/tools.git" in report.evidence("nothing-checked")
    for text in ("requests", "-i https://wheels.example/x\ntorch", "torch==2.99.0"):
        assert "nothing-checked" in dict(check(linux, text).warnings), text


def test_an_index_on_a_packages_line_is_ignored_as_by_pip(linux):
    report = check(linux, f"torch==2.8.0 --index-url {TORCH_INDEX}/cu126", WINDOWS)
    assert {code for code, _ in report.warnings} == {"download-failed", "cpu-only-build"}


def test_other_files_and_constraints(machine):
    machine.put(
        machine.join(machine.cwd, "需求 1", "base.txt"), "torch\n-c limits.txt\n-r base.txt"
    )
    machine.put(machine.join(machine.cwd, "需求 1", "limits.txt"), "torch==2.6.0\njax==0.4.30")
    assert builds(check(machine, '-r "需求 1/base.txt"')) == {"torch": ("2.6.0", "cu124")}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_however_it_was_saved(machine, encoding):
    text = "# 训练用的依赖，请不要随意修改版本\r\nTorch == 2.6.0  # 固定\r\n"
    assert builds(check(machine, text.encode(encoding))) == {"torch": ("2.6.0", "cu124")}


def test_pip_freeze_on_standard_input():
    command = [LINUX_BUILD / "cudoctor", "check", "-", "--json", "--gpu", "5090"]
    done = subprocess.run(command, input=b"torch==2.6.0\n", env={}, capture_output=True)
    assert Report(done).errors[0][0] == "gpu-too-new"


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("requirements.txt", "numpy\n\ntorch=2.6.0\n", "requirements.txt:3"),
        ("requirements.txt", "numpy \\\n  >=1\n--no-such-option\n", "requirements.txt:3"),
        ("requirements.txt", "numpy\n-r absent.txt\n", "requirements.txt:2"),
        ("requirements.txt", "numpy; python_version >\n", "requirements.txt:1"),
        ("requirements.txt", "".join(f"a{n}\n" for n in range(5001)), "5000"),
        ("pyproject.toml", "[project]\ndependencies = [\n'a',\n'b b']", "pyproject.toml:4"),
        ("pyproject.toml", "[project]\nname = \n", "pyproject.toml:2"),
        ("pyproject.toml", "[project]\n[[#a\n", "pyproject.toml:2"),
        ("pyproject.toml", "[project]\ncafé = 1\n", "pyproject.toml:2"),
        ("pyproject.toml", "[project]\nname = 'a'。\n", "pyproject.toml:2"),
        ("pyproject.toml", "[project]\n" + "a." * 200_000 + "a = 1", "pyproject.toml:2"),
        ("pyproject.toml", "\n[" + '\'a\' . "\\"".' * 100_000 + "a]", "pyproject.toml:2"),
        ("environment.yml", "dependencies:\n- pip:\n  - a\n  - b=1\n", "environment.yml:4"),
        ("environment.yml", "dependencies:\n  - a\n - b\n", "environment.yml:3"),
        ("uv.lock", "version = 2", "version 1"),
    ],
    ids=range(15),
)
def test_a_bad_line_is_named(linux, name, text, place):
    done = ask(linux, text, name=name)
    assert done.returncode == 2 and place.encode() in done.stdout


def test_no_password_is_printed(linux):
    for text in (
        "-i https://me:hunter2@wheels.example/cu126\ntorch",
        "a b https://me:hunter2@x.example",
    ):
        assert b"hunter2" not in ask(linux, text).stdout


def test_pyproject_with_uvs_sources(linux):
    text = (FIXTURES / "pyproject.toml").read_text()
    report = check(linux, text, WINDOWS, "pyproject.toml")
    assert builds(report)["torch"] == ("2.8.0+cu128", "cu128")
    assert "[tool.uv.sources]" in report.advice("companion-mismatch")
    assert check(linux, text, "", "pyproject.toml").snapshot["python"]["version"] is None
    assert builds(check(linux, text, LINUX, "pyproject.toml"))["torch"] == ("2.8.0", "cu128")


def test_pyproject_of_poetry(linux):
    text = '[tool.poetry.dependencies]\npython = "^3.10"\ntorch = "~2.5"\n'
    assert builds(check(linux, text, name="pyproject.toml")) == {"torch": ("2.5.1", "cu124")}


def test_uv_lock(linux):
    report = check(linux, (FIXTURES / "uv.lock").read_text(), "--gpu 5090", "uv.lock")
    assert builds(report) == {"torch": ("2.6.0+cu124", "cu124")}
    assert report.errors[0][0] == "gpu-too-new"


def test_environment_yml(linux):
    report = check(linux, (FIXTURES / "environment.yml").read_text(), "--gpu T4", "environment.yml")
    assert builds(report) == {"paddlepaddle-gpu": ("2.6.2", "cu118")}
    assert report.snapshot["python"]["version"] == "3.10"
    text = "dependencies:\n- pytorch=2.1.0\n- pytorch-cuda=12.1\n"
    report = check(linux, text, "--gpu T4 --driver 470", "environment.yml")
    assert report.errors[0][0] == "driver-too-old"


def test_gates_hold_for_a_list(linux):
    assert ask(linux, "torch==2.8.0", f"{LINUX} --strict --require torch").returncode == 0
    assert ask(linux, "torch==2.8.0", f"{WINDOWS} --require torch").returncode == 1
