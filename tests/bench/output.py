"""The benchmark's tables, and the folder that keeps what each tool printed."""

from support import ROOT

OUTPUTS = ROOT / "build/bench"


def keep(case, name, text):
    file = OUTPUTS / case / name.replace(" ", "-")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_heading(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
