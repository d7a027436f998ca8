"""Builds an environment from hard links into one cache of uv's.

The ones that have pip are left as pip leaves them, but for two things. They have no bytecode,
which is slow to compile. Those for Windows have no scripts, which uv cannot write from Linux.
"""

import base64
import csv
import hashlib
import io
import os
import re
import shutil
import subprocess

from packaging.utils import canonicalize_name

from bench.stacks.stack import CopiedFrom, CutShort, Delete, Uninstall, UsersFile, project_of
from bench.stacks.windows_terminal import windows_path
from support import downloads

# What is not pinned is the newest release of this day, unless a step names another.
DAY = "2026-12-29"
# A source package that builds with torch would otherwise fetch a third copy of it.
BUILD_CONSTRAINTS = "torch==2.8.0\nsetuptools<80\n"


def uv_program():
    return downloads.site(downloads.UV, system="linux") / "bin/uv"


def uv(*arguments):
    constraints = downloads.STORE / "build-constraints.txt"
    constraints.write_text(BUILD_CONSTRAINTS)
    settings = {
        "UV_CACHE_DIR": str(downloads.STORE / "uv-cache"),
        "UV_LINK_MODE": "hardlink",
        "UV_EXCLUDE_NEWER": DAY,
        "UV_BUILD_CONSTRAINT": str(constraints),
        "UV_SYSTEM_CERTS": "1",
    }
    command = [uv_program(), "--quiet", "--no-config", *arguments]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert done.returncode == 0, (arguments, done.stderr)


def linux_python(version):
    return downloads.conda(f"python={version}", "pip") / "bin/python"


def base_of(stack):
    if not stack.windows:
        # Without a driver, the solver refuses the builds for CUDA.
        os.environ["CONDA_OVERRIDE_CUDA"] = "13.2"
        return downloads.conda(f"python={stack.python}", "pip", *stack.conda)
    packages = (f"python={stack.python}", "pip", "vc14_runtime", *stack.conda)
    original = downloads.conda(*packages, platform="win-64")

    def without_wmi(folder):
        """Under Wine 8 its query never returns."""
        downloads.clone(original, folder)
        (folder / "DLLs/_wmi.pyd").unlink(missing_ok=True)

    return downloads.once(f"{original.name}-for-wine", without_wmi)


def replace(path, content):
    """Writing into the file would change every environment that links to it."""
    path.unlink(missing_ok=True)
    path.write_bytes(content)


def record_row(site, path):
    content = path.read_bytes()
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return [str(path.relative_to(site)), f"sha256={digest}", len(content)]


def leave_as_pip_does(stack, arguments):
    """uv marks every package as requested, and pip only those that were named."""
    site = stack.site(stack.prefix)
    named = {canonicalize_name(re.match(r"[\w.-]*", word)[0]) for word in arguments}
    for installer in site.glob("*.dist-info/INSTALLER"):
        if installer.read_text().strip() != "uv":
            continue
        info = installer.parent
        requested = canonicalize_name(info.name.split("-")[0]) in named
        gone = [*info.glob("uv_*.json"), *([] if requested else [info / "REQUESTED"])]
        for path in gone:
            path.unlink(missing_ok=True)
        replace(installer, b"pip\n")
        stale = {str(path.relative_to(site)) for path in (*gone, installer)}
        rows = csv.reader((info / "RECORD").read_text().splitlines())
        rows = [row for row in rows if row and row[0] not in stale]
        rows = [row for row in rows if not (stack.windows and row[0].startswith("bin/"))]
        text = io.StringIO()
        csv.writer(text).writerows(sorted([*rows, record_row(site, installer)]))
        replace(info / "RECORD", text.getvalue().encode())


def destination(stack, python=None):
    if not stack.windows and not python:
        return ["--python", stack.prefix / "bin/python"]
    return ["--python", linux_python(python or stack.python), "--target", stack.site(stack.prefix)]


def install(stack, requirements, python=None):
    platform = ["--python-platform", "x86_64-pc-windows-msvc"] if stack.windows else []
    uv("pip", "install", *destination(stack, python), *platform, *requirements.split())
    if stack.kind != "uv":
        leave_as_pip_does(stack, requirements.split())
    if stack.windows or python:
        shutil.rmtree(stack.site(stack.prefix) / "bin", ignore_errors=True)
        (stack.site(stack.prefix) / ".lock").unlink(missing_ok=True)


def make_windows_venv(stack, base):
    """Writes what the module venv does, which saves starting Wine."""
    stack.site(stack.prefix).mkdir(parents=True)
    (stack.prefix / "Scripts").mkdir()
    shutil.copy(base / "Lib/venv/scripts/nt/python.exe", stack.prefix / "Scripts")
    version = next(base.glob("conda-meta/python-3*.json")).name.split("-")[1]
    (stack.prefix / "pyvenv.cfg").write_text(
        f"home = {windows_path(base)}\ninclude-system-site-packages = false\nversion = {version}\n"
    )


def make_empty(stack):
    base = base_of(stack)
    if stack.kind == "conda":
        downloads.clone(base, stack.prefix)
    elif stack.kind == "uv":
        uv("venv", "--python", base / "bin/python", stack.prefix)
    else:
        if stack.windows:
            make_windows_venv(stack, base)
        else:
            venv = [base / "bin/python", "-m", "venv", "--without-pip", stack.prefix]
            subprocess.run(venv, check=True)
        bundled = stack.site(base).parent.glob("ensurepip/_bundled/*.whl")
        install(stack, " ".join("==".join(wheel.name.split("-")[:2]) for wheel in bundled))


def matches(stack, pattern):
    found = list(stack.site(stack.prefix).glob(pattern))
    assert found, (stack.name, pattern)
    return found


def take(stack, step):
    match step:
        case str():
            install(stack, step)
        case CopiedFrom(python, requirements):
            install(stack, requirements, python)
        case Uninstall(package):
            uv("pip", "uninstall", *destination(stack), package)
        case Delete(pattern):
            for path in matches(stack, pattern):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        case CutShort(pattern):
            for path in matches(stack, pattern):
                replace(path, path.read_bytes()[: path.stat().st_size // 2])
        case UsersFile(name, text):
            (project_of(stack.prefix) / name).write_text(text)


def build(stack):
    for folder in (stack.prefix, project_of(stack.prefix)):
        shutil.rmtree(folder, ignore_errors=True)
    project_of(stack.prefix).mkdir(parents=True)
    make_empty(stack)
    for step in stack.steps:
        take(stack, step)
