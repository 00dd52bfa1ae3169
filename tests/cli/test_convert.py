import gzip
import json

import pytest

from support import OPENING, json_rows, run, run_installed, sample, small_disk, symlink, written


def test_an_invalid_game_is_reported_and_left_out():
    result = run("convert", "-", "--to", "jsonl", stdin=f"{OPENING}* k3-l4 * {OPENING}")
    assert result.exit_code == 1
    assert [len(game["moves"]) for game in json_rows(result.stdout)] == [4, 4]
    assert "error[occupied]" in result.stderr


def test_with_no_valid_game_the_array_is_empty():
    assert json.loads(run("convert", "-", "--to", "json", stdin="k3-l4").stdout) == []


def test_text_is_the_written_form():
    result = run("convert", "-", "--to", "text", stdin='[jumps "SHORT"] K3>M5 o15m13 m1-i5 * *')
    assert result.stdout == '[Jumps "short"]\n\n1. k3-m5 o15-m13\n2. m1-k3-i5\n* {*}\n'


def test_output_follows_a_link_and_keeps_permissions(folder):
    real = written("real.json", "old")
    real.chmod(0o640)
    symlink(real, "link.json")
    assert run("convert", "-", "-o", "link.json", stdin=OPENING).exit_code == 0
    assert (folder / "link.json").is_symlink()
    assert (len(json.loads(real.read_text())), real.stat().st_mode & 0o777) == (1, 0o640)


def test_output_named_gz_is_compressed(folder):
    run("convert", "-", "--to", "text", "-o", "out.gz", stdin=OPENING)
    assert gzip.decompress((folder / "out.gz").read_bytes()).decode() == OPENING + "*\n"


def test_output_never_destroys_its_input():
    source = written("game.txt", OPENING)
    symlink(source, "link.txt")
    assert run("convert", source, "-o", "link.txt").exit_code == 2
    assert source.read_text() == OPENING


def test_output_never_destroys_the_file_behind_standard_input():
    source = written("game.txt", OPENING)
    with source.open() as stream:
        assert run_installed("convert", "-", "-o", source, stdin=stream).returncode == 2
    assert source.read_text() == OPENING


@pytest.mark.parametrize(("inputs", "status"), [(["good.txt", "absent.txt"], 2), (["bad.txt"], 1)])
def test_a_failed_run_leaves_the_old_output(inputs, status):
    old = written("out.json", "old")
    written("good.txt", OPENING)
    written("bad.txt", "k3-l4")
    result = run("convert", *inputs, "-o", old)
    assert (result.exit_code, old.read_text()) == (status, "old")
    assert "out.json was not written" in result.stderr


@pytest.mark.parametrize("name", ["out.json", "out.parquet"])
def test_a_write_that_fails_midway_leaves_no_half_file(folder, name):
    text = sample("draw-600")
    result = run_installed("convert", "-", "-o", name, input=text, preexec_fn=small_disk(2_000))
    assert result.returncode == 2
    assert result.stderr.endswith(f"starnote: cannot write {name}: file too large\n")
    assert "Traceback" not in result.stderr
    assert list(folder.iterdir()) == []


def test_a_remark_on_many_games_is_made_once_with_their_count():
    games = f'[Event "Open"]\n{OPENING}{{Well played}} *\n'
    result = run(
        "convert",
        written("a.txt", games * 30),
        written("b.txt", games),
        "--to",
        "openspiel-histories",
    )
    (remark,) = [line for line in result.stderr.splitlines() if "no place" in line]
    assert "a.txt, game 1: " in remark
    assert "likewise a.txt, game 2; " in remark
    assert remark.endswith("31 games in all")


def test_games_that_a_format_cannot_hold_give_status_1_and_one_message():
    games = f'[Jumps "long"]\n{OPENING}*\n' * 30
    result = run("convert", "-", "--to", "cczero", stdin=f"{OPENING}*\n{games}")
    assert (result.exit_code, result.stderr.count("game 2: left out")) == (1, 1)
    assert "30 games in all" in result.stderr
    assert "game 3: left out" not in result.stderr


@pytest.mark.parametrize("command", ["convert", "find"])
def test_a_file_that_is_decoded_only_in_part_leaves_the_old_output(command):
    path = written("big.txt", (sample("draw-600") * 400).encode() + b'[Blue "\xe9"] *\n')
    old = written("out.txt", "old")
    result = run(command, path, "-o", old)
    assert (result.exit_code, "error[encoding]" in result.stderr) == (1, True)
    assert old.read_text() == "old"
