"""The guide's commands run as they are written, and print what the guide shows."""

import re
import shlex

import numpy
import pytest

from support import ROOT, installs, places, sdks
from support.outputs import npy
from support.repairs import cudnn_entries, give_a_state_folder, packed

GUIDE = ROOT / "docs/guide"
PAGES = {
    language: [ROOT / readme, *sorted((GUIDE / language).glob("*.md"))]
    for language, readme in {"en": "README.md", "zh": "README.zh-CN.md"}.items()
}


def words_of(line):
    return [word.strip('"') for word in shlex.split(line, posix=False)]


def shown_runs(page):
    """Each command after a prompt, with the lines under it."""
    blocks = "".join(re.findall(r"(?s)```console\n(.*?)```", page.read_text()))
    return [
        (line, output.splitlines())
        for line, output in re.findall(r"> (.*)\n((?:(?!> ).*\n)*)", blocks)
    ]


def conda_environment(machine, name, version):
    environment = installs.python(machine, version, machine.path("envs", name), activate=False)
    listed = "\n".join(machine.path("envs", one) for one in ("video", "train"))
    machine.put(places.user_folder(machine, ".conda/environments.txt"), listed)
    return environment


def paddle_without_cudnn(machine):
    installs.paddle(machine, conda_environment(machine, "video", "3.7.12"))
    installs.toolkit(machine, "12.1", on_path=False)
    installs.toolkit(machine, "11.8")
    archive = "cudnn-windows-x86_64-8.6.0.163_cuda11-archive.zip"
    machine.put(machine.join(machine.cwd, archive), packed(machine, cudnn_entries(machine)))


def new_torch(machine):
    prefix = machine.join(machine.cwd, ".venv")
    environment = installs.venv(machine, places.base_python(machine), prefix, "version = 3.11.9\n")
    installs.torch(machine, environment, "2.14.1", "12.6", "9.10.2")


def save_reports(machine, *target):
    for name, driver in {"site-7": ("472.12", "11.4"), "office": ()}.items():
        machine.driver(*driver)
        machine.cudoctor("report", *target, "-o", f"{name}.json")


def torch_that_has_changed(machine):
    environment = conda_environment(machine, "train", "3.11.9")
    installs.torch(machine, environment)
    machine.put(machine.join(machine.cwd, "requirements.txt"), "torch==2.8.0\ntorchvision\n")
    machine.cudoctor("report", "train", "-o", "good.json", "--no-redact")
    save_reports(machine, "train")
    machine.env["CUDA_VISIBLE_DEVICES"] = "1"


def sdk_and_model(machine):
    sdks.place(machine, machine.join(machine.cwd, "paddle_inference"))
    sdks.model(machine, folder=machine.join(machine.cwd, "export"))
    machine.library_path.append(
        installs.place(machine, r"C:\nvidia", sdks.nvidia_libraries(machine))
    )
    scores = numpy.linspace(0, 1, 12, dtype=numpy.float32).reshape(3, 4)
    for device, values in {"cpu": scores, "gpu": numpy.nextafter(scores, 2)}.items():
        machine.put(machine.join(machine.cwd, device, "scores.npy"), npy(values))
    save_reports(machine)


SET_UP = {"set-up": new_torch, "machines": torch_that_has_changed, "ship": sdk_and_model}


def run_page(machine, page, language, built_for):
    """Yields each command's shown lines, and what it really printed."""
    machine.driver()
    give_a_state_folder(machine)
    SET_UP.get(page.stem, paddle_without_cudnn)(machine)
    for line, shown in shown_runs(page):
        if line.startswith("cudoctor bundle"):  # The reader has compiled the project by now.
            for built in built_for(True).glob("*.[de][lx][le]"):
                machine.put(machine.join(machine.cwd, "demo/build/Release", built.name), built)
        done = machine.cudoctor(*words_of(line)[1:], "--lang", language)
        printed = (done.stdout + done.stderr).decode().replace("\r\n", "\n")
        assert done.returncode in (0, 1), (line, printed)
        yield line, shown, printed


@pytest.mark.parametrize(
    ("language", "page"),
    [(language, page) for language, pages in PAGES.items() for page in pages if shown_runs(page)],
    ids=lambda value: getattr(value, "stem", value),
)
def test_the_output_is_real(windows, built_for, language, page):
    for line, shown, printed in run_page(windows, page, language, built_for):
        real = iter(printed.splitlines())
        for wanted in shown:
            start, cut = wanted.removesuffix("..."), wanted.endswith("...")
            found = wanted == "..." or any(
                r.startswith(start) if cut else r == wanted for r in real
            )
            assert found, f"{line} does not print\n{wanted}\nbut\n{printed}"


@pytest.mark.parametrize("page", [*PAGES["en"], *PAGES["zh"]], ids=lambda page: page.name)
def test_the_other_commands_use_what_the_help_lists(linux, page):
    for line in re.findall(
        r"(?m)(?:^ {4,}|`|RUN |run: )cudoctor ([a-z][^`#\n]*)", page.read_text()
    ):
        command, *words = words_of(line.split(" -- ")[0])
        done = linux.cudoctor(command, "--help")
        assert f"cudoctor {command}".encode() in done.stdout, line
        assert all(w.encode() in done.stdout for w in words if w.startswith("-")), line


def test_both_languages_have_the_same_commands():
    def commands(page):
        return re.findall(r"cudoctor [a-z]+", re.sub(r"(?m)^(?!> |    ).*", "", page.read_text()))

    for english, chinese in zip(PAGES["en"][1:], PAGES["zh"][1:], strict=True):
        assert (english.name, commands(english)) == (chinese.name, commands(chinese))


def test_the_lines_for_docker_and_ci(linux):
    """The root folder holds nothing but glibc, and has no driver."""
    docker, step = re.findall(r"(?:RUN|run:) cudoctor (.*)", (GUIDE / "en/machines.md").read_text())
    environment = installs.venv(linux, places.base_python(linux), "/opt/venv", "version = 3.11.9\n")
    installs.torch(linux, environment)
    assert linux.cudoctor(*docker.split()).returncode == 0
    linux.remove(f"{environment.site}/nvidia/cublas/lib/libcublas.so.12")
    assert linux.cudoctor(*docker.split()).returncode == 1
    for pins, status in {"torch==2.8.0": 0, "torch==2.8.0\ntorchvision==0.21.0": 1}.items():
        linux.put("/project/requirements.txt", pins)
        assert linux.cudoctor(*step.split()).returncode == status
