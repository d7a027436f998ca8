"""`diff` names what changed, and puts the cause of each new finding first."""

import json

import pytest

from support import installs
from support.machines import RTX_5090


def since_yesterday(machine, change, *options):
    machine.cudoctor("report", "-o", "good.json", *options)
    change()
    status, document = machine.ask("diff", "good.json")
    return status, document["changes"], [f["code"] for f in document["findings"]]


@pytest.mark.parametrize("options", [[], ["--no-redact"]])
def test_nothing_changed(machine, options):
    installs.healthy_paddle(machine, prefix=machine.path("secret project", "env"))
    assert since_yesterday(machine, lambda: None, *options) == (0, [], [])
    assert b"Nothing" in machine.cudoctor("diff", "good.json").stdout


@pytest.mark.parametrize("options", [[], ["--no-redact"]])
@pytest.mark.parametrize("user", ["alice", "王小明"])
def test_a_report_that_does_not_say_whether_it_is_redacted(machine, options, user):
    """Those of cudoctor 0.1 do not."""
    users = "Users" if machine.windows else "home"
    installs.healthy_paddle(machine, prefix=machine.path(users, user, "secret project", "env"))
    machine.library_path.append(machine.path(users, user, "secret cuda tools"))
    saved = machine.host(machine.join(machine.cwd, "good.json"))

    def forget():
        report = json.loads(saved.read_bytes())
        del report["redacted"]
        saved.write_text(json.dumps(report))

    assert since_yesterday(machine, forget, *options) == (0, [], [])
    machine.cudoctor("report", "good.json", "-o", "good.json", "--no-redact")
    assert "redacted" not in json.loads(saved.read_bytes())


def test_a_copy_of_a_redacted_report_is_redacted(machine):
    installs.healthy_paddle(machine, prefix=machine.path("secret project", "env"))
    machine.library_path.append(machine.path("secret tools"))

    def copy():
        machine.cudoctor("report", "good.json", "-o", "good.json", "--no-redact")

    assert since_yesterday(machine, copy) == (0, [], [])


@pytest.mark.parametrize("folder", ["USER", "用户", "DIR1"])
def test_a_real_folder_may_have_the_name_of_a_hidden_one(machine, folder):
    installs.healthy_paddle(machine, prefix=machine.path(folder, "secret project", "env"))
    machine.library_path.append(machine.path("secret tools"))
    assert since_yesterday(machine, lambda: None, "--no-redact") == (0, [], [])
    machine.put(machine.path("checked.json"), machine.cudoctor("check", "--json").stdout)
    assert machine.ask("diff", machine.path("checked.json"))[1]["changes"] == []


def test_a_new_driver_and_an_unrelated_package(machine):
    environment = installs.python(machine)
    installs.torch(machine, environment)
    machine.driver()

    def change():
        installs.package(machine, environment, "attrs", "25.1")
        machine.driver("472.12", "11.4")

    status, (cause, other), codes = since_yesterday(machine, change)
    assert (status, codes) == (1, ["driver-too-old"])
    assert (cause["subject"], cause["before"], cause["after"]) == ("driver", "576.57", "472.12")
    assert cause["causes"] and not other["causes"]
    assert (other["subject"], other["before"], other["after"]) == ("attrs", None, "25.1")


def test_a_folder_on_the_search_path_brings_another_library(machine):
    installs.healthy_paddle(machine)

    def change():
        machine.driver("580.97", "13.0")
        old = machine.path("opt", "cudnn")
        installs.place(machine, old, installs.cudnn_files(machine, "8.2.1"), True)
        machine.library_path.insert(0, old)

    _, changes, codes = since_yesterday(machine, change)
    assert codes == ["library-version-mismatch"]
    assert [c["subject"] for c in changes if c["causes"]] == [machine.library_path_name]
    assert changes[0]["causes"] and any(
        c["kind"] == "library" and "8.2.1" in str(c["after"]) for c in changes
    )


def test_it_works_on_mine(linux):
    for name, gpus in {"mine": (), "theirs": ("580.97", "13.0", [RTX_5090])}.items():
        linux.driver(*gpus)
        environment = installs.python(linux, prefix=f"/home/{name}/env", activate=False)
        installs.torch(linux, environment)
        linux.cudoctor("report", environment.prefix, "-o", f"{name}.json")
    status, document = linux.ask("diff", "mine.json", "theirs.json")
    assert (status, [c["subject"] for c in document["changes"]]) == (1, ["gpu", "driver"])
    status, document = linux.ask("diff", "theirs.json", "mine.json")
    assert status == 0 and [f["code"] for f in document["resolved"]] == ["gpu-too-new"]


@pytest.mark.parametrize("words", [[], ["absent.json"], ["bad.json"], ["a", "b", "c"]])
def test_bad_usage(linux, words):
    linux.put("/project/bad.json", "{")
    status, document = linux.ask("diff", *words)
    assert status == 2 and document["error"]
