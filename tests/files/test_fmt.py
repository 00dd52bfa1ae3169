import gzip
import os
import random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from starnotation import to_json, write_games
from strategies import SCRAPS, records, scraps
from support import OPENING, SAMPLES, run, sample, verdict, verdicts, written

UNTIDY = "Club night\r\n[jumps “SHORT”]\r\n3) K3xM5! o15m13 # good\r\n4) m1-i5 (l4-k5)"
TIDY = '[Jumps "short"]\n\n{Club night}\n1. k3-m5! o15-m13 {good}\n2. m1-k3-i5 (2. l4-k5)\n*\n'
BROKEN = '[Event "bad"]\r\n1.  K3–L4 \t\r\n*\r\n'


def test_a_file_is_rewritten_once():
    path = written("game.txt", UNTIDY)
    assert (run("fmt", path).exit_code, path.read_bytes().decode()) == (0, TIDY)
    stamp = path.stat().st_mtime_ns
    assert (run("fmt", path).stderr, path.stat().st_mtime_ns) == ("", stamp)


def test_the_result_reached_is_written():
    open_ended = sample("anti-blocking-win").replace("1-0", "*")
    assert run("fmt", "-", stdin=open_ended).stdout == sample("anti-blocking-win")


def test_check_and_diff_change_nothing():
    path = written("game.txt", "1. k3-m5 o15-m13\n2. m1-i5\n*\n")
    assert run("fmt", "--check", path).exit_code == 1
    result = run("fmt", "--diff", path)
    assert result.exit_code == 1
    assert "-2. m1-i5\n+2. m1-k3-i5\n" in result.stdout
    assert "m1-i5" in path.read_text()
    assert run("fmt", "--check", SAMPLES / "variants").exit_code == 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_game_with_an_error_keeps_its_bytes(jobs):
    path = written("games.txt", f"{UNTIDY} *\r\n{BROKEN}" * 100 + UNTIDY)
    result = run("fmt", path, "--jobs", jobs)
    assert result.exit_code == 1
    assert "games.txt:699:5 (game 200" in result.stderr
    assert path.read_bytes().decode() == f"{TIDY}\n{BROKEN}\n" * 100 + TIDY


def test_a_game_too_large_to_read_keeps_its_bytes():
    deep = "k3-m5 " + "(l4-m5 " * 70 + ")" * 70 + " *\n\n"
    assert run("fmt", "-", stdin=deep + UNTIDY).stdout == deep + TIDY


def test_an_unnamed_encoding_blocks_the_rewrite():
    data = '[Blue "Zoë"] k3m5'.encode("cp1252")
    path = written("game.txt", data)
    assert (run("fmt", path).exit_code, path.read_bytes()) == (1, data)
    assert run("fmt", "-", stdin=data).stdout_bytes == data
    assert run("fmt", path, "--encoding", "cp1252").exit_code == 0
    assert path.read_bytes().decode() == '[Blue "Zoë"]\n\n1. k3-m5\n*\n'


def test_utf16_becomes_utf8_and_gzip_stays_gzip():
    path = written("game.txt.gz", gzip.compress(UNTIDY.encode("utf-16")))
    run("fmt", path)
    assert gzip.decompress(path.read_bytes()).decode() == TIDY


def test_json_is_not_turned_into_text():
    data = run("convert", "-", stdin=OPENING).stdout
    path = written("game.json", data)
    result = run("fmt", path)
    assert (result.exit_code, path.read_text()) == (2, data)
    assert "convert --to text" in result.stderr


def content(data):
    return [to_json(one) if one.valid else one.first_error.code for one in verdicts(data)]


def assert_one_run_is_enough_and_changes_no_verdict(typed):
    once = run("fmt", "-", stdin=typed).stdout_bytes
    assert content(once) == content(typed)
    assert run("fmt", "-", stdin=once).stdout_bytes == once


def test_a_broken_game_does_not_become_valid_when_its_line_is_split():
    # The quotes are those of a spreadsheet's cell only if nothing else follows on the line.
    typed = b'"1;l4-m5" [Event "Cup"]\n1. K3M5 *\n\n1. O3M5 *\n'
    assert_one_run_is_enough_and_changes_no_verdict(typed)
    assert run("fmt", "-", stdin=typed).stdout.endswith("\n1. o3-m5\n*\n")


@given(st.lists(records | scraps | st.sampled_from([UNTIDY, BROKEN, OPENING]), max_size=4))
@example(["{\n1. k3-m5\rx", '[TargetLock "off"]\n1. k3-m5\n*\n'])
def test_fmt_is_idempotent_and_loses_nothing(parts):
    assert_one_run_is_enough_and_changes_no_verdict("\n".join(['[Event "first"]', *parts]).encode())


PIECES = [
    *(UNTIDY, BROKEN, OPENING, '[Event "Cup"]', '"1;k3-m5"', '"*"', "1. k3-m55 o15-m13", "k3m5"),
    *("*", "{a note}", "# a remark", "Club night", "Blue: Ann", "1. k3-l4"),
]


def jumble(rng):
    """Games and scraps that share lines, so that each depends on its neighbours."""
    pieces = [
        rng.choice(PIECES if rng.random() < 0.85 else SCRAPS) for _ in range(rng.randint(2, 7))
    ]
    return "".join(piece + rng.choice([" ", "\n", "\n", "\n\n"]) for piece in pieces).encode()


@pytest.mark.parametrize("seed", range(int(os.environ.get("STARNOTATION_SEEDS", 5))))
def test_no_rewrite_changes_the_verdict_of_another_game(seed):
    rng = random.Random(seed)
    for _ in range(20):
        typed = jumble(rng)
        assert_one_run_is_enough_and_changes_no_verdict(typed)
        before = content(typed)

        run("repair", "--write", path := written("games.txt", typed))
        for old, new in zip(before, content(path.read_bytes()), strict=True):
            assert new == old or (isinstance(old, str) and isinstance(new, dict)), typed

        try:
            write_games(written(path, typed), added := verdict(TIDY), append=True)
        except ValueError:
            assert path.read_bytes() == typed
        else:
            assert content(path.read_bytes()) == [*before, to_json(added)], typed
