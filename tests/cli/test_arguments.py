"""What every command does with its arguments."""

import os

import pytest
import typer

from starnotation.cli.main import application
from support import OPENING, run, run_installed, written

HUGE = "12345678901234567890"
NUMBER_METAVARS = ("N", "K", "SECONDS", "FIRST-LAST", "SECONDS+INCREMENT")
NUMBER_OPTIONS = [
    (name, parameter.opts[0])
    for name, command in typer.main.get_command(application()).commands.items()
    for parameter in command.params
    if parameter.metavar in NUMBER_METAVARS and parameter.name != "seed"
]
ARGUMENTS = {"match": ["level:1", "level:1", "-o", "match.txt"], "engine": []}


@pytest.mark.parametrize(("command", "option"), NUMBER_OPTIONS)
@pytest.mark.parametrize("number", [HUGE, f"-{HUGE}"])
def test_a_huge_number_is_a_usage_error(command, option, number):
    arguments = ARGUMENTS.get(command, [written("game.txt", OPENING)])
    assert run(command, *arguments, option, number).exit_code == 2


def test_a_seed_may_have_twenty_digits():
    assert run("match", *ARGUMENTS["match"], "--games", 2, "--seed", HUGE).exit_code == 0


@pytest.mark.parametrize(
    "arguments",
    [[], ["-", "-j", "0"], ["-", "-j", "257"], ["-", "-j", "two"], ["-", "--format", "xml"]],
)
def test_a_missing_or_wrong_value_is_a_usage_error(arguments):
    result = run("validate", *arguments, stdin=OPENING)
    assert (result.exit_code, "Usage:" in result.stderr) == (2, True)


def test_replay_is_view():
    game = written("game.txt", OPENING)
    replay, view = run("replay", game, "--move", 2), run("view", game, "--move", 2)
    assert (replay.exit_code, replay.stdout) == (0, view.stdout)


def test_ordinary_arguments_do_not_load_pydantic():
    arguments = ["validate", written("game.txt", OPENING), "-j1", "--format", "json", "--strict"]
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    imports = run_installed(*arguments, env=environment, check=True).stderr
    assert ("typer" in imports, "pydantic" in imports) == (True, False)


@pytest.mark.parametrize("name", ["./slip.star", "../club/slip.star", "{folder}/club/slip.star"])
@pytest.mark.parametrize("has_git_folder", [True, False])
def test_github_gets_a_path_from_the_repositorys_root(folder, monkeypatch, name, has_git_folder):
    os.mkdir("club")
    written("club/slip.star", "k3-l4")
    if has_git_folder:
        os.mkdir(".git")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(folder.parent if has_git_folder else folder))
    monkeypatch.chdir("club")
    report = run("validate", "--format", "github", name.format(folder=folder)).stdout
    assert report.startswith("::error file=club/slip.star,")
