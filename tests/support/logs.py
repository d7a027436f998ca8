"""Logs with known causes, and the ways that people save and paste them."""

import html
import json
import re
import subprocess
import textwrap

from support import LINUX_BUILD, ROOT
from support.report import Report

PROSE = (
    "最近在服务器上部署模型，环境配置了很久。I followed the guide and it worked on my laptop, "
    "but on the new machine (CUDA installed, drivers too) I get this:"
)


def cases(name):
    lines = (ROOT / "tests/fixtures/logs" / name).read_text().splitlines()
    return [json.loads(line) for line in lines]


def explain(log, *options):
    """On the Linux binary, which needs no machine of its own for a log that is judged alone."""
    content = log.encode() if isinstance(log, str) else log
    command = [LINUX_BUILD / "cudoctor", "explain", "-", "--json", *options]
    return Report(subprocess.run(command, input=content, capture_output=True, env={}, timeout=60))


def wrapped(log, width):
    lines = log.splitlines()
    return "\n".join(line[i : i + width] for line in lines for i in range(0, len(line) or 1, width))


def prefixed(log, prefix):
    return "\n".join(prefix + line for line in log.splitlines())


def coloured(log, escape="\x1b"):
    return re.sub(r"[A-Z]\w+", lambda word: f"{escape}[1;31m{word[0]}{escape}[0m", log)


def notebook(log):
    output = {"output_type": "error", "traceback": coloured(log).splitlines()}
    cell = {"cell_type": "code", "source": ["import this\n"], "outputs": [output]}
    return json.dumps({"cells": [cell], "nbformat": 4}, indent=1)


def web_page(log):
    code = re.sub(r"[():]", lambda mark: f'<span class="p">{mark[0]}</span>', html.escape(log))
    return f"<html><body><p>{PROSE}</p><pre><code>{code}</code></pre><p>{PROSE}</p></body></html>"


def gbk(log):
    return log.encode("gbk", "replace")


def as_western(content):
    """Windows reads the five bytes that its code page 1252 lacks as control codes."""
    return "".join(bytes([b]).decode("cp1252", "ignore") or chr(b) for b in content)


FORMS = {
    "bom": lambda log: log.encode("utf-8-sig"),
    "crlf": lambda log: log.replace("\n", "\r\n"),
    "cr": lambda log: log.replace("\n", "\r"),
    "powershell": lambda log: log.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-big": lambda log: b"\xfe\xff" + log.encode("utf-16-be"),
    "gbk": gbk,
    "colours": coloured,
    "colours-without-escape": lambda log: coloured(log, ""),
    "quoted": lambda log: prefixed(log, "> > "),
    "timestamps": lambda log: prefixed(log, "2025-03-14T09:26:47.5139042Z "),
    "wrapped-80": lambda log: wrapped(log, 80),
    "wrapped-120": lambda log: wrapped(log, 120).replace("\n", "\r\n"),
    "wrapped-and-stamped": lambda log: prefixed(wrapped(log, 100), "[09:26:47] "),
    "filled": lambda log: "\n".join(textwrap.fill(line, 72) for line in log.splitlines()),
    "one-line": lambda log: " ".join(log.split()),
    "punctuation-to-spaces": lambda log: " ".join(re.sub(r"[\W_]", " ", log).split()),
    "punctuation-dropped": lambda log: " ".join(re.sub(r"[^\w\s]", "", log).split()),
    "json-string": lambda log: json.dumps({"level": "error", "message": log}),
    "docker-json": lambda log: "\n".join(json.dumps({"log": f"{x}\n"}) for x in log.splitlines()),
    "notebook": notebook,
    "prose": lambda log: f"{PROSE}\n\n{log}\n\n{PROSE}",
    "web-page": web_page,
}
# These garble all that is not ASCII. The signatures know the loaders' messages in such spellings.
LOSSY_FORMS = {
    "gbk-read-as-western": lambda log: as_western(gbk(log)),
    "utf-8-read-as-western": lambda log: as_western(log.encode()),
    "gbk-read-as-utf-8": lambda log: gbk(log).decode(errors="replace"),
    "utf-8-read-as-gbk": lambda log: log.encode().decode("gbk", "replace"),
    "both-in-turn": lambda log: gbk(log).decode(errors="replace").encode().decode("gbk", "replace"),
}
