"""`cudoctor report`, and `check` on what it saves."""

import json
import random
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from support import LINUX_BUILD, ROOT, installs
from support.report import Report, check_saved

VERSION_1 = ROOT / "tests/fixtures/report-v1.json"
MARKUP = "<img src=x onerror=alert(1)> ``` [a](b) **c** &amp; \x1b[31m\n```\n# d"


def broken_paddle(machine, prefix=None):
    machine.driver()
    installs.paddle(machine, installs.python(machine, "3.7.12", prefix))


def save(machine, name, *options):
    done = machine.cudoctor("report", "-o", name, *options)
    assert done.returncode in (0, 1), done.stderr
    return machine.host(machine.join(machine.cwd, name)).read_bytes()


def log_in(machine, user):
    home = machine.path("Users" if machine.windows else "home", user)
    if not machine.windows:
        machine.env |= {"HOME": home, "USER": user}
    return home


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(content)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def classes(self, first):
        found = (attributes.get("class", "").split() for _, attributes in self.tags)
        return [names[1] for names in found if names[:1] == [first]]


def test_a_report_gives_the_same_findings_on_the_other_system(windows, linux):
    for here, there in ((windows, linux), (linux, windows)):
        broken_paddle(here)
        saved = save(here, "site.json", "--no-redact")
        assert json.loads(saved)["report_version"] == 1
        there.put(there.join(there.cwd, "from site.json"), saved)
        assert there.check("from site.json").findings == here.check().findings != []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_still_opens_whole(encoding):
    stored = json.loads(VERSION_1.read_text())
    content = VERSION_1.read_text().replace("\n", "\r\n").encode(encoding)
    report = Report(check_saved(content, "--json"))
    assert report.errors[:2] == [
        ("library-missing", "cudnn64_8.dll"),
        ("library-missing", "cublas64_11.dll"),
    ]
    assert dict(leaves(stored["snapshot"])).items() <= dict(leaves(report.snapshot)).items()


def leaves(value, place=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*place, key))
    else:
        yield place, value


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:5000], "cut short or damaged at byte 5001"),
        (lambda text: '{"name": "left-pad"}', "is not a report"),
        (lambda text: "[" * 100_000 + "]" * 100_000, "past the limits"),
        (lambda text: text.replace('"report_version": 1', '"report_version": 2'), "newer cudoctor"),
        (lambda text: text.replace('"visible": true', '"visible": 7'), "snapshot.gpus[0].visible"),
    ],
)
def test_a_bad_report_names_its_fault(change, cause):
    done = check_saved(change(VERSION_1.read_text()).encode())
    assert done.returncode == 2 and cause in done.stderr.decode()


def test_an_edited_report_never_crashes_it():
    choice = random.Random(3)
    stored = json.loads(VERSION_1.read_text())
    places = [place for place, _ in leaves(stored["snapshot"])]
    for _ in range(300):
        edited = json.loads(VERSION_1.read_text())
        for place in choice.sample(places, 6):
            *way, last = place[: choice.randint(1, len(place))]
            holder = edited["snapshot"]
            try:
                for key in way:
                    holder = holder[key]
                del holder[last]
            except (KeyError, IndexError):
                continue
        done = check_saved(json.dumps(edited).encode())
        assert done.returncode in (0, 1, 2) and b"fault in cudoctor" not in done.stderr


@pytest.mark.parametrize("name", ["r.json", "r.md", "r.html"])
def test_private_things_are_removed(machine, name):
    home = log_in(machine, "Zhangwei")
    broken_paddle(machine, machine.join(home, "envs/zhangwei-ocr"))
    if machine.windows:
        machine.env["USERDNSDOMAIN"] = "LAB-SEVEN.corp.example"
    else:
        machine.put("/proc/sys/kernel/hostname", "lab-seven\n")
    machine.env |= {
        "PYTHONPATH": machine.path("data", "lab-seven", "code"),
        "CUDA_VISIBLE_DEVICES": "0,GPU-8932f937-d72c-4106-c12f-20bd9faed9f6",
        "CUDA_MIRROR": "https://ci:hunter2@mirror.example.com/cuda?token=swordfish",
        "CUDDLE_DB": "hunter3",
        "AWS_PROFILE": "hunter4",
    }
    private = "zhangwei|lab-seven|8932f937|hunter2|swordfish|hunter3"
    assert (
        len(set(re.findall(private, save(machine, "all.json", "--no-redact").decode().lower())))
        == 6
    )
    content = save(machine, name).decode()
    assert not re.search(private + "|hunter4", content.lower()) and "mirror.example.com" in content


