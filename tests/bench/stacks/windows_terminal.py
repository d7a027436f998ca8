"""Runs commands in a Windows environment, under a private Wine in the sandbox."""

import re
import shutil
import subprocess
import time

from bench import sandbox
from bench.sandbox import Outcome
from bench.stacks.stack import SCRATCH, project_of
from bench.stacks.variables import shared_variables
from support import WINDOWS_BUILD
from support.real_windows import bcryptprimitives
from support.wine import Wine

FOR_WINE = {
    # Wine's own C and C++ runtimes lack functions, and it takes them unless it is told not to.
    "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe=d;"
    "ucrtbase,vcruntime140,vcruntime140_1,msvcp140,msvcp140_1,msvcp140_2,vcomp140=n,b",
    # Intel's OpenMP cannot read the processor's topology there.
    "KMP_AFFINITY": "disabled",
}
_started = {}


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def wine(online):
    """Wine's server opens the sockets, so a run with the network needs a server of its own."""
    if online not in _started:
        prefix = SCRATCH / ("wine-online" if online else "wine")
        prefix.mkdir(parents=True)
        _started[online] = sandbox.call(Wine, prefix, online=online)
        shutil.copy(bcryptprimitives(), prefix / "drive_c/windows/system32")
        (prefix / "drive_c/tools").mkdir()
        shutil.copy(WINDOWS_BUILD / "cudoctor.exe", prefix / "drive_c/tools")
        terminal = WINDOWS_BUILD / "tests/stand_in_terminal.exe"
        shutil.copy(terminal, prefix / "drive_c/tools/cmd.exe")
    return _started[online]


def stop_wine():
    while _started:
        online, server = _started.popitem()
        sandbox.call(server.stop, online=online)


def _run(server, command, env, cwd):
    start = time.perf_counter()
    try:
        done = server.run(*command, env=env, cwd=cwd, timeout=sandbox.TIMEOUT)
    except subprocess.TimeoutExpired:
        return Outcome(sandbox.TIMED_OUT, "timed out", sandbox.TIMEOUT)
    output = (done.stdout + done.stderr).decode(errors="replace").replace("\r\n", "\n")
    return Outcome(done.returncode, output, time.perf_counter() - start)


class WindowsTerminal:
    """The machine has no GPU, because PyPI's torch for Windows is built for the CPU."""

    def __init__(self, stack, prefix, online):
        self.stack, self.prefix, self.online = stack, prefix, online
        conda = stack.kind == "conda"
        folders = [prefix, prefix / "Library/bin"] if conda else [prefix / "Scripts"]
        self.interpreter = windows_path(folders[0] / "python.exe")
        path = [*map(windows_path, folders), r"C:\windows\system32", r"C:\windows"]
        self.env = FOR_WINE | shared_variables(stack, prefix, online, windows_path)
        self.env["STAND_IN_PATH"] = ";".join(path)
        self.env["CONDA_PREFIX" if conda else "VIRTUAL_ENV"] = windows_path(prefix)

    def run(self, command, env=None):
        command = [r"C:\tools\cmd.exe", "--", *command]
        arguments = (wine(self.online), command, env or self.env, project_of(self.prefix))
        return sandbox.call(_run, *arguments, online=self.online)

    def cudoctor(self, *arguments):
        return self.run([r"C:\tools\cudoctor.exe", *arguments])

    def check_on_stand_in(self, variables):
        """The driver lies in System32 only for this run."""
        system = wine(self.online).prefix / "drive_c/windows/system32"
        libraries = [system / "nvcuda.dll", system / "nvml.dll"]
        for library in libraries:
            shutil.copy(WINDOWS_BUILD / "tests/stand_in_driver.dll", library)
        outcome = self.run([r"C:\tools\cudoctor.exe", "--json"], self.env | variables)
        for library in libraries:
            library.unlink()
        return outcome

    def prove(self, code):
        command = [self.interpreter, "-c", code]
        if not self.stack.must_export:
            return self.run(command)
        outcome = self.run(command, self.env | {"WINEDEBUG": "-all,warn+module"})
        libraries = "|".join(map(re.escape, self.stack.must_export))
        lacking = re.findall(rf"No implementation for (?:{libraries}).*\n", outcome.output)
        output = re.sub(r"\w+:warn:module:.*\n", "", outcome.output) + "".join(lacking)
        return Outcome(outcome.status or int(bool(lacking)), output, outcome.seconds)
