"""`check ENV` reads activation scripts as the shells run them. The shells are the judges."""

import json
import shlex
from pathlib import Path

import pytest

from support import installs
from support.interpreters import bare_venv, put_torch

NAMES = ["LD_LIBRARY_PATH", "PYTHONPATH", "CUDA_HOME", "CUDA_VISIBLE_DEVICES"]
POSIX_LINES = [
    "export LD_LIBRARY_PATH=/a:$LD_LIBRARY_PATH",
    "export LD_LIBRARY_PATH='/it'\\''s 库'\"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"",
    'A=~/x; LD_LIBRARY_PATH="$VIRTUAL_ENV/lib:$A"  # export CUDA_HOME=/no',
    "unset LD_LIBRARY_PATH; CUDA_HOME=/not/exported\nexport PYTHONPATH=${PYTHONPATH:-/b}",
    "if [ -d /absent ]; then export CUDA_HOME=/a\nelif test -d /usr; then\nexport CUDA_HOME=/b; fi",
    '[[ -n "$HOME" && ":$LD_LIBRARY_PATH:" != *":/a:"* ]] && export LD_LIBRARY_PATH+=:/a',
    'for d in "$VIRTUAL_ENV"/lib/*/site-*; do export PYTHONPATH="$d:$PYTHONPATH"; done',
    'case ":$LD_LIBRARY_PATH:" in\n*:/a:*) ;;\n*) export LD_LIBRARY_PATH=/a;;\nesac',
    "never() { export CUDA_HOME=/no; }\nadd() { export PYTHONPATH=$1; }\nadd /a",
    'export CUDA_HOME="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." >/dev/null && pwd)"',
    "cat >/dev/null <<EOF\nexport CUDA_HOME=/no\nEOF\nexport \\\n PYTHONPATH=${VIRTUAL_ENV%/*}",
    "(export CUDA_HOME=/no)\nexport CUDA_VISIBLE_DEVICES=0\nreturn\nexport PYTHONPATH=/no",
    'source "$VIRTUAL_ENV/more.sh"',
    "export CUDA_HOME=/saved/on/windows\r",
]


def append(path, lines):
    with Path(path).open("a") as script:
        script.write(f"\n{lines}\n")


def assert_as_the_shell(host, shell, script, prefix):
    done = host.run(shell, "-c", f"source {shlex.quote(script)}; /usr/bin/env")
    real = dict(line.partition("=")[::2] for line in done.stdout.decode().split("\n"))
    snapshot = host.check(prefix, "--shell", shell).snapshot
    ours = snapshot["system"]["variables"]
    assert {name: ours.get(name) for name in NAMES} == {name: real.get(name) for name in NAMES}
    assert snapshot["activation"] == {"counted": [script], "not_counted": [], "unclear": []}


@pytest.mark.parametrize("lines", POSIX_LINES)
def test_a_line_in_activate(host, lines):
    prefix = bare_venv(host, name="环境 one").prefix
    host.put(f"{prefix}/more.sh", "set -a\nCUDA_HOME=/more\n")
    append(f"{prefix}/bin/activate", lines)
    assert_as_the_shell(host, "bash", f"{prefix}/bin/activate", prefix)


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_following_the_advice_clears_the_finding(host, shell):
    host.driver()
    environment = bare_venv(host)
    installs.paddle(host, environment)
    files = installs.cudnn_files(host) | installs.cublas_files(host)
    host.env["CUDNN_PATH"] = installs.place(host, host.path("it's here", "lib"), files, True)
    report = host.check(environment.prefix, "--shell", shell)
    line = next(step["line"] for step in report.findings[0]["fix"] if "variable" in step)
    script = f"{environment.prefix}/bin/activate" + (".fish" if shell == "fish" else "")
    append(script, line)
    assert_as_the_shell(host, shell, script, environment.prefix)
    assert report.errors and not host.check(environment.prefix, "--shell", shell).errors


