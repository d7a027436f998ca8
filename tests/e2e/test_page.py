"""The page in real Chromium, against both binaries."""

import re
import tomllib

from selenium.webdriver import ActionChains, Keys

from support import ROOT, installs, places
from support.page import serving, wait_for
from support.repairs import fingerprint, give_a_state_folder


def mendable(machine, name="视频 app"):
    """A project whose cuDNN lies where Paddle does not look."""
    give_a_state_folder(machine)
    machine.driver()
    environment = places.broken(machine, places.user_folder(machine, f"{name}/.venv"))
    installs.toolkit(machine, "11.8")
    folder = machine.join(machine.cwd, "cudnn", "bin" if machine.windows else "lib")
    installs.place(machine, folder, installs.cudnn_files(machine), True)
    return environment


def test_from_the_first_screen_to_undo(machine, page):
    environment = mendable(machine)
    before = fingerprint(machine.host(environment.prefix))
    with serving(machine, "--no-browser") as server:
        page.open(server)
        assert "with an error: 1" in page.text("#verdict") and "RTX 3060" in page.text("#machine")
        assert "视频 app" in page.text(".card.error h3") and "cudnn" in page.text(".card .cause")
        assert page.text(".layer.error strong") == "cuDNN" and page.text(".link.error")
        page.click(".fix")
        page.find(".apply")
        assert fingerprint(machine.host(environment.prefix)) == before
        page.click(".apply")
        page.click(".close")
        page.find(".card.fine")
        assert machine.check(environment.prefix).errors == []
        page.click("#history .undo")
        page.click(".apply")
        page.shows("#result", "undone")
        page.click(".close")
        page.find(".card.error")
        assert fingerprint(machine.host(environment.prefix)) == before
        page.driver.get("about:blank")
        assert server.process.wait(30) == 0


def test_a_variable_of_the_terminal_gets_its_step_and_no_button(linux, page):
    installs.healthy_paddle(linux)
    give_a_state_folder(linux)
    linux.env["CUDA_VISIBLE_DEVICES"] = "1"
    with serving(linux, "--no-browser") as server:
        page.open(server)
        assert "CUDA_VISIBLE_DEVICES" in page.text(".card.error > dl") and page.text(".fix") == ""


def test_the_keyboard_reaches_the_plan_and_escape_leaves_it(linux, page):
    mendable(linux)
    with serving(linux, "--no-browser") as server:
        page.open(server)
        ActionChains(page.driver).send_keys(Keys.TAB * 4, Keys.ENTER).perform()
        page.find(".apply")
        ActionChains(page.driver).send_keys(Keys.ENTER, Keys.ESCAPE).perform()
        wait_for(lambda: not page.find("#job").is_displayed())
        assert server.state()["overview"]["history"] == []
        assert page.driver.switch_to.active_element == page.find(".card")


def test_both_languages_and_both_themes(linux, page):
    mendable(linux)
    with serving(linux, "--no-browser", "--lang", "zh") as server:
        page.open(server)
        assert page.text(".fix") == "修复…" and "需要" in page.text(".cause")
        page.click("#language")
        page.shows(".cause", "needs")
        light = page.find("body").value_of_css_property("background-color")
        page.click("#theme")
        assert page.find("body").value_of_css_property("background-color") != light


def test_text_from_files_stays_text(linux, page):
    name = "<img src=x onerror=alert(1)>"
    mendable(linux, name)
    with serving(linux, "--no-browser") as server:
        page.open(server)
        page.find("#log").send_keys(f"RuntimeError: CUDA out of memory. {name}")
        page.click("#explain [data-word=explain]")
        page.shows("#explanation", "gpu-out-of-memory")
        assert name in page.text(".card h3") and page.text("img") == ""
        assert page.driver.execute_script("return document.images.length") == 0


def test_a_folder_is_added_a_log_file_is_explained_and_a_report_is_saved(machine, page, tmp_path):
    machine.driver()
    top = machine.path("far", "a", "b", "c", "d", "wangxiaoming")
    places.broken(machine, machine.join(top, ".venv"))
    log = tmp_path / "train.log"
    log.write_text(
        "RuntimeError: CUDA error: no kernel image is available for execution on the device",
        "utf-16",
    )
    with serving(machine, "--no-browser") as server:
        page.open(server)
        assert "No environment" in page.text("#verdict")
        page.find("#path").send_keys(machine.path("nowhere"), Keys.ENTER)
        page.shows("#add-error", "does not exist")
        page.find("#path").clear()
        page.find("#path").send_keys(f'"{top}"', Keys.ENTER)
        page.click(".card.error .report")
        report = page.downloads / "cudoctor-report.html"
        text = wait_for(lambda: report.exists() and report.read_text())
        assert "library-missing" in text and "wangxiaoming" not in text
        page.find("#file").send_keys(str(log))
        page.shows("#explanation", "gpu-too-")


def test_a_folder_is_picked_without_typing(linux, page):
    linux.driver()
    places.broken(linux, "/far/.venv")
    with serving(linux, "--no-browser") as server:
        page.open(server)
        page.click("#browse")
        for name in ("/", "far"):
            page.shows(".folders button", name)
            buttons = page.driver.find_elements("css selector", ".folders button")
            next(button for button in buttons if button.text == name).click()
        page.shows("#folders > p", "/far")
        page.click("#folders .primary")
        page.shows(".card.error h3", "far")


def test_the_words_are_those_that_the_page_uses():
    words = tomllib.loads((ROOT / "data/page-words.toml").read_text())
    source = "".join(path.read_text() for path in (ROOT / "templates/page").iterdir())
    used = set(re.findall(r'(?:say\(|data-word=)"([\w-]+)"', source))
    assert set(words) == used | {"broken", "unreadable", "doubtful", "healthy", "checking"}
    for texts in words.values():
        assert set(re.findall(r"{\w+}", texts["en"])) == set(re.findall(r"{\w+}", texts["zh"]))
