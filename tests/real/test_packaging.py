"""The packages on the oldest systems that they promise, and an install from git."""

import json
import os
import shutil
import subprocess

from support import LINUX_BUILD, ROOT, downloads, installs, real_windows
from support.packages import one
from support.shells import COMPLETED


def test_the_tarball_on_glibc_2_17(linux, packaged, tmp_path):
    shutil.unpack_archive(one(packaged, "*.tar.gz"), tmp_path / "unpacked")
    old = downloads.conda("sysroot_linux-64=2.17") / "x86_64-conda-linux-gnu/sysroot/lib64"
    shutil.rmtree(linux.host(linux.system_libraries))
    for name in ("ld-linux-x86-64.so.2", "libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0"):
        linux.put(f"/lib64/{name}", old / name)
    linux.put(linux.binary, one(tmp_path / "unpacked", "*/cudoctor"))
    installs.paddle(linux, installs.python(linux, "3.7.12"))
    report = linux.check()
    assert report.snapshot["system"]["glibc"] == "2.17" and report.finding("library-missing")
    assert report.snapshot["driver"]["probes"]["cuda"]["outcome"] == "absent"
    wheel = linux.put("/w/" + one(packaged, "*win*.whl").name, one(packaged, "*win*.whl"))
    assert linux.ask("inspect", wheel)[1]["files"][0]["integrity"] == "intact"
    assert "not empty" in linux.ask("new", "/", "--sdk=a", "--model=b")[1]["error"]


def test_the_wheel_in_python_3_6_on_linux(packaged, tmp_path):
    downloads.clone(downloads.conda("python=3.6", "pip"), tmp_path)
    pip = [tmp_path / "bin/python", "-m", "pip", "install", "--no-index", "-f", packaged]
    subprocess.run([*pip, "cudoctor"], check=True)
    done = subprocess.run(
        ["cudoctor", "--json"], env={"PATH": f"{tmp_path}/bin"}, capture_output=True
    )
    assert json.loads(done.stdout)["snapshot"]["python"]["version"].startswith("3.6.")


def test_the_wheel_in_python_3_6_on_windows(windows, packaged):
    environment = real_windows.conda_python(windows, "3.6")
    wheel = windows.put(
        rf"C:\project\{one(packaged, '*win*.whl').name}", one(packaged, "*win*.whl")
    )
    assert (
        windows.run(environment.python, "-m", "pip", "install", "--no-index", wheel).returncode == 0
    )
    windows.binary = rf"{environment.prefix}\Scripts\cudoctor.exe"
    assert windows.check().snapshot["python"]["version"].startswith("3.6.")


def test_pip_builds_it_from_git(host, venv_template, page):
    environment = host.venv(venv_template)
    subprocess.run([environment.python, "-m", "pip", "install", f"git+file://{ROOT}"], check=True)
    assert json.loads(host.run("sh", "-c", "cudoctor --json").stdout)["schema"] == 1
    host.binary = f"{environment.prefix}/bin/cudoctor"
    assert "without a deep-learning framework" in page.first_screen(host)


def test_powershell_completes(tmp_path):
    (tmp_path / "wheelhouse.zip").touch()
    script = "cudoctor completions powershell | Out-String | Invoke-Expression\n"
    for typed in COMPLETED:
        script += f"$l = 'cudoctor {typed}'\n"
        script += "'' + (TabExpansion2 $l $l.Length).CompletionMatches.ListItemText\n"
    prefix = downloads.conda("powershell=7.5.4")
    environment = {"PATH": f"{LINUX_BUILD}:{prefix}/bin:{os.defpath}", "HOME": tmp_path}
    environment |= {
        "DOTNET_ROOT": f"{prefix}/lib/dotnet",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    }
    said = subprocess.check_output(["pwsh", "-c", script], env=environment, cwd=tmp_path, text=True)
    assert said.splitlines() == [
        line.split()[-1] * (line != typed) for typed, line in COMPLETED.items()
    ]
