"""Runs Windows programs."""

import os
import pty
import select
import shutil
import subprocess
import termios
import time

MEMORY_KEY = r"HKLM\SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management"


class Wine:
    """A private prefix with a server that stays up, which makes each start ten times faster."""

    def __init__(self, prefix):
        self.prefix = prefix
        self.env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(prefix),
            "WINEPREFIX": str(prefix),
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe=d",
            "LC_ALL": "C.UTF-8",
        }
        # Debian's Wine has no preloader. About one start in 2,000 dies because the randomised heap
        # lands on Windows' shared user data. Some containers forbid turning that off.
        fixed = ["setarch", "--addr-no-randomize"]
        allowed = subprocess.run([*fixed, "true"], capture_output=True).returncode == 0
        self._launcher = [*fixed, "wine"] if allowed else ["wine"]
        self._quietly("wineserver", "-p")
        self._quietly(*self._launcher, "wineboot", "-i")
        self._quietly(*self._launcher, "winecfg", "-v", "win10")
        # Wine reports a tiny page file; Windows manages its own.
        self._quietly(*self._launcher, "reg", "delete", MEMORY_KEY, "/v", "PagingFiles", "/f")
        users = (prefix / "drive_c/users").iterdir()
        self.user = next(user.name for user in users if user.name != "Public")

    def _quietly(self, *command):
        # Wine's services would inherit a pipe, and hold it open.
        nowhere = subprocess.DEVNULL
        subprocess.run(
            command, env=self.env, stdin=nowhere, stdout=nowhere, stderr=nowhere, check=True
        )

    def run(self, *command, env=None, cwd=None, timeout=120, input=None):
        return subprocess.run(
            [*self._launcher, *map(str, command)],
            env=self.env | (env or {}),
            cwd=cwd,
            input=input,
            stdin=subprocess.DEVNULL if input is None else None,
            capture_output=True,
            timeout=timeout,
        )

    def start(self, *command, env, cwd=None, terminal=subprocess.DEVNULL, **piped):
        """The process is the Windows program itself."""
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal) | piped
        return subprocess.Popen([*self._launcher, *command], env=self.env | env, cwd=cwd, **streams)

    def run_on_terminal(self, *command, env=None, cwd=None, answer="", timeout=60):
        """What a terminal shows. Wine gives the program a real console for it."""
        reader, terminal = pty.openpty()
        termios.tcsetwinsize(terminal, (24, 80))
        process = self.start(*command, env=env or {}, cwd=cwd, terminal=terminal)
        shown, deadline = b"", time.monotonic() + timeout
        try:
            while (ready := select.select([reader], [], [], 2)[0]) or process.poll() is None:
                assert time.monotonic() < deadline, shown.decode(errors="replace")
                shown += os.read(reader, 65536) if ready else b""
                if answer and not ready and b"[y/N]" in shown:
                    os.write(reader, f"{answer}\r".encode())
                    answer = ""
        finally:
            process.kill()
            process.wait()
            os.close(reader)
            os.close(terminal)
        return shown.decode()

    def stop(self):
        self._quietly("wineserver", "-k")
        self._quietly("wineserver", "-w")
        shutil.rmtree(self.prefix)
