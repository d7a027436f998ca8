"""Writes the reference's pages of commands and of codes from the texts that the program prints."""

import re
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ENDINGS = {"en": ".md", "zh": ".zh-CN.md"}
COMMANDS_OPENING = {
    "en": """# Commands

These are the options and exit statuses from `cudoctor COMMAND --help`. Each command's
[own page](README.md) says what it does. `--json`, `--lang`, `--yes` and `--dry-run` are listed
once, under `check` and `fix`.""",
    "zh": "# 命令\n\n即 `cudoctor 命令 --help` 显示的说明。"
    "`--json`、`--lang`、`--yes` 和 `--dry-run` 在各命令中含义相同，见 `check` 和 `fix`。",
}
EXAMPLES = r"\n\nExamples:\n(?=  cudoctor)(?:.+\n)+"
SHARED_OPTIONS = r"(?m)^  (?:-y, --yes|--dry-run|--json|--lang en\|zh)\b.*\n(?: {4,}.*\n)*"
WITHOUT_A_PAGE = ("completions",)
CODES_OPENING = {
    "en": """# Codes

An **error** will fail. A **warning** may fail, and says when. A **note** is for information.
Findings come by severity, and then in the order of this page. A consequence follows its root cause,
and has no fix of its own. `cudoctor explain CODE` prints these texts.
[`inspect`](inspect.md#findings), a [project](new.md#check-dir) and a [bundle](bundle.md#check)
have further cases.""",
    "zh": "# 诊断代码\n\n即 `cudoctor explain 代码` 显示的说明。",
}


def load(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def plain(text: str) -> str:
    return re.sub(r"([*<\[`\\])", r"\\\1", text)


def without_description(text: str) -> str:
    """Drops the first paragraph that is not the usage, since an English page has more of it."""
    paragraphs = text.split("\n\n")
    del paragraphs[1 if text.startswith("Usage:") else 0]
    return "\n\n".join(paragraphs)


def describe_commands(language: str) -> list[str]:
    helps = {
        command: texts[language]
        for path in sorted(ROOT.glob("data/messages/*.toml"))
        for command, texts in load(path).get("help", {}).items()
    }
    blocks = [COMMANDS_OPENING[language]]
    for command in sorted(helps, key=lambda name: (name != "check", name)):
        text = helps[command].strip().replace("{{", "{").replace("}}", "}")
        text = re.sub(EXAMPLES, "\n", text)
        text = text if command in ("check", "fix") else re.sub(SHARED_OPTIONS, "", text)
        if language == "en" and command not in WITHOUT_A_PAGE:
            text = without_description(text)
        blocks += [f"## {command}", f"```text\n{text}\n```"]
    return blocks


def describe_codes(language: str) -> list[str]:
    blocks = [CODES_OPENING[language]]
    for code, entry in load(ROOT / "data/codes.toml").items():
        page = entry[language]
        blocks += [f"## {code}", f"**{plain(page['title'])}**"]
        blocks += [plain(page["what"]), plain(page["why"])]
        blocks.append("\n".join(f"- {plain(step)}" for step in page["fix"]))
        subject = f"*Subject:* {entry['subject']}." if "subject" in entry else ""
        details = f"{subject} {entry.get('severity', '')}".strip()
        if details and language == "en":
            blocks.append(details)
    return blocks


def pages() -> dict[Path, str]:
    notice = "<!-- Generated from data/ by ./dev format. -->"
    return {
        ROOT / f"docs/reference/{name}{ending}": "\n\n".join([notice, *describe(language)]) + "\n"
        for name, describe in (("commands", describe_commands), ("codes", describe_codes))
        for language, ending in ENDINGS.items()
    }


if __name__ == "__main__":
    for path, content in pages().items():
        path.write_text(content, encoding="utf-8")
