"""Wildcards where the shell leaves them to us, and outputs that are also inputs."""

import os
from pathlib import Path

import pytest

from starnotation import HOLES, match
from starnotation.cli import main
from support import OPENING, json_rows, only_on_windows, run, run_installed, written

TYPED = "k3m5 o15m13"
LEVELS = ["level:1", "level:2"]


@pytest.fixture
def windows_shell(monkeypatch):
    monkeypatch.setattr(main, "_SHELL_EXPANDS", False)


def validated(*arguments):
    return [
        row["file"] for row in json_rows(run("validate", "--format", "json", *arguments).stdout)
    ]


@only_on_windows
def test_a_wildcard_is_expanded_in_a_file_argument_and_in_no_option():
    os.mkdir("games")
    for name in ("draft-here.txt", "loose.star", "games/draft-1.txt", "games/final.txt"):
        written(name, TYPED)
    assert run_installed("fmt", "games", "*.star", "--exclude", "draft*").returncode == 0
    untouched = {path.name for path in Path().rglob("*.*") if path.read_text() == TYPED}
    assert untouched == {"draft-here.txt", "draft-1.txt"}
    tags = ["--tag", "Event=%PATH%", "--to", "text"]
    assert '[Event "%PATH%"]' in run_installed("convert", "loose.star", *tags).stdout


@pytest.mark.usefixtures("windows_shell")
def test_wildcards_give_files_in_name_order_and_brackets_are_first_literal():
    for name in ("b.txt", "a.txt", "[a].txt"):
        written(name, OPENING)
    assert validated("?.txt") == validated("[ab].txt") == ["a.txt", "b.txt"]
    assert validated("[a].txt") == validated("[a].*") == ["[a].txt"]
    assert "cannot read c*.txt" in run("validate", "c*.txt").stderr


@pytest.mark.usefixtures("windows_shell")
def test_a_command_for_one_file_takes_a_wildcard_that_matches_one():
    written("a.txt", OPENING), written("b.txt", OPENING)
    assert run("show", "a*").exit_code == 0
    result = run("show", "*.txt")
    assert (result.exit_code, "*.txt matches 2 files" in result.stderr) == (2, True)


@pytest.mark.usefixtures("windows_shell")
def test_a_tilde_is_the_home_folder_in_arguments_and_file_options(folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    written("a.txt", OPENING)
    assert run("convert", "~/a.txt", "-o", "~/a.json").exit_code == 0
    assert Path("a.json").exists()


@pytest.mark.usefixtures("windows_shell")
@pytest.mark.parametrize(
    "arguments",
    [
        ["convert", "a.log", "--holes", "names.txt", "-o", "names.txt"],
        ["convert", "a.log", "--holes", "names.txt", "-o", "other-name.txt"],
        ["stats", "a.log", "--holes", "names.txt", "-o", "./names.txt"],
        ["stats", "book", "-o", "book/start.txt"],
        ["convert", "book/*.txt", "-o", "book/start.txt"],
        ["match", *LEVELS, "--openings", "book/start.txt", "-o", "book/start.txt"],
        ["match", *LEVELS, "--openings", "book", "-o", "book/start.txt"],
    ],
    ids=" ".join,
)
def test_no_command_overwrites_an_input(arguments):
    os.mkdir("book")
    inputs = {
        "a.log": "hk3 hm5\nho15 hm13\n",
        "names.txt": " ".join(f"h{name}" for name in HOLES),
        # A match would take this for a game of its own that was cut short, and drop it.
        "book/start.txt": f'[Source "starnote match"]\n\n{OPENING}',
    }
    for name, text in inputs.items():
        written(name, text)
    os.link("names.txt", "other-name.txt")
    result = run(*arguments)
    assert (result.exit_code, "is also an input" in result.stderr) == (2, True)
    assert {name: Path(name).read_text() for name in inputs} == inputs


def test_the_library_keeps_a_matchs_openings_too():
    book = written("book.txt", text := f'[Source "starnote match"]\n\n{OPENING}')
    with pytest.raises(ValueError, match="is also an input"):
        match(LEVELS, book, openings=book, games=1)
    assert book.read_text() == text


def test_an_excluded_file_is_no_input():
    written("a.txt", OPENING), written("all.json", "old")
    assert run("convert", ".", "--exclude", "*.json", "-o", "all.json").exit_code == 0
