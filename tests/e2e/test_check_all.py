"""`check --all` and `report --all`: each manager's environments, and the walk."""

import json
import time

import pytest

from support import LINUX_BUILD, installs, places, schema
from support.places import broken, find_all, standalone, user_folder
from support.report import check_saved
from support.transcript import SNAPSHOTS

LOCAL, ROAMING = "AppData/Local", "AppData/Roaming"
VENVS = {
    "poetry": (".cache/pypoetry/virtualenvs/a-x-py3.11", f"{LOCAL}/pypoetry/Cache/virtualenvs/a"),
    "virtualenvwrapper": (".local/share/virtualenvs/a", ".virtualenvs/a"),
    "pdm": (".local/share/pdm/venvs/a", f"{LOCAL}/pdm/pdm/venvs/a"),
    "hatch": (".local/share/hatch/env/virtual/a/x/a", f"{LOCAL}/hatch/env/virtual/a/x/a"),
    "uv": (".local/share/uv/tools/a", f"{ROAMING}/uv/tools/a"),
}


def test_each_manager_is_found_in_its_own_place(machine):
    machine.driver()
    expected = {broken(machine, user_folder(machine, *VENVS[k])).prefix: k for k in VENVS}
    pyenv = user_folder(machine, ".pyenv/versions/3.11.9", ".pyenv/pyenv-win/versions/3.11.9")
    expected[standalone(machine, pyenv).prefix] = "pyenv"
    pixi = broken(machine, user_folder(machine, ".pixi/envs/tool"), conda=True)
    machine.put(machine.join(pixi.prefix, "conda-meta/pixi"))
    expected[pixi.prefix] = "pixi"
    found = find_all(machine)
    assert {path: one["kind"] for path, one in found.items()} == expected
    for one in found.values():
        assert one["verdict"] == "broken" and one["frameworks"] == ["Paddle 2.5.2"]
        assert one["findings"] == machine.check(one["target"]).findings


def far_away(machine, name):
    """Only a manager's record leads here."""
    return machine.path("far", "a", "b", "c", "d", name)


def test_conda_is_found_by_its_roots_its_list_and_its_settings(machine):
    root = user_folder(machine, "miniconda3")
    prefixes = [root, f"{root}/envs/one", far_away(machine, "listed"), far_away(machine, "环境/x")]
    prefixes = [broken(machine, machine.join(prefix), conda=True).prefix for prefix in prefixes]
    machine.put(user_folder(machine, ".conda/environments.txt"), f"{prefixes[2]}\r\n/gone\r\n")
    settings = f"# 设置\nchannels: [a]\nenvs_dirs:\n  - '{far_away(machine, '环境')}'\n"
    machine.put(user_folder(machine, ".condarc"), settings)
    names = ["base", "one", "listed", "x"]
    found = find_all(machine)
    assert {path: one["name"] for path, one in found.items()} == dict(
        zip(prefixes, names, strict=True)
    )
    for name, prefix in zip(names, prefixes, strict=True):
        assert places.chosen(machine, name) == (prefix, "conda-name")


def test_kernels_and_applications_are_found_by_their_records(machine):
    kernel, desktop = (
        broken(machine, far_away(machine, "k")),
        broken(machine, far_away(machine, "c/.venv")),
    )
    matrix = broken(machine, far_away(machine, "Data/Packages/Forge/venv"))
    records = {
        (".local/share/jupyter/kernels/k/kernel.json", "jupyter/kernels/k/kernel.json"): {
            "argv": [kernel.python]
        },
        (".config/ComfyUI/config.json", "ComfyUI/config.json"): {
            "basePath": far_away(machine, "c")
        },
        (".config/StabilityMatrix/library.json", "StabilityMatrix/library.json"): {
            "LibraryPath": far_away(machine, "Data")
        },
    }
    for (linux, windows), record in records.items():
        machine.put(user_folder(machine, linux, f"{ROAMING}/{windows}"), json.dumps(record))
    machine.put(far_away(machine, "Data/settings.json"), '{"InstalledPackages": []}')
    assert {path: one["kind"] for path, one in find_all(machine).items()} == {
        kernel.prefix: "venv",
        desktop.prefix: "comfyui",
        matrix.prefix: "stability-matrix",
    }


def test_the_registry_and_the_install_manager(windows):
    registered = standalone(windows, far_away(windows, "astral"))
    windows.registry(
        r"HKCU\Software\Python\Astral\CPython3.11.9\InstallPath",
        "ExecutablePath",
        registered.python,
    )
    managed = standalone(windows, user_folder(windows, f"{LOCAL}/Python/pythoncore-3.11-64"))
    launcher = windows.put(
        user_folder(windows, f"{LOCAL}/Python/bin/python.exe"), windows.python_program
    )
    windows.put(launcher + ".__target__", managed.python)
    windows.add_command_folder(windows.paths.dirname(launcher))
    assert set(find_all(windows)) == {registered.prefix, managed.prefix}


