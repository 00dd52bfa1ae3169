"""The README and the manual are held to the product, and stored records to their promise."""

import inspect
import json
import re
import shlex
import sys
from pathlib import Path

import pytest
import typer

import starnotation
from docs.make_docs import made
from docs.make_schemas import schemas
from samples.make_samples import samples
from starnotation.cli.main import application
from support import ROOT, run, verdict

READMES = [ROOT / folder / "README.md" for folder in (".", "samples", "tests/conformance")]
PAGES = [*READMES, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES if page.stem != "CHANGELOG")


def blocks(language):
    found = re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)
    return pytest.mark.parametrize("block", found, ids=range(len(found)))


@pytest.fixture(autouse=True)
def beside_the_samples(folder):
    (folder / "samples").symlink_to(ROOT / "samples")


@blocks("console")
def test_commands_print_what_is_shown(block):
    command, _, shown = block.partition("\n")
    assert run(*shlex.split(command.removeprefix("$ starnote "))).stdout == shown


@blocks("python")
def test_python_prints_what_its_comments_say(block, capsys):
    exec(block, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"(?m)^# (.*)", block)


@blocks("(?:star|json)")
def test_records_have_no_problem(block):
    assert verdict(block).problems == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_command_and_option_is_in_the_manual():
    for name, command in typer.main.get_command(application()).commands.items():
        assert f"starnote {name}" in MANUAL
        options = [option for one in command.params for option in one.opts if option[0] == "-"]
        assert [option for option in options if f"`{option}" not in MANUAL] == []


def source_of(kind):
    """From the .py, since the class may be compiled."""
    folder, _, name = sys.modules[kind.__module__].__file__.rpartition("/")
    return Path(folder, name.partition(".")[0] + ".py").read_text(encoding="utf-8")


def test_the_api_page_matches_the_api():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in starnotation.__all__ if f"`{name}" not in page] == []
    for name, arguments in re.findall(r"(?m)^\| `(\w+)\((.*?)\)`", page):
        parameters = inspect.signature(getattr(starnotation, name)).parameters
        assert re.findall(r"\w+", arguments) == list(parameters)
    for name, members in re.findall(r"(?m)^\| `([A-Z]\w+)` \| (.*)", page):
        kind = getattr(starnotation, name)
        for member in re.findall(r"`(\w+)", members):
            is_field = member in getattr(kind, "__dataclass_fields__", ())
            assert is_field or hasattr(kind, member) or f"self.{member}" in source_of(kind)


def test_generated_files_are_current():
    for name, text in made().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run make docs"
    for path, text in schemas().items():
        assert path.read_text(encoding="utf-8") == text, "run make docs"
    for name, text in samples():
        assert (ROOT / "samples" / f"{name}.txt").read_text() == text, "run make samples"


@pytest.mark.parametrize("name", ["version-1.txt", "version-1.json"])
def test_a_stored_record_opens_whole(name):
    stored = ROOT / "tests" / "stored"
    checked = verdict((stored / name).read_bytes())
    (expected,) = json.loads((stored / "version-1.json").read_text(encoding="utf-8"))
    expected["rules"] |= {"passes": "forced", "side_corners": "open"}  # keys added since
    assert checked.problems == []
    assert starnotation.to_json(checked, positions=True) == expected
