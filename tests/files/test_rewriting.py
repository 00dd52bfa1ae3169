"""Whatever `fmt`, `repair --write` and `edit` are pointed at, nothing is harmed."""

import difflib
import gzip
import io
import os
import signal
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from starnotation import read_games
from starnotation.files.write import StoredGame
from starnotation.formats.reading import ReadOptions
from support import OPENING, not_on_windows, run, run_installed, small_disk, symlink, written

TYPED = '[Event "Club"]\n1. K3xM5 o15m13 2. m1-i5'
TIDY = '[Event "Club"]\n\n1. k3-m5 o15-m13\n2. m1-k3-i5\n*\n'
SLIPPED = f'[Event "Club"]\n\n{OPENING.replace("m17-o15-q13", "m17-o15-q31")}*\n'


def tar_of(text):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        (member := tarfile.TarInfo("game.txt")).size = len(text)
        archive.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


def other_kinds(game):
    """Files with a game somewhere in them, by name."""
    texts = {
        "notes.md": f"Write moves like this:\n\n    {game}\n",
        "moves.py": f"# {game.splitlines()[0]}\n{game}\n",
        "page.txt": f"<!doctype html>\n<pre>\n{game}\n</pre>\n",
        "fenced.txt": f"Our game\n```\n{game}\n```\n",
        "tail.txt": f"{game}\nThanks to <b>all</b>\n",
        "script": f"#!/bin/sh\n{game}\n",
        "config": '[remote "origin"]\n\turl = x\n',
        "shopping.txt": "eggs\n*\n",
        "dump.txt": f"{game}\n" + "\0\1\2" * 5,
    }
    packed = {"backup.tar.gz": gzip.compress(tar_of(game)), "archive.txt": tar_of(game)}
    return {name: text.encode() for name, text in texts.items()} | packed


PROGRAMS = [
    'load("a.star", "b")\n\ndef build(\n    name,\n    *,\n    size = 1):\n    return name\n',
    "def later():\n    pass\n\ndef pick(\n  *,\n  n2, n1):\n    return n2 - n1  # k3-m5\n",
    "Date: Monday\n\n*\n",
    "1. e2-e4 e7-e5\n*\n\nnext week\n*\n",
]


@pytest.mark.parametrize("text", PROGRAMS, ids=range(4))
def test_a_file_with_no_tag_and_no_legal_route_is_refused(text):
    path = written("rules.star", text)
    for command in (["fmt"], ["fmt", "--tag", "Event=Cup"], ["repair", "--write"]):
        result = run(*command, path)
        assert (result.exit_code, path.read_text()) == (1, text)
        assert "no game with a tag or a legal route" in result.stderr
    piped = run("fmt", "-", stdin=text)
    assert (piped.exit_code, piped.stdout) == (1, text)
    with pytest.raises(ValueError, match="no game with a tag or a legal route"):
        StoredGame("rules.star", None, ReadOptions())


@pytest.mark.parametrize("text", ["1. k3-m55\n", "ml-k3 o15-m13 k3-m5\n", "l4-m55 k15-m13\n"])
def test_a_slip_in_the_first_move_does_not_hide_a_record(text):
    path = written("game.txt", text)
    result = run("repair", "--write", path)
    assert "is left as it is" not in result.stderr
    assert path.read_text() == run("repair", "-", stdin=text).stdout


@pytest.mark.parametrize("name", other_kinds(TYPED))
def test_another_kind_of_file_is_refused(name):
    for game, command in ((TYPED, ["fmt"]), (SLIPPED, ["repair", "--write"])):
        path = written(name, data := other_kinds(game)[name])
        result = run(*command, path)
        assert path.read_bytes() == data
        assert (result.exit_code, "is left as it is" in result.stderr) == (1, True)
    with pytest.raises(ValueError, match=r"it |a name"):
        StoredGame(name, 1, ReadOptions())