def test_a_script_counts_once_and_only_where_it_runs(host):
    environment = bare_venv(host)
    script = f"{environment.prefix}/bin/activate"
    assert host.check(environment.prefix).snapshot["activation"]["counted"] == []
    append(script, "export PYTHONPATH=/a:$PYTHONPATH")
    assert f"as activated by {script}" in host.text(environment.prefix, "--shell", "bash")
    assert f"without {script}" in host.text(environment.prefix, "--shell", "fish")
    assert "PYTHONPATH" not in host.check(environment.python).snapshot["system"]["variables"]
    done = host.run("bash", "-c", f". {script}; {host.binary} check {environment.prefix} --json")
    assert json.loads(done.stdout)["snapshot"]["system"]["variables"]["PYTHONPATH"] == "/a:"


@pytest.mark.parametrize(
    "line",
    [
        'export LD_LIBRARY_PATH=$(touch sprung; python -c "print(1)")/lib:$LD_LIBRARY_PATH',
        "if touch sprung; then export LD_LIBRARY_PATH=/a; fi",
        'eval "$(cudoctor use 11.8 --shell bash)"',
        "module load cudnn",
        "while true; do :; done",
    ],
)
def test_what_only_running_would_show_is_named_and_not_run(host, line):
    host.driver()
    environment = bare_venv(host)
    installs.paddle(host, environment)
    script = host.put(f"{environment.prefix}/bin/activate", f"# A comment.\n{line}\n")
    report = host.check(environment.prefix, "--shell", "bash")
    assert f"{script}, line 2" in report.evidence("activation-unclear")
    assert report.snapshot["gpus"] and not report.errors
    assert not Path(host.cwd, "sprung").exists()


def test_deep_runs_in_the_same_variables(host):
    environment = bare_venv(host)
    append(f"{environment.prefix}/bin/activate", f"export PYTHONPATH={put_torch(host, host.top)}")
    steps = host.check(environment.prefix, "--deep", "--shell", "bash").snapshot["deep"]
    assert ("import", "passed") in [(step["step"], step["outcome"]) for step in steps]


def test_condas_variables_come_before_its_scripts(machine):
    prefix = installs.python(machine, activate=False).prefix
    state = {"env_vars": {"CUDA_CACHE_PATH": "a", "CUDA_VISIBLE_DEVICES": "***unset***"}}
    machine.put(machine.join(prefix, "conda-meta/state"), json.dumps(state))
    scripts = machine.join(prefix, "etc/conda/activate.d")
    machine.put(machine.join(scripts, "a.sh"), 'export CUDA_X="$CUDA_CACHE_PATH $CONDA_PREFIX"')
    machine.put(machine.join(scripts, "a.bat"), '@set "CUDA_X=%CUDA_CACHE_PATH% %CONDA_PREFIX%"')
    variables = machine.check(prefix).snapshot["system"]["variables"]
    assert variables["CUDA_X"] == f"a {prefix}" and "CUDA_VISIBLE_DEVICES" not in variables


@pytest.mark.parametrize(
    ("shell", "script"),
    [("cmd", "activate.bat"), ("powershell", "Activate.ps1"), ("bash", "activate")],
)
def test_the_advice_in_a_windows_script(windows, shell, script):
    windows.driver()
    base = installs.python(windows, conda=False, activate=False)
    environment = installs.venv(windows, base, r"C:\project\.venv")
    installs.paddle(windows, environment)
    installs.toolkit(windows, "11.8")
    windows.env["CUDNN_PATH"] = installs.place(
        windows, r"C:\a b\bin", installs.cudnn_files(windows)
    )
    report = windows.check(".venv", "--shell", shell)
    line = next(s["line"] for s in report.steps("library-missing") if "variable" in s)
    windows.put(rf"{environment.prefix}\Scripts\{script}", line + "\n")
    assert report.errors and windows.check(".venv", "--shell", shell).findings == []
