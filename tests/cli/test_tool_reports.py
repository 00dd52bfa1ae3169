"""`validate --format concise` and `github`, and the end of a problem's place."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from problem_examples import EXAMPLES
from strategies import damaged
from support import OPENING, json_rows, not_on_windows, run, sample, verdicts, written

TWO_PROBLEMS = "1. k3-m5 o15-m13\n2. m1-i5 m17-q13\n"


def reported(*arguments):
    return [
        (row["file"], problem)
        for row in json_rows(run("validate", "--format", "json", *arguments).stdout)
        for problem in row["problems"]
    ]


def test_concise_has_a_line_for_each_problem_and_nothing_else():
    files = written("a.star", TWO_PROBLEMS), written("b.star", OPENING), written("c.star", "")
    result = run("validate", "--format", "concise", *files)
    assert result.exit_code == 1
    assert [line.rpartition("]: ")[0] for line in result.stdout.splitlines()] == [
        "a.star:2:4: warning[route-omitted",
        "a.star:2:10: warning[route-omitted",
        "c.star:1:1: error[no-game",
    ]


@pytest.mark.parametrize("name", ["concise", "github"])
def test_strict_and_ignore_apply(name):
    command = "validate", "--format", name, written("a.star", TWO_PROBLEMS)
    assert [run(*command).exit_code, run(*command, "--strict").exit_code] == [0, 1]
    result = run(*command, "--strict", "--ignore", "route-omitted")
    assert (result.exit_code, result.stdout) == (0, "")


@not_on_windows("colons or line ends in a file's name")
def test_github_escapes_names_and_messages():
    name = written("a,b:5%\n::error::.star", '[Jumps "50%\x1b"]')
    (line,) = run("validate", "--format", "github", name).stdout.splitlines()
    properties, message = line.removeprefix("::error ").split("::", 1)
    assert properties == (
        "file=a%2Cb%3A5%25%0A%3A%3Aerror%3A%3A.star,"
        "line=1,col=1,endLine=1,endColumn=15,title=starnote (bad-tag)"
    )
    assert '"50%25\\x1b"' in message


def test_github_gives_the_fix_and_no_columns_across_lines():
    result = run("validate", "--format", "github", written("a.star", f"A\nB\n{TWO_PROBLEMS}"))
    prose, move, _ = result.stdout.splitlines()
    assert prose.startswith("::warning file=a.star,line=1,endLine=2,title=starnote (loose-text)::")
    assert "%0Awrite m1-k3-i5" in move


@pytest.mark.parametrize("editor", ["vim", "nvim"])
def test_the_default_quickfix_format_reads_concise(editor):
    if not shutil.which(editor):
        pytest.skip(f"{editor} is not on the path")
    rng = random.Random(1)
    texts = [*EXAMPLES.values(), *(damaged(sample("annotated"), rng) for _ in range(60))]
    texts.append('[Jumps "long 2: no"]')
    files = [written(f"game {number}.star", text) for number, text in enumerate(texts)]
    written("report", run("validate", "--format", "concise", *files).stdout)
    entries = "map(getqflist(), '[bufname(v:val.bufnr), v:val.lnum, v:val.col]')"
    commands = ["cgetfile report", f"call writefile([json_encode({entries})], 'list')", "qa!"]
    arguments = [word for command in commands for word in ("-c", command)]
    subprocess.run([editor, "--clean", "-i", "NONE", "-es", *arguments], check=True, timeout=60)
    expected = [[file, one["line"], one["column"]] for file, one in reported(*files)]
    assert json.loads(Path("list").read_text()) == expected


def offset(text, line, column):
    return sum(map(len, text.split("\n")[: line - 1])) + line - 1 + column - 1


@pytest.mark.parametrize(
    ("text", "at_fault"),
    [
        ("{😀} 1. ｋ３ － ｌ４!", "ｋ３ － ｌ４"),
        (f"Club\nnight\n{OPENING}", "Club\nnight"),
        ("1. k3-m5\n2. {one\ntwo}", "{one\ntwo}"),
        ('[Event "x"] [ Pieces  "12" ]', '[ Pieces  "12" ]'),
        ('{"moves": [\n{"route":\n["k3", "l4"]}]}', '{"route":\n["k3", "l4"]}'),
    ],
)
def test_a_problem_ends_just_past_the_text_at_fault(text, at_fault):
    ((_, one),) = reported(written("a.star", text))
    start, end = (offset(text, one[f"{at}line"], one[f"{at}column"]) for at in ("", "end_"))
    assert text[start:end] == at_fault


def test_every_end_is_in_its_line_and_a_suggestion_removes_its_problem():
    rng, applied = random.Random(2), 0
    starts = [text for text in EXAMPLES.values() if isinstance(text, str)] + [sample("annotated")]
    for text in [*starts, *(damaged(rng.choice(starts), rng) for _ in range(600))]:
        text = text.replace("\r", "\n")
        for one in (problem for game in verdicts(text) for problem in game.problems):
            assert (one.line, one.column) <= (one.end_line, one.end_column)
            # A problem has at least one column, even on an empty line.
            last_line = text.split("\n")[one.end_line - 1] or " "
            assert one.end_column <= len(last_line) + 1, (text, one)
            if one.suggestion:
                start = offset(text, one.line, one.column)
                end = offset(text, one.end_line, one.end_column)
                fixed = text[:start] + one.suggestion + text[end:]
                left = [(p.code, p.line, p.column) for v in verdicts(fixed) for p in v.problems]
                assert (one.code, one.line, one.column) not in left, (text, one)
                applied += 1
    assert applied > 50