def test_our_own_page_is_refused_under_any_name():
    run("convert", written("game.txt", TIDY), "--to", "html", "-o", "page.txt")
    page = Path("page.txt").read_bytes()
    assert (run("fmt", "page.txt").exit_code, Path("page.txt").read_bytes()) == (1, page)


def test_a_link_is_judged_by_what_it_leads_to():
    symlink(written("notes.md", TYPED), "game.txt")
    assert (run("fmt", "game.txt").exit_code, Path("notes.md").read_text()) == (1, TYPED)


def test_markup_in_a_comment_or_a_tag_is_only_text():
    path = written("game.txt", '[Event "<b>x</b>"]\nk3m5 {``` </i> \1} # </u>')
    assert run("fmt", path).exit_code == 0
    assert "1. k3-m5" in path.read_text()


def test_the_filter_passes_another_kind_through():
    result = run("fmt", "-", stdin=(data := other_kinds(TYPED)["page.txt"]))
    assert (result.exit_code, result.stdout_bytes) == (1, data)


def test_a_folder_gives_only_its_records():
    os.makedirs("club/old")
    for name in ("a.txt", "b.STAR", "c.log", "d.md", "old/e.txt"):
        written(f"club/{name}", TYPED)
    if hasattr(os, "mkfifo"):
        os.mkfifo("club/pipe.txt")

    def tidy():
        return {p.name for p in Path("club").rglob("*") if p.is_file() and p.read_text() == TIDY}

    result = run("fmt", "club", "--exclude", "old/")
    assert (result.exit_code, tidy()) == (0, {"a.txt", "b.STAR"})
    assert "passed over 2 files" in result.stderr
    result = run("fmt", "club", "--include", "*.log", "--include", "*.md")
    assert (result.exit_code, tidy()) == (1, {"a.txt", "b.STAR", "c.log"})


@pytest.mark.parametrize("command", ["validate", "convert", "find", "stats"])
def test_every_command_takes_globs(command):
    os.makedirs("club/old")
    written("club/old/a.txt", TIDY), written("club/junk.bin", b"\0" * 99)
    for globs in (["--include", "old/*.txt"], ["--exclude", "*.bin"]):
        result = run(command, "club", *globs)
        assert (result.exit_code, "junk" in result.output) == (0, False)
    assert run(command, "club", "--include", "*.pgn").exit_code == 2


@pytest.mark.parametrize(
    ("name", "is_packed"), [("a.txt.GZ", True), ("a.txt", True), ("a.txt.gz", False)]
)
def test_a_file_keeps_its_compression(name, is_packed):
    pack, unpack = (gzip.compress, gzip.decompress) if is_packed else (bytes, bytes)
    symlink(path := written(name, pack(TYPED.encode())), "latest")
    assert run("fmt", "latest").exit_code == 0
    assert (unpack(path.read_bytes()), os.path.islink("latest")) == (TIDY.encode(), True)
    StoredGame("latest", 1, ReadOptions()).save("1. k3-m5\n*\n")
    assert unpack(path.read_bytes()) == b"1. k3-m5\n*\n"


@pytest.mark.parametrize("name", ["notes.md.bak", "tool.py~", "site.ini.1"])
def test_a_backup_of_another_kind_of_file_is_refused(name):
    assert (run("fmt", path := written(name, TYPED)).exit_code, path.read_text()) == (1, TYPED)


def test_a_file_that_cannot_be_written_costs_no_other():
    large = written("a.txt", text := f"{TYPED} *\n" * 200)
    result = run_installed(
        "fmt",
        large,
        small := written("b.txt", TYPED),
        preexec_fn=small_disk(4096),
    )
    assert (result.returncode, large.read_text(), small.read_text()) == (2, text, TIDY)
    assert "cannot write a.txt" in result.stderr
    assert sorted(os.listdir()) == ["a.txt", "b.txt"]


