"""The manual as Markdown: its links and the pages that comments name exist, and code is code."""

import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from support import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def parse(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def anchors_of(page):
    """GitHub makes them of the headings."""
    tokens = parse(page)
    titles = [tokens[n + 1].content for n, one in enumerate(tokens) if one.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links_of(page):
    inline = [child for token in parse(page) for child in token.children or ()]
    addresses = (token.attrs.get("href") or token.attrs.get("src") for token in inline)
    for address in filter(None, addresses):
        if "://" not in address:
            path, _, anchor = unquote(address).partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for target, anchor in links_of(page):
        assert target.exists() and (not anchor or anchor in anchors_of(target)), (target, anchor)


def test_every_page_is_linked():
    linked = {target for page in PAGES for target, _ in links_of(page) if target != page}
    assert set(PAGES) - linked == set()


def test_pages_that_comments_name():
    sources = [*ROOT.glob("src/**/*.?pp"), *ROOT.glob("tests/**/*.py"), *ROOT.glob("ansible/*")]
    named = {name for path in sources for name in re.findall(r"docs/[\w/-]+\.md", path.read_text())}
    assert named and [name for name in named if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_indented_commands_are_code(page):
    """Under a numbered step, four spaces are too few, and the commands run together."""
    lines = page.read_text().splitlines()
    starts = [lines[token.map[0]] for token in parse(page) if token.type == "paragraph_open"]
    assert [line for line in starts if line.startswith("    ")] == []
