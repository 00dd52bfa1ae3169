"""The modules that Cython compiles: they are current, and a wrong call cannot harm them."""

import ast
import os
import subprocess
import sys
import sysconfig
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from starnotation import Position, Rules
from starnotation.rules import kernel
from support import ROOT, run

SOURCES = [types.with_suffix(".py") for types in sorted(ROOT.glob("src/**/*.pxd"))]
each_source = pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
IS_COMPILED = not kernel.__file__.endswith(".py")


def test_the_version_says_whether_it_is_compiled():
    how = "compiled" if IS_COMPILED else "uncompiled"
    assert run("--version").stdout.endswith(f" ({how})\n")
    assert os.environ.get("STARNOTATION_EXPECT", how) == how


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="not free-threaded")
def test_only_a_compiled_build_turns_the_gil_on_and_it_prints_no_warning():
    program = "import sys, starnotation; starnotation.analyse; print(sys._is_gil_enabled())"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (f"{IS_COMPILED}\n", "")


@each_source
def test_a_build_is_no_older_than_its_source(source):
    name = ".".join(source.relative_to(ROOT / "src").with_suffix("").parts)
    loaded = Path(import_module(name).__file__)
    assert (loaded.suffix != ".py") == IS_COMPILED
    assert loaded.suffix == ".py" or loaded.stat().st_mtime >= source.stat().st_mtime


@each_source
def test_no_comprehension_stands_outside_a_function(source):
    """Cython 3.3 drops a reference to None for each, which ends Python 3.11 and earlier."""
    waiting = [ast.parse(source.read_text(encoding="utf-8"))]
    for node in waiting:
        assert not isinstance(node, ast.comprehension)
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            waiting += ast.iter_child_nodes(node)


@pytest.mark.parametrize(
    "call",
    [
        lambda board: Position(Rules(), b"\1" * 120).legal_moves(),
        lambda board: board.play(bytes([3, 121])),
        lambda board: board.snapshots([bytes([255, 3])]),
        lambda board: board.routes_from(121),
        lambda board: board.routes_from(-1),
        lambda board: board.hop_landings(200),
        lambda board: kernel.KernelRules(SimpleNamespace(targets=[{0}] * 7)),
        lambda board: kernel.KernelRules(SimpleNamespace(targets=[{0}, {121}])),
    ],
)
def test_the_kernel_checks_what_comes_in(call):
    with pytest.raises(ValueError, match=r"hole|cells|targets"):
        call(Position.start().board())