@not_on_windows("signal that lets a process clean up")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_hang_up_leaves_no_temporary_file(name):
    sent = getattr(signal, name)
    path = written("game.txt", TYPED)
    hung_up_while_writing = (
        f"import os; os.fsync = lambda _: os.kill(os.getpid(), {int(sent)}); "
        "from starnotation.cli.main import main; main()"
    )
    status = subprocess.call([sys.executable, "-c", hung_up_while_writing, "fmt", path])
    assert (status, os.listdir(), path.read_text()) == (128 + sent, ["game.txt"], TYPED)


scraps = st.sampled_from([TIDY, TIDY * 2, TYPED, "k3m5 * ", "1. k3-l4 *", "\n", "\r\n", "{\\}"])


@given(st.lists(scraps, max_size=12).map("".join))
def test_the_difference_applies(text):
    patch = run("fmt", "--diff", "-", stdin=text).stdout_bytes
    assert patched(text.encode(), patch) == run("fmt", "-", stdin=text).stdout_bytes


def patched(old, patch):
    before, after, at = old.splitlines(keepends=True), [], 0
    for line in patch.replace(b"\n\\ No newline at end of file\n", b"\0\n").splitlines(True)[2:]:
        sign, text = line[:1], line[1:].replace(b"\0\n", b"")
        if sign == b"@":
            (start, length), (new_start, new_length) = (
                [*map(int, span[1:].split(b",")), 1][:2] for span in line.split()[1:3]
            )
            after += before[at : (at := start - bool(length))]
            assert len(after) == new_start - bool(new_length)
            continue
        if sign != b"+":
            assert before[at] == text
            at += 1
        if sign != b"-":
            after.append(text)
    return b"".join(after + before[at:])


def test_the_difference_has_the_usual_form():
    old = f"{TIDY}\n" * 3 + TIDY.replace("k3-i5", "i5") + f"\n{TIDY}" * 3
    usual = difflib.unified_diff(
        old.splitlines(True), old.replace("m1-i5", "m1-k3-i5").splitlines(True), "g.txt", "g.txt"
    )
    assert run("fmt", "--diff", written("g.txt", old)).stdout == "".join(usual)


words = st.text("abzéñÅ<>/&'= ", min_size=1, max_size=12).map(str.strip).filter(bool)
records = st.tuples(
    st.lists(st.tuples(words, words, st.sampled_from(["k3m5", "k3-m55", "k3-k9"])), min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([".txt", ".star", ".txt.gz"]),
)


@settings(max_examples=30)
@given(
    st.lists(records, min_size=1, max_size=3),
    st.sets(st.sampled_from(sorted(other_kinds(TYPED))), max_size=4),
    st.sampled_from([[], ["--encoding", "windows-1252"]]),
)
def test_a_mixed_folder_loses_nothing(made, others, options):
    club = Path(tempfile.mkdtemp(dir="."))
    kept = {club / name: other_kinds(TYPED)[name] for name in others}
    said = {}
    for index, (games, encoding, line_end, ending) in enumerate(made):
        text = "".join(f'[Event "{tag}"]\n{{{note}}} {move} *\n' for tag, note, move in games[:4])
        data = text.replace("\n", line_end).encode(encoding)
        path = written(club / f"{index}{ending}", gzip.compress(data) if "gz" in ending else data)
        said[path] = [(tag, [" ".join(note.split())]) for tag, note, _ in games[:4]]
    for path, data in kept.items():
        path.write_bytes(data)

    def assert_nothing_is_lost():
        assert set(club.iterdir()) == {*kept, *said}
        assert {path: path.read_bytes() for path in kept} == kept
        for path, texts in said.items():
            games = [*read_games(path)]
            if not games[0].tags:
                games = read_games(path, encoding="cp1252")
            assert [(g.tags["Event"], [" ".join(g.comments[0].split())]) for g in games] == texts

    run("fmt", club, *options)
    assert_nothing_is_lost()
    for path in [*club.iterdir()]:
        run("repair", "--write", path, *options)
    assert_nothing_is_lost()