@pytest.mark.parametrize("user", ["nvidia", "paddle", "lib", "a", "8", "张 伟", "o'neil"])
def test_any_user_name_goes_and_leaves_the_findings(machine, user):
    home = log_in(machine, user)
    broken_paddle(machine, machine.join(home, "env"))
    report = Report(check_saved(save(machine, "r.json"), "--json"))
    assert re.fullmatch(r".*[\\/](USER|用户 NAME)\d?[\\/]env", report.snapshot["python"]["prefix"])
    assert (report.errors, report.warnings) == (machine.check().errors, machine.check().warnings)
    assert "nvidia-cudnn-cu11" in report.advice() and "paddle" in report.framework("paddle")["path"]


@pytest.mark.parametrize(
    ("private", "variables"),
    [
        ("20231187", {"USER": "20231187", "PYTHONPATH": "/data/20231187/code"}),
        ("alice|corp", {"USER": "alice@corp.example", "PYTHONPATH": "/scratch/alice/corp"}),
        ("bob", {"HOME": "/home/staff/alice", "PYTHONPATH": "/home/staff/bob/x:/u/bob"}),
        ("zhangs", {"PYTHONPATH": "/data/ZhangsanProject:/mnt/c/Users/ZHANGS~1"}),
        ("李雷|s1234", {"PYTHONPATH": "/data/李雷的项目:/scratch/s1234"}),
        ("acme", {"HOSTNAME": "gpu7.acme.example", "CUDA_URL": "https://files.acme.example/a"}),
        ("hunter2|4711", {"CUDA_LOGIN": "hunter2", "CUDA_PIN": "4711", "CUDA_PASS": "hunter2"}),
        ("opensesame", {"CUDNN_URL": "https://conda.example/opensesame/cudnn.tgz"}),
    ],
)
def test_only_listed_names_and_values_go_in(linux, private, variables):
    broken_paddle(linux)
    linux.env |= variables
    whole = json.loads(save(linux, "whole.json", "--no-redact"))
    assert re.search(private, json.dumps(whole, ensure_ascii=False).lower())
    content = save(linux, "r.md").decode()
    assert not re.search(private, content.lower())
    assert "/envs/video/lib/python3.7/site-packages/paddle/fluid/libpaddle.so" in content


def test_a_login_leaves_the_names_of_packages(linux):
    linux.env["USER"] = r"ACME\zhangsan"
    installs.package(linux, installs.python(linux), "zhangsantools-acme", "1.0")
    assert "USERtools-HOST==1.0" in re.sub(r"USER\d", "USER", save(linux, "r.md").decode())


def test_a_report_from_elsewhere_is_redacted_without_knowing_its_owner(linux):
    broken_paddle(linux, "/scratch/carol/secretbox")
    save(linux, "whole.json", "--no-redact")
    assert not re.search(b"carol|secretbox", save(linux, "r.html", "whole.json"))


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", ["r.json", "r.md", "r.html"])
def test_an_earlier_report_is_replaced(machine, name, language):
    first = save(machine, name, "--lang", language)
    broken_paddle(machine)
    assert b"paddle" in save(machine, name) and b"paddle" not in first


def test_a_replaced_report_keeps_its_mode_and_its_link(linux):
    file = linux.host(linux.put("/kept/r.json", VERSION_1))
    file.chmod(0o640)
    linux.link("../kept/r.json", "/project/r.json")
    assert json.loads(save(linux, "r.json"))["snapshot"]["system"]["os"] == "linux"
    assert file.stat().st_mode & 0o777 == 0o640 and linux.host("/project/r.json").is_symlink()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.md", lambda report: b"my only notes"),
        ("r.md", lambda report: report + b"\nIt began after the update."),
        ("r.json", lambda report: b'{"snapshot": {"system": {}}}'),
        ("r.html", lambda report: b"<!DOCTYPE html><title>cudoctor notes</title></html>"),
    ],
)
def test_no_other_file_is_replaced(machine, name, content):
    own = content(save(machine, name))
    path = machine.put(machine.join(machine.cwd, name), own)
    done = machine.cudoctor("report", "-o", name)
    assert done.returncode == 2 and b"is not a report" in done.stderr
    assert machine.host(path).read_bytes() == own


