"""Which environment a folder, a script, a name or no target at all leads to."""

import json

import pytest

from support import indexes, installs, places
from support.places import broken, chosen, standalone, user_folder
from support.repairs import change, give_a_state_folder


def test_the_current_folder_comes_before_the_path(machine):
    on_path = installs.python(machine)
    assert chosen(machine) == (on_path.prefix, "on-path")
    own = broken(machine, machine.join(machine.cwd, ".venv"))
    assert chosen(machine) == (own.prefix, "current-folder")
    machine.cwd = machine.join(machine.cwd, "src", "deep")
    machine.folder(machine.cwd)
    assert chosen(machine) == (own.prefix, "current-folder")
    assert "because it is the environment of the current folder" in machine.text()


def test_an_activated_environment_comes_first_unless_it_is_condas_base(machine):
    active = installs.python(machine)
    own = broken(machine, machine.join(machine.cwd, ".venv"))
    machine.env["CONDA_PREFIX"] = active.prefix
    assert chosen(machine) == (active.prefix, "activated")
    machine.folder(machine.join(active.prefix, "condabin"))
    assert chosen(machine) == (own.prefix, "current-folder")


def test_a_python_without_a_framework_leads_to_those_that_have_one(machine):
    base = installs.python(machine, prefix=user_folder(machine, "miniconda3"))
    other = broken(machine, machine.join(base.prefix, "envs", "video"), conda=True)
    steps = machine.check().unchecked["fix"]
    assert [step["command"] for step in steps] == [["cudoctor", "check", other.prefix]]
    assert machine.text().startswith("There is no verdict")


def test_a_broken_venv_in_the_project_is_an_error(machine):
    installs.healthy_paddle(machine)
    broken(machine, machine.join(machine.cwd, ".venv"))
    base = places.base_python(machine)
    machine.remove(base.python)
    for target in ([], ["."], [".venv"]):
        assert machine.check(*target).errors[0][0] == "python-broken"


def test_the_home_folder_is_no_project(machine):
    on_path = installs.python(machine)
    broken(machine, user_folder(machine, "some-venv"))
    machine.cwd = user_folder(machine, ".")
    assert chosen(machine) == (on_path.prefix, "on-path")


def test_comfyui_portable_from_its_top_its_own_folder_and_its_scripts(windows):
    top = r"C:\AI 绘画\ComfyUI_windows_portable"
    embedded = standalone(windows, rf"{top}\python_embeded")
    windows.put(rf"{embedded.prefix}\python311._pth", "../ComfyUI\nimport site\n")
    windows.put(rf"{top}\ComfyUI\comfy\x.py")
    main = windows.put(rf"{top}\ComfyUI\main.py")
    launcher = windows.put(
        rf"{top}\run_nvidia_gpu.bat", ".\\python_embeded\\python.exe -s ComfyUI\\main.py\r\npause"
    )
    for target in (top, rf"{top}\ComfyUI", main, launcher):
        assert chosen(windows, target)[0] == embedded.prefix
    assert places.find_all(windows)[embedded.prefix]["kind"] == "comfyui"


def test_the_launcher_of_a_pack_is_followed(windows):
    python = standalone(windows, r"C:\sd-webui-aki\python")
    launcher = windows.put(r"C:\sd-webui-aki\A绘世启动器.exe", windows.python_program)
    assert chosen(windows, launcher) == (python.prefix, "script")
    assert places.find_all(windows)[python.prefix]["kind"] == "pack"


def test_webui_takes_the_venv_of_its_settings(machine):
    top = machine.path("webui")
    usual, moved = (broken(machine, machine.join(top, name)) for name in ("venv", "venv new"))
    machine.put(machine.join(top, "webui.sh"))
    name, line = (
        ("webui-user.bat", "set VENV_DIR={}")
        if machine.windows
        else ("webui-user.sh", 'venv_dir="{}"')
    )
    for value, environment in [("", usual), ("venv new", moved)]:
        machine.put(machine.join(top, name), line.format(value))
        assert chosen(machine, top)[0] == environment.prefix


LAUNCHERS = {
    "run.sh": [
        '#!/bin/sh\n# /other/bin/python\nD=$(dirname "$0")\n"$D/rt/bin/python" app.py',
        "source ./rt/bin/activate && python app.py",
        "conda activate rt\npython app.py",
        'export PATH="$PWD/rt/bin:$PATH"\npython app.py',
    ],
    "run.bat": [
        'rem C:\\other\\python.exe\r\n"%~dp0rt\\python.exe" app.py',
        "set PY=%~dp0rt\\python.exe\r\n%PY% app.py",
        "call conda activate rt\r\npython app.py",
        "set PATH=%~dp0rt;%PATH%\r\npython app.py",
    ],
}


@pytest.mark.parametrize("index", range(4))
def test_a_launcher_is_read_and_never_run(machine, index):
    broken(machine, machine.join(machine.cwd, ".venv"))
    wanted = broken(machine, machine.join(machine.cwd, "rt"), conda=True)
    machine.put(user_folder(machine, ".conda/environments.txt"), wanted.prefix)
    name = "run.bat" if machine.windows else "run.sh"
    machine.put(machine.join(machine.cwd, name), LAUNCHERS[name][index])
    assert chosen(machine, name) == (wanted.prefix, "script")


