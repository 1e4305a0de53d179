"""The manual's examples run, and what it lists is what there is."""

import importlib
import lzma
import re
import runpy
import shlex
import shutil
import typing

import pytest
from click.testing import CliRunner

import warledger
from kit import ROOT, write
from warledger_tui.cli import main

# The examples of each released manual, which are never changed, and what its readers must change on upgrading.
RELEASED = sorted((ROOT / "fixtures" / "manual").glob("*/*.md"))
UPGRADE_STEPS = [('entry["format"] > 2', 'entry["format"] > 3')]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
MOST_WORDS_IN_GUIDES = 12_000
GENERATOR = runpy.run_path(str(ROOT / "docs" / "generate.py"))
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def text_of(name):
    return (ROOT / "docs" / "reference" / name).read_text("utf-8")


def run(line):
    program, *arguments = shlex.split(line)
    if program == "cp":
        return shutil.copy(*arguments)
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"
    return result.stdout


def run_examples(text, capsys, words=str.split):
    """`words` gives what must be the same in a command's output and on the page."""
    names = {}
    for language, role, body in BLOCK.findall(text):
        if role.startswith("file="):
            write(role.removeprefix("file="), body)
        elif role == "output":
            assert capsys.readouterr().out == body
        elif language == "python":
            exec(body, names)
        elif language == "console":
            for line, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", body, re.MULTILINE):
                printed = run(line)
                assert not shown or words(printed) == words(shown), f"{line}\n{printed}"


@pytest.mark.parametrize("page", [p for p in PAGES if "```console" in p.read_text("utf-8")], ids=name_of)
def test_its_examples_run_and_print_what_it_shows(page, capsys):
    run_examples(page.read_text("utf-8"), capsys)


@pytest.mark.parametrize("page", RELEASED, ids=lambda page: f"{page.parent.name}-{page.name}")
def test_a_released_manuals_examples_still_run_and_print_the_same_figures(page, capsys):
    text = page.read_text("utf-8")
    for old, new in UPGRADE_STEPS:
        text = text.replace(old, new)
    # The demos are made up afresh for each release, so these run on the ones that they were written for.
    for demo in page.parent.glob("demo*.jsonl.xz"):
        game = demo.name.removesuffix(".jsonl.xz").partition("-")[2]  # Empty for the demo that needs no name.
        write(f"released-{game}.jsonl", lzma.decompress(demo.read_bytes()))
    text = re.sub(
        r"\$ warledger demo (?:(\w+) )?--save (\S+)\n(?:[^$`].*\n)*",
        r"$ cp released-\1.jsonl \2\n$ warledger todo -c \2\n",
        text,
    )
    run_examples(text, capsys, words=re.compile(r"[-+]?\d+").findall)


def test_each_upgrade_step_is_needed_and_is_in_the_changelog():
    for old, new in UPGRADE_STEPS:
        assert any(old in page.read_text("utf-8") for page in RELEASED)
        assert f"`{new}`" in (ROOT / "CHANGELOG.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_its_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text("utf-8"))):
        target = (page.parent / path if path else page).read_text("utf-8", errors="replace")  # It may be a picture.
        headings = re.findall(r"(?m)^#+ (.*)", target)
        assert anchor in ["", *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)]


def test_the_pages_that_come_from_the_code_are_current():
    """Run `make reference`."""
    assert [name for name, text in GENERATOR["pages"]().items() if text != text_of(name)] == []


def test_the_api_pages_have_every_field_and_method():
    for page, module in GENERATOR["MODULES"].items():
        sections = dict(re.findall(r"(?ms)^## (\w+)$(.*?)(?=^## |\Z)", text_of(page)))
        for name in importlib.import_module(module).__all__:
            kind = getattr(importlib.import_module(module), name)
            fields = [*getattr(kind, "__struct_fields__", ()), *getattr(kind, "_fields", ())]
            assert [one for one in fields if one[0] != "_" and f"| `{one}` |" not in sections[name]] == []
    methods = [name for name in dir(warledger.Campaign) if not name.startswith("_")]
    assert [
        name for name in methods if not re.search(rf"### Campaign\.{name}\n|\| `{name}` \|", text_of("api.md"))
    ] == []


def test_every_event_and_every_key_of_a_rules_file_is_explained():
    events = [event.__struct_config__.tag for event in typing.get_args(warledger.events.Event)]
    assert [name for name in events if f"`{name}`" not in text_of("file-format.md")] == []
    explained = " ".join(
        re.findall(
            r"`[^`\n]*`|\(setting [^)]*", "".join(map(text_of, ("rules-file.md", "house-rules.md", "league.md")))
        )
    )
    keys = {field.encode_name for _path, kind in GENERATOR["rules_tables"]() for field in kind.fields}
    assert sorted(key for key in keys if not re.search(rf"(?<![\w-]){key}(?![\w-])", explained)) == []


def test_the_guides_are_short_and_the_readme_leads_to_every_page():
    assert sum(len(page.read_text("utf-8").split()) for page in (ROOT / "docs").glob("*.md")) <= MOST_WORDS_IN_GUIDES
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"({name_of(page)})" not in readme and not page.match("api-*")] == []


def test_it_words_each_rule_as_the_product_does():
    books = [warledger.reports.rulebook(warledger.create(rules=name).state().rules) for name in ("warzone", "40k")]
    for rule in {rule.id: rule for book in reversed(books) for rule in book}.values():
        assert f"| `{rule.id}` | {' '.join(rule.text.split())} | {' '.join(rule.readings)} |" in text_of(
            "house-rules.md"
        )
