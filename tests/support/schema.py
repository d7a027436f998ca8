"""Holds each JSON output to docs/output.schema.json."""

import functools
import json

import fastjsonschema

from support import ROOT

SCHEMA = json.loads((ROOT / "docs/output.schema.json").read_text())
COMMANDS = {
    **{name: name for name in ("check", "which", "deps", "explain", "report", "inspect", "plan")},
    **dict.fromkeys(("fix", "install", "use", "undo"), "change"),
    **dict.fromkeys(("new", "bundle"), "creation"),
    "compare": "compare",
    "diff": "diff",
}


def closed(node):
    """A script must expect new keys. Here, one that the schema does not know is a fault."""
    if not isinstance(node, dict):
        return node
    strict = {"additionalProperties": False} if "properties" in node else {}
    return strict | {key: closed(value) for key, value in node.items()}


@functools.cache
def validator(definition):
    definitions = closed(SCHEMA["definitions"])
    return fastjsonschema.compile(
        {"$ref": f"#/definitions/{definition}", "definitions": definitions}
    )


def read(done):
    """The JSON that a finished command has printed."""
    document = json.loads(done.stdout)
    words = [str(word) for word in done.args]
    command = next((COMMANDS[word] for word in words if word in COMMANDS), "check")
    validator("refusal" if set(document) == {"schema", "findings", "error"} else command)(document)
    return document
