import gzip
import os
import signal
import subprocess

import pytest

import starnotation
from problem_examples import EXAMPLES
from starnotation.problems.problem import ERRORS, WARNINGS
from support import (
    OPENING,
    STARNOTE,
    json_rows,
    not_on_windows,
    run,
    run_installed,
    sample,
    written,
)


@pytest.mark.parametrize("code", [*ERRORS, *WARNINGS])
def test_the_report_for_each_code(code, snapshot):
    path = written("game.txt", EXAMPLES[code])
    (row,) = json_rows(run("validate", path, "--format", "json").stdout)
    assert {problem["code"] for problem in row["problems"]} == {code}
    result = run("validate", path)
    assert result.exit_code == (code in ERRORS)
    assert result.stdout == snapshot


def test_the_json_report(snapshot):
    path = written("game.txt", sample("anti-blocking-win") + EXAMPLES["cannot-hop"])
    assert run("validate", "--format", "json", path).stdout == snapshot


@pytest.mark.parametrize(
    ("flags", "status"),
    [([], 0), (["--strict"], 1), (["--strict", "--ignore", "route-omitted"], 0)],
)
def test_warnings_fail_only_when_strict(flags, status):
    assert run("validate", "-", *flags, stdin=EXAMPLES["route-omitted"]).exit_code == status


def test_quiet_prints_problems_alone():
    assert run("validate", "--quiet", "-", stdin=OPENING).stdout == ""
    assert "error[occupied]" in run("validate", "-q", "-", stdin=EXAMPLES["occupied"]).stdout


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--ignore", "occupied"], '"occupied" is an error'),
        (["--ignore", "nonsense"], "no problem code"),
        (["--encoding", "rot13"], "not a known text encoding"),
        (["--tag", "Jumps"], "NAME=VALUE"),
        (["--tag", "Jumps=maybe"], "short or long"),
        (["--tag", "Jump=long"], "one typo away from Jumps"),
    ],
)
def test_a_wrong_call(flags, reason):
    result = run("validate", "-", *flags, stdin=OPENING)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert reason in result.stderr


def test_a_supplied_tag_never_overrides_the_record_in_silence():
    untagged = sample("variants/long-jumps").replace('[Jumps "long"]\n', "")
    assert run("validate", "-", "--tag", "jumps=LONG", stdin=untagged).exit_code == 0
    result = run("validate", "-", "--tag", "Jumps=short", stdin=sample("variants/long-jumps"))
    assert result.exit_code == 0
    assert 'own [Jumps "long"] stands' in result.stderr


def test_a_file_that_cannot_be_read_costs_no_other():
    packed = gzip.compress(sample("draw-600").encode())
    paths = ["absent.txt", written("cut.gz", packed[:-20]), written("whole.gz", packed)]
    result = run("validate", "--format", "json", *paths)
    assert result.exit_code == 2
    assert [(row["file"], row["moves"]) for row in json_rows(result.stdout)] == [("whole.gz", 600)]
    absent, cut = result.stderr.splitlines()
    assert absent == "starnote: cannot read absent.txt: no such file or directory"
    assert "damaged or cut short" in cut


def test_a_records_text_stays_text():
    report = run("validate", "-", stdin="1. k3-m5 {[bold]\x1b[2J 跳} \x1b]0;x\x07").stdout
    assert "\x1b" not in report
    line, carets = report.splitlines()[3:5]
    assert "{[bold]\\x1b[2J 跳}" in line
    assert carets.index("^") == line.index("\\x1b]0") + 1


def test_a_long_line_is_cut_around_the_fault():
    report = run(
        "validate", "-", stdin=" ".join(sample("draw-600").split()[:900]) + " m9-m9"
    ).stdout
    assert max(map(len, report.splitlines()[2:5])) <= 100
    assert report.splitlines()[3].endswith("m9-m9")


def test_version_and_completion():
    assert run_installed("--version").stdout.split()[:2] == ["starnote", starnotation.__version__]
    asked = {"_STARNOTE_COMPLETE": "complete_bash", "COMP_WORDS": "starnote val", "COMP_CWORD": "1"}
    assert run_installed(env=os.environ | asked).stdout.split() == ["validate"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no device plays a full disk here")
def test_a_full_disk():
    with open("/dev/full", "w") as full:
        result = run_installed("validate", "-", input=OPENING, stdout=full)
    assert result.returncode == 2
    assert result.stderr == "starnote: cannot write the output: no space left on device\n"


def test_a_closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    result = run_installed("validate", "-", input=OPENING, stdout=writing)
    os.close(writing)
    assert result.returncode == 141
    assert result.stderr == "starnote: stopped: the output pipe was closed\n"


@not_on_windows("SIGINT for one process")
def test_ctrl_c_leaves_the_old_output_and_no_scratch_file(folder):
    old = written("out.json", "old")
    command = [STARNOTE, "convert", "-", "-o", "out.json"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # This is more than a pipe holds, so the command is reading by the time it is written.
        process.stdin.write(sample("draw-600").encode() * 60)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1] == b"starnote: interrupted\n"
    assert process.returncode == 130
    assert [path.name for path in folder.iterdir()] == ["out.json"]
    assert old.read_text() == "old"
