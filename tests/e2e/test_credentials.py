"""No output quotes a credential."""

import json

import pytest

from support import installs
from support.repairs import give_a_state_folder

FAILURE = "ERROR: HTTP error 403 while getting "
TOKEN = "hunter2Xq81LmZ0pT4v"


@pytest.mark.parametrize(
    "rest",
    [
        "https://ci:hunter2@a.example/torch.whl",
        "https://ci:p@ss/hunter2#密@a.example:8080/torch.whl",
        "https://a.example/torch.whl?X-Amz-Signature=hunter2",
        "https://a.example/t/hunter2/torch.whl",
        f"https://a.example/{TOKEN}/torch.whl",
        "https://a.example/torch.whl through ci:hunter2@proxy:3128",
        "https://a.example/torch.whl DB_PASS=hunter2",
        'https://a.example/torch.whl password = "a hunter2"',
        "https://a.example/torch.whl {'api_key': 'hunter2'}",
        'https://a.example/torch.whl {"Authorization": "Basic hunter2"}',
        "https://a.example/torch.whl with the header Authorization: Bearer hunter2",
        "https://a.example/torch.whl --password hunter2",
        f"https://a.example/torch.whl hf_{TOKEN * 2}",
        f"https://a.example/torch.whl https://ci:{'hunter2' * 30}@b.example",
    ],
)
def test_a_quoted_log_line(host, rest):
    log = host.put(host.path("log"), FAILURE + rest + "\n")
    outputs = [
        host.cudoctor("explain", log).stdout.decode(),
        json.dumps(host.explain(log).document),
        *(host.run_on_terminal(host.binary, "explain", log, width=width) for width in (40, 60)),
    ]
    for output in outputs:
        assert "hunter2" not in output and "a.example" in output and "torch.whl" in output


def test_what_is_no_credential_stays(linux):
    url = "https://files.example:8443/packages/ab/cd/" + "0123456789" * 3 + "/torch@2.whl"
    assert url in linux.explain(linux.put("/log", FAILURE + url)).evidence("download-failed")
    command = r"https://a.example python -u C:\train.py"
    assert command in linux.explain(linux.put("/log", FAILURE + command)).evidence(
        "download-failed"
    )
    linux.env["PYTHONPATH"] = "/opt/secret:/opt/token=1"
    assert linux.check().snapshot["system"]["variables"]["PYTHONPATH"] == linux.env["PYTHONPATH"]


@pytest.mark.parametrize("options", [[], ["--json"], ["--lang", "zh"]])
def test_a_mirror_and_a_mistyped_one(host, mirror, options):
    give_a_state_folder(host)
    address = mirror.url.replace("://", "://ci:hunter2@") + "/t/hunter2"
    for typed in (address, address.replace("http", "ftp")):
        request = ["cudnn@8.9", "--cuda", "11", "--into", host.path("x"), "--mirror", typed]
        done = host.cudoctor("install", *request, "--yes", *options)
        output = done.stdout + done.stderr
        assert done.returncode != 0 and b"REDACTED" in output and b"hunter2" not in output


def test_pips_own_output(host, venv_template, mirror):
    give_a_state_folder(host)
    host.driver()
    installs.paddle(host, host.venv(venv_template))
    host.env["PIP_FIND_LINKS"] = f"{mirror.url}/t/hunter2/"
    piped = host.cudoctor("fix", "--yes").stderr.decode()
    for output in (piped, host.run_on_terminal(host.binary, "fix", "--yes")):
        assert "/t/REDACTED/" in output and "hunter2" not in output


def test_a_users_command_keeps_its_own_output(host):
    done = host.cudoctor("explain", "--", "echo", "password=hunter2")
    assert done.stdout.startswith(b"password=hunter2\n")
