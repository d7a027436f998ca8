"""Each package, installed away from the checkout."""

import json
import os
import pty
import re
import select
import shutil
import subprocess
import sys
import time

import pytest

from support import LINUX_BUILD, OPTIMISED, ROOT, WINDOWS_BUILD, installs
from support.packages import one


def unpack(packaged, machine, folder):
    shutil.unpack_archive(one(packaged, "*.zip" if machine.windows else "*.tar.gz"), folder)
    return one(folder, "*")


def test_the_archive_holds_a_working_binary_and_its_notices(machine, packaged, page, tmp_path):
    top = unpack(packaged, machine, tmp_path / "unpacked")
    machine.put(machine.binary, top / machine.paths.basename(machine.binary))
    tested = (WINDOWS_BUILD if machine.windows else LINUX_BUILD) / machine.paths.basename(
        machine.binary
    )
    assert (top / tested.name).read_bytes() == tested.read_bytes() or not OPTIMISED
    machine.driver()
    installs.paddle(machine, installs.python(machine, "3.7.12"))
    report = machine.check()
    assert report.snapshot["driver"]["version"] == "576.57"
    assert "cudnn" in report.advice("library-missing")
    assert "with an error: 1" in page.first_screen(machine)
    # An exception has to find its way through the other unwinder.
    assert "not empty" in machine.ask("new", machine.top, "--sdk=a", "--model=b")[1]["error"]
    notices = (top / "THIRD-PARTY-NOTICES.txt").read_text()
    for words in (
        "Victor Zverovich",
        "Niels Lohmann",
        "Intel Corporation",
        "Runtime Library Exception",
    ):
        assert words.lower() in notices.lower()
    assert ("MinGW-w64" if machine.windows else "OpenSSL") in notices
    assert (top / "share/cudoctor/cudoctorConfig.cmake").exists()


def test_the_linux_binary_asks_nothing_of_a_later_glibc(linux, packaged, tmp_path):
    binary = unpack(packaged, linux, tmp_path / "unpacked") / "cudoctor"
    tables = subprocess.check_output(
        ["readelf", "-W", "--dyn-syms", "--relocs", "-d", binary], text=True
    )
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", tables))) <= 17
    assert "stdc++" not in tables and not re.search(r"COPY.*environ", tables)


def test_the_sums_are_right_and_the_wheels_intact(packaged):
    subprocess.run(["sha256sum", "--check", "SHA256SUMS"], cwd=packaged, check=True)
    command = [LINUX_BUILD / "cudoctor", "inspect", "--json", *packaged.glob("*.whl")]
    files = json.loads(subprocess.run(command, capture_output=True).stdout)["files"]
    assert [(file["kind"], file["integrity"]) for file in files] == [("wheel", "intact")] * 2


def as_the_release_build():
    """With the options of that build, ccache has every object already."""
    cache = (ROOT / "build/release/CMakeCache.txt").read_text()
    names = "CMAKE_(?:PREFIX_PATH|CXX_COMPILER|CXX_FLAGS_RELEASE)|CUDOCTOR_(?:STATIC|WERROR)"
    values = re.findall(rf"(?m)^({names}):\w+=(.*)", cache)
    return ["build-dir=build/wheel", *(f"cmake.define.{name}={value}" for name, value in values)]


@pytest.mark.parametrize("source", ["*manylinux*.whl", None])
def test_pip_puts_it_on_the_path_and_takes_it_off(host, venv_template, packaged, page, source):
    environment = host.venv(venv_template)
    pip = [environment.python, "-m", "pip"]
    settings = [f"--config-settings={setting}" for setting in as_the_release_build()]
    wanted = ["--no-index", one(packaged, source)] if source else [*settings, ROOT]
    subprocess.run([*pip, "install", *wanted], check=True)
    done = host.run("sh", "-c", "cudoctor check --json")
    assert json.loads(done.stdout)["snapshot"]["python"]["prefix"] == environment.prefix
    host.binary = f"{environment.prefix}/bin/cudoctor"
    assert "without a deep-learning framework" in page.first_screen(host)
    subprocess.run([*pip, "uninstall", "-y", "cudoctor"], check=True)
    assert host.run("sh", "-c", "cudoctor").returncode == 127


def test_pip_takes_the_windows_wheel_for_python_3_6(windows, packaged, page, tmp_path):
    options = ["--platform=win_amd64", "--python-version=3.6", "--only-binary=:all:", "--no-index"]
    command = [sys.executable, "-m", "pip", "install", *options, "-f", packaged, "cudoctor"]
    subprocess.run([*command, "--target", tmp_path], check=True)
    windows.put(windows.binary, tmp_path / "bin/cudoctor.exe")
    windows.driver()
    assert windows.check().snapshot["driver"]["version"] == "576.57"
    assert "576.57" in page.first_screen(windows)


def test_the_windows_program_has_a_manifest_and_a_version(windows):
    listing = subprocess.check_output(["7z", "l", WINDOWS_BUILD / "cudoctor.exe"], text=True)
    version = windows.cudoctor("--version").stdout.decode().split()[1]
    assert f"ProductVersion: {version}" in listing and "MANIFEST" in listing
    assert b'level="asInvoker"' in (WINDOWS_BUILD / "cudoctor.exe").read_bytes()


def test_cmake_installs_it(tmp_path):
    subprocess.run(["cmake", "--install", LINUX_BUILD, "--prefix", tmp_path], check=True)
    done = subprocess.run([tmp_path / "bin/cudoctor", "--json"], env={}, capture_output=True)
    assert json.loads(done.stdout)["schema"] == 1


@pytest.mark.parametrize(("parent", "waits"), [("explorer.exe", True), ("taskeng.exe", False)])
def test_without_a_browser_a_double_click_keeps_the_window_open(windows, parent, waits):
    windows.open_terminal(parent)
    windows.env |= {"STAND_IN_LEAVE_CONSOLE": "1", "BROWSER": r"C:\no-browser.exe"}
    reader, terminal = pty.openpty()
    process = windows.wine.start(
        windows.terminal, "--", windows.binary, env=windows.env, terminal=terminal
    )
    shown = b""
    while process.poll() is None and b"Enter" not in shown:
        shown += os.read(reader, 65536) if select.select([reader], [], [], 0.1)[0] else b""
    time.sleep(1 if waits else 0)
    assert (process.poll() is None) == waits
    # Wine does not always pass keys on once the console's maker has left it, so Enter is not tried.
    os.close(reader)
    os.close(terminal)
    process.kill()
    process.wait()
