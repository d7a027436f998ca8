"""`check` for a machine that options or reports describe, and the gates of a build."""

import pytest

from support import installs, places
from support.machines import GTX_1060, RTX_3060, RTX_5090
from support.report import Report

MACHINES = [
    (RTX_3060, "576.57", "12.9"),
    (RTX_5090, "580.97", "13.0"),
    (GTX_1060, "560.94", "12.6"),
    (RTX_3060, "472.12", "11.4"),
    ("NVIDIA GeForce GTX 680=3.0", "472.12", "11.4"),
]


def check(machine, *arguments):
    return Report(machine.cudoctor("check", "--json", *arguments))


def faults(findings):
    return [(f["severity"], f["code"], f["subject"]) for f in findings]


def describe(gpu, driver):
    return "--gpu", gpu.split("=")[0], "--driver", driver


def save_reports(machine, **drivers):
    for name, (gpu, version, level) in drivers.items():
        machine.driver(version, level, [gpu])
        machine.cudoctor("report", "-o", f"{name}.json")
    return [f"{name}.json" for name in drivers]


@pytest.mark.parametrize("install", [installs.paddle, installs.torch])
def test_a_described_machine_gets_the_answer_of_the_real_one(machine, install):
    install(machine, installs.python(machine))
    assumed = [check(machine, *describe(gpu, version)) for gpu, version, _ in MACHINES]
    for (gpu, version, level), report in zip(MACHINES, assumed, strict=True):
        machine.driver(version, level, [gpu])
        assert faults(report.findings) == faults(machine.check().findings), gpu
    assert len({str(faults(report.findings)) for report in assumed}) >= 3


def test_without_a_gpu_here_a_missing_library_is_an_error_there(machine):
    environment = installs.python(machine)
    installs.paddle(machine, environment)
    libraries = machine.join(environment.site, "paddle", "libs")
    installs.place(machine, libraries, installs.cudnn_files(machine), True)
    assert machine.check().errors == []
    errors = check(machine, "--gpu", "T4").errors
    assert any(code == "library-missing" and "cublas" in name for code, name in errors)
    assert not any("nvcuda" in name or "libcuda." in name for _, name in errors)
    assert "cudoctor fix" not in machine.text("--gpu", "T4").split("\n\n")[0]


def test_what_the_options_leave_out_is_this_machines(machine):
    installs.torch(machine, installs.python(machine))
    machine.driver("560.94", "12.6", [GTX_1060])
    assert check(machine, "--driver", "580").errors == []
    assert check(machine, "--driver", "470").roots[0][0] == "driver-too-old"
    assert check(machine, "--driver", "590").roots[0][0] == "gpu-too-old"


def test_a_driver_that_is_older_than_the_gpu(linux):
    installs.torch(linux, installs.python(linux))
    assert ("driver-too-old", "535") in check(linux, "--gpu", "5090", "--driver", "535").errors


def test_this_machines_broken_driver_does_not_travel(linux):
    installs.torch(linux, installs.python(linux))
    linux.adapter(0x10DE, 0x2504)
    assert linux.check().errors[0][0] == "driver-missing"
    assert check(linux, "--gpu", "RTX 3060", "--driver", "580").findings == []


def test_files_for_another_system(linux):
    installs.torch(linux, installs.python(linux))
    assert check(linux, "--os", "windows").errors == [("platform-unsupported", "windows")]


def test_on_the_machines_of_reports(machine):
    reports = save_reports(machine, fine=MACHINES[0], new=MACHINES[1], old=MACHINES[3])
    installs.torch(machine, installs.python(machine))
    status, document = machine.ask("check", "--on", *reports)
    codes = {m["name"]: [f["code"] for f in m["findings"]] for m in document["machines"]}
    assert (status, codes) == (1, {"fine": [], "new": ["gpu-too-new"], "old": ["driver-too-old"]})
    assert "On old:" in machine.text("--on", *reports)
    assert machine.ask("check", "--on", "fine.json", "absent.json")[0] == 2


