"""What is shipped beside the code: the pre-commit hooks and the sdist."""

import shlex
import subprocess
from pathlib import Path

import pytest
import yaml
from setuptools.command.egg_info import FileList

from support import ROOT, run, written

HOOKS = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())


@pytest.mark.parametrize("hook", HOOKS, ids=lambda hook: hook["id"])
def test_a_hook_takes_a_file_whose_name_starts_with_a_dash(hook):
    _, *arguments = *shlex.split(hook["entry"]), *hook["args"]
    assert run(*arguments, written("-a.star", "k3m5")).exit_code == 0
    result = run(*arguments, written("-a.star", "k3-m5 k15-l14"))
    assert (result.exit_code, "error[occupied]" in result.output) == (1, True)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_the_sdist_has_all_that_the_tests_use(monkeypatch):
    monkeypatch.chdir(ROOT)
    shipped = FileList()
    for line in Path("MANIFEST.in").read_text().splitlines():
        shipped.process_template_line(line)
    used = [
        "tests",
        "benchmarks",
        "harness",
        "docs",
        "samples",
        "training",
        "Makefile",
        ".pre-commit*",
    ]
    tracked = subprocess.check_output(["git", "ls-files", *used], text=True).splitlines()
    assert {*map(Path, tracked)} - {*map(Path, shipped.files)} == set()