def test_folders_limit_the_search_and_a_cycle_of_links_ends(linux):
    inside, _ = broken(linux, "/data/a/b/c/d/any name"), broken(linux, "/opt/other")
    linux.link("/data", "/data/a/again")
    broken(linux, "/data/node_modules/x")
    assert list(find_all(linux, "/data")) == [inside.prefix]
    assert linux.ask("check", "--all", "/nowhere")[0] == 2


def test_the_table_has_a_verdict_and_a_command_for_each(linux):
    linux.driver()
    places.working(linux, "/opt/video")
    broken(linux, "/opt/my app/.venv")
    installs.venv(linux, places.base_python(linux), "/opt/tools")
    lines = linux.text("--all").splitlines()
    assert lines[0] == "Environments: 3. With an error: 1."
    assert [line.split("  ")[0] for line in lines[3:6]] == ["error", "ok", "no framework"]
    assert lines[-1] == "    cudoctor fix '/opt/my app/.venv'"


def test_finding_nothing_is_no_all_clear(linux):
    assert "nothing was checked" in linux.text("--all")


def test_a_dead_share_is_named_and_costs_seconds(linux, kill_mount):
    environment = broken(linux, "/home/user/work/.venv")
    linux.folder("/home/user/share")
    linux.put("/home/user/.conda/environments.txt", "/home/user/share/env\n")
    kill_mount(linux.host("/home/user/share"))
    start = time.monotonic()
    _, document = linux.ask("check", "--all")
    assert time.monotonic() - start < 14
    assert [one["path"] for one in document["environments"]] == [environment.prefix]
    assert "/home/user/share" in document["silent_folders"]


def test_a_huge_folder_hides_no_environment_beside_its_data(linux):
    environment = broken(linux, "/data/set/venv")
    for number in range(3000):
        linux.host(f"/data/set/{number}").mkdir()
        linux.host(f"/data/set/{number}.jpg").touch()
    _, document = linux.ask("check", "--all")
    assert [one["path"] for one in document["environments"]] == [environment.prefix]
    assert document["unfinished_folders"] == ["/data/set"]


def test_a_report_holds_every_environment_without_private_names(machine):
    machine.driver()
    places.working(machine, user_folder(machine, "video"))
    broken(machine, user_folder(machine, "wangxiaoming/.venv"))
    for name in ["all.json", "all.html", "all.md"] * 2:
        done = machine.cudoctor("report", "--all", "-o", name)
        text = machine.host(machine.join(machine.cwd, name)).read_text()
        assert done.returncode == 1 and "wangxiaoming" not in text and "library-missing" in text
    saved = machine.host(machine.join(machine.cwd, "all.json")).read_bytes()
    schema.validator("report")(json.loads(saved))
    verdicts = [one["verdict"] for one in schema.read(check_saved(saved, "--json"))["environments"]]
    assert verdicts == ["broken", "healthy"]
    machine.put(machine.join(machine.cwd, "other.json"), saved)
    status, table = machine.ask("check", "all.json", "other.json")
    assert status == 1 and len({row["name"] for row in table["machines"]}) == 4


@pytest.mark.skipif("sanitize" in LINUX_BUILD.name, reason="ASan needs more")
def test_the_table_of_many_reports_keeps_little_of_each(host):
    report = host.put(host.path("one.json"), SNAPSHOTS / "real-windows-paddle-2.6.2.json")
    for number in range(200):
        host.link(report, host.path("many", f"{number}.json"))

    def peak_kilobytes(pattern):
        done = host.run(
            "/usr/bin/time", "-f", "%M", host.binary, "check", host.path("many", pattern)
        )
        assert done.returncode == 1
        return int(done.stderr.split()[-1])

    assert peak_kilobytes("*.json") - peak_kilobytes("19*.json") < 200 * 20


def test_a_report_of_all_says_if_it_found_none(linux):
    done = linux.cudoctor("report", "--all", "/project", "-o", "all.json")
    assert b"No environment was found there" in done.stderr


def test_the_table_of_reports_keeps_a_broken_environment_without_a_framework(linux):
    linux.driver()
    places.working(linux, "/opt/video")
    bare = installs.python(linux, prefix="/opt/bare", activate=False)
    linux.put(f"{bare.site}/a.pth", "/x".encode("utf-16"))
    for name in ("a.json", "b.json"):
        linux.cudoctor("report", "--all", "-o", name, "--no-redact")
    status, document = linux.ask("check", "a.json", "b.json")
    assert status == 1 and "a:bare" in [one["name"] for one in document["machines"]]