def test_which_environments_survive(linux):
    reports = save_reports(linux, node=MACHINES[3])
    places.working(linux, "/opt/paddle")
    installs.torch(linux, installs.python(linux, prefix="/opt/torch", activate=False))
    found = places.find_all(linux, "--gpu", "RTX 3060", "--driver", "472.12")
    verdicts = {path: one["verdict"] for path, one in found.items()}
    assert verdicts == {"/opt/paddle": "healthy", "/opt/torch": "broken"}
    _, document = linux.ask("check", "--all", "--on", *reports)
    counts = {one["name"]: len(one["findings"]) for one in document["machines"]}
    assert counts == {"node:paddle": 0, "node:torch": 1}


def test_reports_are_opened_though_no_environment_has_a_framework(linux):
    installs.python(linux)
    status, document = linux.ask("check", "--all", "--on", "absent.json")
    assert status == 2 and "absent.json" in document["machines"][0]["error"]


def test_a_gap_in_the_search_is_named_beside_the_table(linux):
    reports = save_reports(linux, node=MACHINES[0])
    places.working(linux, "/data/set/venv")
    for number in range(3000):
        linux.host(f"/data/set/{number}").mkdir()
    assert b"/data/set" in linux.cudoctor("check", "--all", "--on", *reports).stderr


def test_a_required_package_with_nothing_to_run_on(machine):
    machine.driver()
    installs.package(machine, installs.python(machine), "transformers", "4.57.0")
    status, document = machine.ask("check", "--require", "transformers")
    assert status == 1 and ("error", "nothing-checked") in [
        fault[:2] for fault in faults(document["findings"])
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--gpu T4 --on a.json", "not with both"),
        ("--gpu T4 --deep", "--deep"),
        ("--python-version 3.12", "list of pins"),
        ("--driver 12.4", "12.4"),
        ("--ignore libary-missing", "libary-missing"),
    ],
)
def test_bad_usage(linux, options, cause):
    status, document = linux.ask("check", *options.split())
    assert status == 2 and cause in document["error"]


def test_strict_fails_on_a_warning(machine):
    machine.driver()
    installs.torch(machine, installs.python(machine), cuda=None)
    assert machine.ask("check")[0] == 0
    assert machine.ask("check", "--strict")[0] == 1
    assert machine.ask("check", "--strict", "--ignore", "cpu-only-build")[0] == 0
    assert machine.ask("check", "--strict", "--ignore", "cpu-only-build:paddlepaddle")[0] == 1


def test_ignoring_one_subject_keeps_the_others(linux):
    linux.driver()
    installs.paddle(linux, installs.python(linux))
    first, *others = linux.check().errors
    done = linux.cudoctor("check", "--json", "--ignore", ":".join(first))
    assert others and Report(done).errors == others and first[1].encode() in done.stderr


def test_require(machine):
    environment = installs.python(machine)
    installs.torch(machine, environment)
    installs.paddle(machine, environment, cuda=None)
    installs.package(machine, environment, "paddleocr", "2.7.3", {"paddleocr/__init__.py": ""})
    installs.package(machine, environment, "timm", "1.0", {"timm/__init__.py": ""}, ["torch"])

    def errors(name, *options):
        return [code for code, _ in check(machine, "--require", name, *options).errors]

    assert errors("torch") == errors("timm") == ["driver-missing"]
    assert errors("torch", "--gpu", "T4") == errors("timm", "--gpu", "T4") == []
    assert (
        errors("paddle", "--gpu", "T4") == errors("PaddleOCR", "--gpu", "T4") == ["cpu-only-build"]
    )
    assert errors("vllm", "--gpu", "T4") == ["dependency-mismatch"]
    machine.driver()
    assert errors("torch") == []
    machine.env["CUDA_VISIBLE_DEVICES"] = "-1"
    assert errors("torch") == ["gpu-not-visible"]


@pytest.mark.parametrize(("cuda", "errors"), [(None, [("cpu-only-build", "torch")]), ("12.4", [])])
def test_require_a_package_that_names_no_framework(machine, cuda, errors):
    environment = installs.python(machine)
    installs.torch(machine, environment, cuda=cuda)
    installs.package(machine, environment, "demo", "1.0", {"demo/__init__.py": ""})
    assert check(machine, "--require", "demo", "--gpu", "T4").errors == errors