def test_the_libraries_that_a_launcher_puts_on_its_search_path_count(machine):
    machine.driver()
    broken(machine, machine.join(machine.cwd, "rt"), conda=True)
    files = installs.cudnn_files(machine) | installs.cublas_files(machine)
    installs.place(machine, machine.join(machine.cwd, "cuda"), files, True)
    name, setting, start = (
        ("run.bat", "set PATH=%~dp0cuda;%PATH%", r"rt\python.exe app.py")
        if machine.windows
        else ("run.sh", 'export LD_LIBRARY_PATH="$PWD/cuda:$LD_LIBRARY_PATH"', "rt/bin/python a.py")
    )
    machine.put(machine.join(machine.cwd, name), f"{start}\n{setting}\n")
    assert machine.check(name).errors
    machine.put(machine.join(machine.cwd, name), f"{setting}\n{start}\n")
    assert machine.check(name).errors == []


def test_a_packs_launcher_counts_for_its_folder_too(machine):
    machine.driver()
    top = machine.path("opt", "voice")
    python = standalone(machine, machine.join(top, "runtime"))
    files = installs.cudnn_files(machine) | installs.cublas_files(machine)
    installs.place(machine, machine.join(top, "cuda"), files, True)
    assert machine.check(top).errors
    name, script = (
        ("go.bat", "set PATH=%~dp0cuda;%PATH%\r\nruntime\\python.exe app.py")
        if machine.windows
        else ("go.sh", 'export LD_LIBRARY_PATH="$PWD/cuda"\nruntime/bin/python app.py')
    )
    machine.put(machine.join(top, name), script)
    assert machine.check(top).errors == [] and machine.check(python.python).errors
    assert places.find_all(machine, top)[python.prefix]["verdict"] != "broken"


def test_a_launcher_keeps_the_search_path_of_the_activation(linux):
    linux.driver()
    broken(linux, "/project/rt")
    files = installs.cudnn_files(linux) | installs.cublas_files(linux)
    installs.place(linux, "/project/libraries", files, True)
    linux.put("/project/rt/bin/activate", "export LD_LIBRARY_PATH=/project/libraries\n")
    setting = 'export LD_LIBRARY_PATH="/project:$LD_LIBRARY_PATH"'
    linux.put("/project/run.sh", f". rt/bin/activate\n{setting}\npython app.py\n")
    assert linux.check("run.sh").errors == []


def test_a_launcher_that_names_no_python_is_refused(machine):
    installs.healthy_paddle(machine)
    machine.put(machine.join(machine.cwd, "run.bat"), "start something")
    status, document = machine.ask("check", "run.bat")
    assert status == 2 and "only launches" in document["error"]


def test_a_kernel_brings_its_variables(linux):
    linux.driver()
    environment = broken(linux, "/envs/notebooks")
    installs.place(linux, "/cuda", installs.cudnn_files(linux) | installs.cublas_files(linux), True)
    record = {"argv": [environment.python, "-m", "ipykernel_launcher"], "display_name": "My GPU"}
    file = linux.put("/home/user/.local/share/jupyter/kernels/gpu/kernel.json", json.dumps(record))
    linux.put("/project/a.ipynb", json.dumps({"metadata": {"kernelspec": {"name": "gpu"}}}))
    for target in ("gpu", "My GPU", "a.ipynb"):
        assert chosen(linux, target) == (environment.prefix, "kernel")
    assert linux.check("gpu").errors
    libraries = linux.paths.dirname(str(next(linux.host("/cuda").rglob("libcudnn.so"))))
    record["env"] = {"LD_LIBRARY_PATH": libraries.removeprefix(str(linux.root))}
    linux.put(file, json.dumps(record))
    assert linux.check("gpu").errors == []


def test_several_environments_under_a_folder_are_listed_and_not_guessed(machine):
    first = broken(machine, machine.path("work", "a", ".venv"))
    assert chosen(machine, machine.path("work")) == (first.prefix, "project")
    second = broken(machine, machine.path("work", "b", ".venv"))
    status, document = machine.ask("check", machine.path("work"))
    assert status == 2 and first.prefix in document["error"] and second.prefix in document["error"]


def test_the_text_leads_with_one_command_that_works(machine):
    give_a_state_folder(machine)
    machine.driver()
    broken(machine, machine.join(machine.cwd, ".venv"))
    installs.toolkit(machine, "11.8")
    folder = machine.join(machine.cwd, "cudnn", "bin" if machine.windows else "lib")
    installs.place(machine, folder, installs.cudnn_files(machine), True)
    lines = machine.text().splitlines()
    assert "has an error" in lines[0] and lines[2].split() == ["cudoctor", "fix", machine.cwd]
    change(machine, *lines[2].split()[1:])
    assert machine.text().startswith("No problems found.")


@pytest.mark.parametrize("typed, version", [("y\ny\n", "1.26.4"), ("n\n", "2.2.6")])
def test_in_a_terminal_it_offers_the_repair(host, venv, typed, version):
    indexes.numpy_too_new(host, venv)
    assert "Repair it now?" in host.run_on_terminal(host.binary, typed=typed)
    assert indexes.imported_numpy(host, venv) == version


def test_the_launcher_that_uv_puts_on_the_path_is_followed(windows):
    """The trailer is that of uv's crates/uv-trampoline-builder."""
    real = standalone(windows, r"C:\far\uv 的 Python")
    path = real.python.encode()
    launcher = (
        windows.python_program.read_bytes() + path + len(path).to_bytes(4, "little") + b"UVPY"
    )
    windows.put(r"C:\bin\python.exe", launcher)
    windows.add_command_folder(r"C:\bin")
    assert chosen(windows) == (real.prefix, "on-path")
