"""Runs commands in a Linux environment, in the sandbox."""

import shutil

from bench import sandbox
from bench.stacks.building import uv_program
from bench.stacks.stack import SCRATCH, project_of
from bench.stacks.variables import shared_variables
from support import LINUX_BUILD, downloads

STAND_INS = {
    "libcuda.so.1": "stand_in_driver.so",
    "libnvidia-ml.so.1": "stand_in_driver.so",
    "nvidia-smi": "stand_in_nvidia_smi",
}


def folder_with(name, files):
    folder = SCRATCH / name
    if not folder.exists():
        folder.mkdir(parents=True)
        for file, source in files.items():
            shutil.copy(source, folder / file)
    return folder


def stand_in_driver():
    files = {name: LINUX_BUILD / "tests" / source for name, source in STAND_INS.items()}
    return folder_with("stand-in driver", files)


def stub_driver():
    """NVIDIA's stub has every function of the driver, which the stand-in has not."""
    toolkit = downloads.conda("cuda-driver-dev_linux-64=13.0")
    stub = next(toolkit.glob("targets/*/lib/stubs/libcuda.so"))
    return folder_with("stub", {"libcuda.so.1": stub, "libcuda.so": stub})


class LinuxTerminal:
    def __init__(self, stack, prefix, online):
        self.stack, self.prefix, self.online = stack, prefix, online
        self.python = stack.python
        home = folder_with(f"{stack.name}.home", {})
        path = [prefix / "bin", "/usr/bin", "/bin"]
        path += [folder_with("uv", {"uv": uv_program()})] if stack.kind == "uv" else []
        path += [stand_in_driver()] if stack.gpu else []
        self.env = shared_variables(stack, prefix, online, str) | {
            "PATH": ":".join(map(str, path)),
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "CONDA_PREFIX" if stack.kind == "conda" else "VIRTUAL_ENV": str(prefix),
        }
        if stack.gpu:
            self.env["LD_LIBRARY_PATH"] = str(stand_in_driver())

    def run(self, command, env=None):
        place = {"cwd": project_of(self.prefix), "hidden": self.stack.hidden}
        return sandbox.run(command, env or self.env, online=self.online, **place)

    def cudoctor(self, *arguments):
        return self.run([LINUX_BUILD / "cudoctor", *arguments])

    def prove(self, code):
        """NVIDIA's runtime cannot start on the stand-in driver, so Python runs without it."""
        env = {name: value for name, value in self.env.items() if name != "LD_LIBRARY_PATH"}
        if self.stack.links_driver:
            env["LD_LIBRARY_PATH"] = str(stub_driver())
        return self.run(["python", "-X", "faulthandler", "-c", code], env)
