"""The conformance suite: on the product, against the referee, and its runner as a command."""

import subprocess
import sys
from itertools import product

import pytest
from lark import UnexpectedInput

from conformance import run as suite
from referee import Referee
from starnotation import Findings, to_text
from starnotation.formats.json.writer import game_text, json_line
from support import STARNOTE, verdict, verdicts

CASES = [case for level in suite.LEVELS for case in suite.load(level)]
# The referee is slow, so it counts no further than from this many positions.
MOST_POSITIONS = 250


def cases_with(key):
    cases = [case for case in CASES if key in case]
    return pytest.mark.parametrize("case", cases, ids=[case["name"] for case in cases])


def count(position, depth):
    moves = position.legal_moves()
    return len(moves) if depth == 1 else sum(count(position.after(m), depth - 1) for m in moves)


def lines(answer):
    return lambda data: "\n".join(map(answer, verdicts(data))).encode()


PRODUCT = {
    "check": lines(lambda checked: json_line(Findings.of(checked).to_json())),
    "read": lines(game_text),
    "write": lines(to_text),
    "count": lambda data, depth: b"%d" % count(verdict(data).start, int(depth)),
}


@cases_with("input")
def test_the_product_conforms(case):
    tasks = [task for task, key in suite.TASKS.items() if key in case]
    assert tasks
    for task, exact in product(tasks, (True, False)):
        assert suite.failures(task, case, PRODUCT[task], exact) == []


def test_only_the_first_error_of_an_invalid_game_is_required():
    def reported(text):
        return [without(Findings.of(checked).to_json(), "game") for checked in verdicts(text)]

    def differences(text):
        return [*suite.required_differences(reported("k3-m5 oops * l4-m5 *"), reported(text))]

    assert differences("k3-m5 oops * z1-z2 *\n")  # the second game is lost
    assert differences("k3-m5  ops * l4-m5 *")  # the error is misplaced
    assert differences("k3-m5 oops * l4-m5 * l4-m5 *")  # a game is invented
    assert not differences("k3-m5 oops * z1-z2 * l4-m5 *")


def texts_of_games(case):
    """Each game's text, after blank lines that keep its line numbers."""
    rows = case["input"].split("\n")
    starts = [expected["line"] - 1 for expected in case["verdicts"]]
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        yield "\n" * start + "\n".join(rows[start:end])


def without(expected, *keys):
    return {key: value for key, value in expected.items() if key not in keys}


def referee_of_input(text, expected):
    codes = {problem["code"] for problem in expected["problems"]}
    if codes & {"syntax", "unclosed-comment"}:
        with pytest.raises(UnexpectedInput):
            Referee(text)
        return None
    if codes & {"no-game", "too-large"}:
        assert (expected["valid"], expected["moves"]) == (False, 0)
        return None
    referee = Referee(text)
    assert [*suite.differences(without(expected, "line"), referee.verdict, "verdict")] == []
    return referee


@cases_with("verdicts")
def test_the_referee_agrees(case):
    is_strict = not case["name"].startswith("tolerated/")
    if is_strict:
        read = [*map(referee_of_input, texts_of_games(case), case["verdicts"])]
    if "written" not in case:
        assert not all(expected["valid"] for expected in case["verdicts"])
        return
    # A blank line parts two games unless it follows a tag.
    texts = case["written"].replace('"]\n\n', '"]\n').split("\n\n")
    written = [Referee(text) for text in texts]
    games = [referee.game for referee in written]
    for referee, expected in zip(written, case["verdicts"], strict=True):
        assert {problem["code"] for problem in referee.problems} <= {"unknown-tag"}
        same = without(expected, "line", "problems", "result")
        assert [*suite.differences(same, referee.verdict, "verdict")] == []
    assert [*suite.differences(case["games"], games, "games")] == []
    if is_strict:
        assert [referee.game for referee in read] == games


@cases_with("counts")
def test_the_referee_counts_the_same(case):
    start, counts = Referee(case["input"]).start, case["counts"]
    depth = 1 + sum(positions <= MOST_POSITIONS for positions in counts[:-1])
    assert [start.count(one + 1) for one in range(depth)] == counts[:depth]


def runner(*arguments):
    command = [sys.executable, "-I", "-S", suite.__file__, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize(
    ("task", "command"),
    [
        ("check", [STARNOTE, "validate", "--format", "json", "-"]),
        ("read", [STARNOTE, "convert", "--to", "jsonl", "-"]),
        ("write", [STARNOTE, "convert", "--to", "text", "-"]),
    ],
)
def test_the_runner_passes_the_commands_in_its_readme(task, command):
    done = runner(task, "--only", "every element", "--", *command)
    assert (done.returncode, done.stdout) == (0, "strict: 1 of 1 passed\n")


@pytest.mark.parametrize(
    ("task", "program", "reason"),
    [
        ("check", "", "got []"),
        ("check", "print('{}')", "a verdict needs valid"),
        ("check", "print('{\"valid\": 1}')", "expected true, got 1"),
        ("check", 'print(\'{"valid": false, "problems": []}\')', "expected no invalid game"),
        ("read", 'print(\'{"tags": {"Extra": ""}}\')', "Extra"),
        ("read", "print('ok')", "not one JSON value"),
        ("write", "raise SystemExit('broken')", "stderr: broken"),
        ("count", "import sys; print(14 * int(sys.argv[1]))", "counts[1]: expected 196, got 28"),
    ],
)
def test_the_runner_fails_a_wrong_answer(task, program, reason):
    name = "from the usual start" if task == "count" else "every element"
    done = runner(task, "--only", name, "--", sys.executable, "-S", "-c", program)
    assert done.returncode == 1
    assert reason in done.stdout


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["check"], "give the command"),
        (["check", "--only", "no such name", "--", "x"], "no case matches"),
        (["check", "--only", "every element", "--", "./absent"], "cannot run ./absent"),
    ],
)
def test_a_wrong_call_of_the_runner(arguments, reason):
    done = runner(*arguments)
    assert done.returncode == 2
    assert reason in done.stderr
