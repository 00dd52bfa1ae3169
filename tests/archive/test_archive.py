import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from starnotation import check_files
from starnotation.archive import statistics
from starnotation.notation import split
from strategies import damaged
from support import OPENING, SAMPLES, json_rows, run, sample, verdict, verdicts, written


def mixed_archive(count):
    rng, texts = random.Random(5), [sample(name) for name in ("filled-win", "annotated", "setup")]
    texts += [f"{OPENING}*\n", f"1. k3-m5 {{a\n*\n\n{OPENING}}}\n*\n"]
    games = (rng.choice(texts) for _ in range(count))
    return "\n".join(damaged(text, rng) if rng.random() < 0.2 else text for text in games)


def test_runs_change_no_verdict(monkeypatch):
    monkeypatch.setattr(split, "RUN_SIZE", 900)
    path = written("games.txt", mixed_archive(400) + OPENING)
    one_by_one = [(one.game.source.line, one.problems) for one in verdicts(path.read_bytes())]
    found = list(check_files([path]))
    assert [(one.source.line, one.problems) for one in found] == one_by_one
    assert [one.source.number for one in found] == list(range(1, len(found) + 1))


@pytest.mark.parametrize(
    "command",
    [["validate"], ["convert", "--to", "csv"], ["find", "--unique"], ["stats", "--format", "json"]],
    ids=" ".join,
)
def test_output_does_not_depend_on_jobs(command):
    paths = [written("a.txt", mixed_archive(350)), written("b.txt", OPENING)]
    one, three = (run(*command, *paths, "--jobs", jobs) for jobs in (1, 3))
    assert one.stdout
    assert (one.stdout, one.stderr, one.exit_code) == (three.stdout, three.stderr, three.exit_code)


def die(_):
    os._exit(9)


def test_a_worker_that_dies_is_an_error(monkeypatch):
    monkeypatch.setattr(statistics, "game_summary", die)
    result = run("stats", written("a.txt", OPENING), "--jobs", 2)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "a worker process failed" in result.stderr


def test_the_batch_call_takes_any_executor():
    from dask.distributed import Client

    paths = [written("a.txt", mixed_archive(350)), SAMPLES / "variants"]
    here = list(check_files(paths))
    with ThreadPoolExecutor(2) as threads:
        assert list(check_files(paths, executor=threads)) == here
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with Client(n_workers=2, threads_per_worker=1, **local) as client:
        assert list(check_files(paths, executor=client.get_executor(pure=False))) == here


def test_folders_are_read_in_order_without_hidden_files(folder):
    for name in ("games/b.txt", "games/a/z.txt", "games/.hidden"):
        (folder / name).parent.mkdir(exist_ok=True)
        written(name, OPENING)
    (folder / "empty").mkdir()
    result = run("validate", "games", "empty", "--format", "json")
    assert [row["file"] for row in json_rows(result.stdout)] == ["games/a/z.txt", "games/b.txt"]
    assert result.exit_code == 2
    assert "empty: it is a folder with no files" in result.stderr


LIBRARY = {
    "won": sample("filled-win").replace("A race to the end", "won"),
    "short": '[Event "short"][Blue "Ann"] 1. k3-m5 o15-m13 2. m1-i5 j14-i13 3. l4-k5',
    "again": '[Event "again"]\n\n1. k3-m5 o15-m13\n2. m1-k3-i5 j14-i13\n3. l4-k5\n*\n',
    "mirror": '[Event "mirror"] 1. o3-m5 k15-m13 2. m1-q5 p14-q13 3. n4-o5 *',
    "transposed": '[Event "transposed"] 1. k3-m5 j14-i13 2. m1-i5 o15-m13 *',
    "resigned": '[Event "resigned"][Jumps "long"][Termination "time"] 1. k3-m5 0-1',
    "bad": '[Event "bad"] 1. k3-m5 o15-o13',
}
SHORT = verdict(LIBRARY["short"]).positions()[4]


@pytest.mark.parametrize(
    ("flags", "events"),
    [
        ([], " ".join(LIBRARY)),
        (["--tag-is", "event=again"], "again"),
        (["--tag-is", "Jumps=SHORT", "--max-moves", 1], "bad"),
        (["--player", "ann"], "short"),
        (["--winner", "coral"], "resigned"),
        (["--ending", "filled"], "won"),
        (["--min-moves", 5, "--max-moves", 5], "short again mirror"),
        (["--opening", "1. k3-m5 o15-m13 2. m1-i5"], "short again"),
        (["--opening", "k3-m5 o15-m13 m1-k3-i5", "--mirror"], "short again mirror"),
        (["--position", SHORT.setup], "short again transposed"),
        (["--position", SHORT.setup, "--mirror"], "short again mirror transposed"),
        (["--position", SHORT.setup.replace("next: Blue", "next: Coral")], ""),
        (["--invalid"], "bad"),
        (["--valid", "--unique"], "won short mirror transposed resigned"),
        (["--unique", "--mirror"], "won short transposed resigned bad"),
    ],
    ids=str,
)
def test_find(flags, events):
    path = written("games.txt", "\n".join(LIBRARY.values()))
    printed = run("find", path, *flags).stdout
    found = verdicts(printed) if printed else []
    assert [one.game.tags["Event"] for one in found] == events.split()
    assert [one.valid for one in found] == [event != "bad" for event in events.split()]
    assert run("find", path, *flags, "--count").stdout == f"{len(found)}\n"


@pytest.mark.parametrize(
    "flags",
    [
        ["--winner", "Red"],
        ["--opening", "k3"],
        ["--position", "Blue: m1; Coral:"],
        ["--valid", "--invalid"],
    ],
    ids=str,
)
def test_a_query_that_cannot_be_meant(flags):
    result = run("find", "-", *flags, stdin=OPENING)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
