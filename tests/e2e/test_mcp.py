"""`cudoctor mcp`, with the official Python client and with raw lines."""

import asyncio
import json
from pathlib import Path

import pytest

from mcp import Client, StdioServerParameters
from support import indexes, installs

PING = b'{"jsonrpc": "2.0", "id": "last", "method": "ping"}\n'


def talk(host, conversation):
    async def run():
        server = StdioServerParameters(
            command=host.binary, args=["mcp"], env=host.environment(), cwd=host.cwd
        )
        async with Client(server) as client:
            return await conversation(client)

    return asyncio.run(run())


def call(host, **calls):
    async def conversation(client):
        return {name: await client.call_tool(name, given) for name, given in calls.items()}

    return talk(host, conversation)


def codes(result):
    assert not result.is_error and json.loads(result.content[0].text) == result.structured_content
    return [f["code"] for f in result.structured_content["findings"] if f["severity"] != "note"]


def test_the_tools_are_read_only_and_have_schemas(host):
    tools = talk(host, lambda client: client.list_tools()).tools
    assert [t.name for t in tools] == [
        "check",
        "explain",
        "plan",
        "inspect",
        "which",
        "diff",
        "fix",
    ]
    assert all(t.annotations.read_only_hint and t.input_schema["properties"] for t in tools)


def test_each_tool_answers(host):
    environment = installs.python(host)
    installs.torch(host, environment)
    host.driver()
    host.cudoctor("report", "-o", "good.json")
    host.driver("472.12", "11.4")
    answers = call(
        host,
        check={"target": environment.prefix},
        explain={"log": "RuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB"},
        plan={"packages": ["torch"], "gpu": "RTX 5090", "driver": 580},
        inspect={"files": ["torch-2.6.0+cu124-cp311-cp311-win_amd64.whl"]},
        which={"name": "libcudnn.so.9"},
        diff={"before": "good.json"},
    )
    assert codes(answers["check"]) == codes(answers["diff"]) == ["driver-too-old"]
    assert codes(answers["explain"]) == ["gpu-out-of-memory"]
    assert answers["plan"].structured_content["device"] == "gpu"
    assert codes(answers["inspect"]) == ["wheel-incompatible"]
    assert "nvidia/cudnn" in answers["which"].structured_content["path"]
    assert max(len(answer.content[0].text) for answer in answers.values()) < 4000


def test_a_dry_run_writes_nothing_and_starts_no_python(host, venv):
    indexes.numpy_too_new(host, venv)
    host.put(f"{venv.site}/trap.pth", f"import os; os.mkdir({host.path('ran')!r})\n")

    def files():
        return {path: path.lstat().st_mtime_ns for path in Path(host.top).rglob("*")}

    before = files()
    answers = call(host, fix={}, check={})
    assert "numpy" in json.dumps(answers["fix"].structured_content["steps"])
    assert codes(answers["check"]) and files() == before


@pytest.mark.parametrize(
    ("name", "given", "cause"),
    [
        ("check", {"target": "/no/such"}, "/no/such"),
        ("check", {"deep": True}, "deep"),
        ("check", {"target": "-"}, "-"),
        ("fix", {"yes": "true"}, "yes"),
        ("explain", {}, "log"),
        ("plan", {"packages": [{}]}, "packages"),
    ],
)
def test_a_wrong_argument_is_the_tools_error(host, name, given, cause):
    result = call(host, **{name: given})[name]
    assert result.is_error and cause in result.content[0].text


def answers_to(machine, lines):
    done = machine.run(machine.binary, "mcp", input=lines + PING)
    *answers, last = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, last) == (0, {"jsonrpc": "2.0", "id": "last", "result": {}})
    return answers


def test_a_bad_message_gets_an_error_and_the_server_goes_on(machine):
    request = b'{"jsonrpc": "2.0", "id": 1, "method": %s}'
    messages = {
        b"{": -32700,
        b'"\xff\x1a"': -32700,
        b"[]": -32600,
        b"[" * 100000: -32600,
        b'{"id": 1, "method": "ping"}': -32600,
        request % b'"no/such"': -32601,
        request % b'"tools/call", "params": 3': -32602,
        request % b'"tools/call", "params": {"name": "undo"}': -32602,
        request % (b'"ping", "params": {"a": "%s"}' % (b"x" * (5 << 20))): -32600,
    }
    silent = b'\r\n{"jsonrpc": "2.0", "method": "notifications/initialized"}\n'
    answers = answers_to(machine, b"\r\n".join(messages) + silent)
    assert [answer["error"]["code"] for answer in answers] == list(messages.values())


def test_text_outside_ascii_passes_both_ways(machine):
    given = {"name": "check", "arguments": {"target": "没有/这个"}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": given}
    (answer,) = answers_to(machine, json.dumps(request, ensure_ascii=False).encode() + b"\n")
    assert "这个" in answer["result"]["content"][0]["text"]
