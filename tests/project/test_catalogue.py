"""Every message exists in both languages, with the parameters that the code gives it."""

import re
import runpy
import string
import tomllib

from support import ROOT

# The groups that `Message::of` draws on, and their enums.
ENUM_GROUPS = {
    "change-state": "ChangeState",
    "health": "Health",
    "manager": "Manager",
    "outlook": "RunsOn",
    "severity": "Severity",
    "evidence": "Evidence::Kind",
    "python-kind": "PythonKind",
    "architecture": "Architecture",
    "search-rule": "SearchRule",
    "feature": "Feature",
    "file-error": "FileError",
    "deep-step": "DeepStepKind",
    "deep-outcome": "DeepOutcome",
    "deep-skip": "SkipReason",
}
SOURCE = "\n".join(path.read_text() for path in sorted((ROOT / "src").rglob("*.[ch]pp")))
MESSAGES = [
    (f"{group}.{key}", texts)
    for path in (ROOT / "data/messages").glob("*.toml")
    for group, entries in tomllib.loads(path.read_text()).items()
    for key, texts in entries.items()
]
CATALOGUE = dict(MESSAGES)
CODES = re.findall(r'CODE\(\w+, "(.*?)"', SOURCE)


def parameters(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name is not None}


def end_of_call(text, position):
    """Where the call ends whose opening parenthesis lies before `position`."""
    depth = 1
    for token in re.compile(r'"(?:\\.|[^"\\])*"|[()]').finditer(text, position):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth == 0:
            return token.end()
    raise AssertionError("unbalanced parentheses")


def uses(text):
    """Each `Message("id").with("name", ...)...` as the id and its parameters' names."""
    for start in re.finditer(r'\bMessage\(\s*"([^"]+)"\)', text):
        names, position = set(), start.end()
        while call := re.compile(r'\s*\.with\(\s*"(\w+)"').match(text, position):
            names.add(call[1])
            position = end_of_call(text, call.end())
        yield start[1], names


def enum_values(enum):
    body = re.search(rf"names_of\({enum} /\*tag\*/\) {{(.*?)}}", SOURCE, re.DOTALL)[1]
    return re.findall(r'"(.*?)"', body)


def test_the_scanner_follows_nested_calls():
    text = 'Message("a.b").with("x", Message("c.d").with("y", f(")")))\n.with("z", 1)'
    text += ', g().with("no", 2)'
    assert list(uses(text)) == [("a.b", {"x", "z"}), ("c.d", {"y"})]


def test_no_id_is_defined_twice():
    assert len(MESSAGES) == len(CATALOGUE)


def test_every_message_has_both_languages_with_the_same_parameters():
    for name, texts in CATALOGUE.items():
        assert set(texts) == {"en", "zh"} and all(texts.values()), name
        assert parameters(texts["en"]) == parameters(texts["zh"]), name


def test_no_sentence_was_left_in_english():
    for name, texts in CATALOGUE.items():
        if len(re.findall(r"[a-z]{2,}", re.sub(r"{.*?}", "", texts["en"]))) > 1:
            assert re.search("[\u4e00-\u9fff]", texts["zh"]), name


def test_the_code_gives_each_message_exactly_its_parameters():
    for name, given in uses(SOURCE):
        assert name in CATALOGUE
        assert given == parameters(CATALOGUE[name]["en"]), name


def test_the_catalogue_holds_what_the_code_can_say_and_no_more():
    assert set(re.findall(r'Message::of\(\s*"(.*?)"', SOURCE)) == {*ENUM_GROUPS, "help"}
    from_enums = {
        f"{group}.{value}" for group, enum in ENUM_GROUPS.items() for value in enum_values(enum)
    }
    helps = {f"help.{path.stem}" for path in (ROOT / "src/cli/commands").glob("*.cpp")}
    assert set(CATALOGUE) == {name for name, _ in uses(SOURCE)} | from_enums | helps


def test_every_code_has_a_page_in_both_languages():
    pages = tomllib.loads((ROOT / "data/codes.toml").read_text())
    assert list(pages) == CODES
    for code, page in pages.items():
        assert len(page["en"]["fix"]) == len(page["zh"]["fix"]), code
        assert list(page["en"]) == list(page["zh"]) == ["title", "what", "why", "fix"], code


def test_the_generated_pages_are_up_to_date():
    for path, content in runpy.run_path(str(ROOT / "tools/reference_pages.py"))["pages"]().items():
        assert path.read_text() == content, "run ./dev format"
