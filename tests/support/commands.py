"""The names of cudoctor's commands, as the catalogue of help texts has them."""

import tomllib

from support import ROOT

COMMANDS = sorted(
    name
    for path in (ROOT / "data/messages").glob("*.toml")
    for name in tomllib.loads(path.read_text()).get("help", {})
)