def test_a_report_that_cannot_be_read_is_no_clean_result(linux):
    installs.healthy_paddle(linux)
    save(linux, "a.json")
    save(linux, "b.json")
    assert "No problems found" in linux.text("a.json", "b.json")
    linux.put("/project/b.json", "{")
    assert linux.text("a.json", "b.json").endswith("cannot be read: b.\n")


def test_text_stays_text_in_markdown(linux):
    broken_paddle(linux)
    linux.env["CUDA_HOME"] = MARKUP
    page = Page(MarkdownIt().render(save(linux, "r.md").decode()))
    assert {tag for tag, _ in page.tags} == {"h3", "pre", "code", "details", "summary"}
    assert MARKUP.split("\x1b")[0] in page.text and "\x1b" not in page.text
    assert "error[library-missing]" in page.text and "paddlepaddle-gpu==2.5.2" in page.text


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_page_marks_the_broken_link_and_loads_nothing(linux, language):
    linux.driver()
    installs.paddle(linux, installs.python(linux, "3.7.12"))
    installs.toolkit(linux, "11.8")
    linux.env["CUDA_MODULE_LOADING"] = MARKUP
    content = save(linux, "r.html", "--lang", language).decode()
    page = Page(content)
    assert page.classes("layer")[:2] == ["fine", "fine"] and page.classes("layer")[3] == "error"
    assert page.classes("link")[3] == "error" and page.classes("gap")
    assert MARKUP.split("\x1b")[0] in page.text and "url(" not in content
    assert not {"img", "script", "link"} & {tag for tag, _ in page.tags}
    targets = {f"#{attributes['id']}" for _, attributes in page.tags if "id" in attributes}
    assert {attributes["href"] for tag, attributes in page.tags if tag == "a"} <= targets


def test_a_failed_save_leaves_the_old_file_and_no_other(linux):
    linux.put("/project/r.md/kept", "old")
    done = linux.cudoctor("report", "-o", "r.md")
    assert done.returncode == 2 and b"Is a directory" in done.stderr
    assert [path.name for path in linux.host("/project").rglob("*")] == ["r.md", "kept"]


def test_several_reports_make_a_table(machine):
    machine.folder(machine.join(machine.cwd, "sites"))
    save(machine, "sites/bare.json")
    for name in ("北京", "lab"):
        machine.put(machine.join(machine.cwd, f"sites/{name}.json"), VERSION_1)
    done = machine.cudoctor("check", "sites/*.json")
    rows = [line.split("  ")[0:1] + line.split()[-6:] for line in done.stdout.decode().splitlines()]
    assert done.returncode == 1
    assert rows[1:4] == [
        ["bare", *["-"] * 5, "warning"],
        *([name, "error", "error", *["warning"] * 3, "-"] for name in ("lab", "北京")),
    ]
    assert re.search(r"1  library-missing cudnn64_8.dll +2 of 3", done.stdout.decode())
    assert "only the rest was checked: bare." in done.stdout.decode()

    machine.put(machine.join(machine.cwd, "sites/cut.json"), "{")
    status, answer = machine.ask("check", "sites/cut.json", "sites/lab.json")
    assert status == 2 and "cut short" in answer["machines"][0]["error"]
    assert {finding["machine"] for finding in answer["findings"]} == {"lab"}


def test_the_playbook_collects_a_report_from_each_host(tmp_path):
    hosts = tmp_path / "hosts"
    hosts.write_text(f"one\ntwo cudoctor_target='{sys.prefix}'\nthree cudoctor_target=/nowhere\n")
    variables = {
        "ansible_connection": "local",
        "ansible_python_interpreter": sys.executable,
        "ansible_remote_tmp": str(tmp_path / "remote"),
        "cudoctor_linux": str(LINUX_BUILD / "cudoctor"),
        "cudoctor_reports": str(tmp_path / "all reports"),
    }
    playbook = Path(sys.executable).with_name("ansible-playbook")
    done = subprocess.run(
        [playbook, "-i", hosts, "-e", json.dumps(variables), ROOT / "ansible/collect-reports.yml"],
        env={
            "HOME": str(tmp_path),
            "PATH": "/usr/bin:/bin",
            "LC_ALL": "C.UTF-8",
            "TMPDIR": tmp_path,
        },
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "/nowhere does not exist" in done.stdout, done.stdout
    reports = sorted((tmp_path / "all reports").iterdir())
    assert [path.name for path in reports] == ["one.json", "two.json"]
    assert (
        Report(check_saved(reports[1].read_bytes(), "--json")).snapshot["python"]["kind"] == "venv"
    )
    assert list(tmp_path.glob("*cudoctor*")) == []
