"""Redirections, colour settings, spreadsheets, fonts, and what Windows does otherwise."""

import csv
import errno
import io
import os
import sys
import threading
from pathlib import Path

import pytest

from harness.terminal import Terminal
from starnotation.cli import output
from starnotation.files import replace as replacing
from starnotation_viewer.pictures import raster
from support import OPENING, only_on_windows, run, run_installed, written


@pytest.mark.parametrize("command", ["view", "edit"])
def test_the_screen_is_drawn_though_errors_are_redirected(command):
    with Terminal(command, written("game.txt", OPENING), errors_to="log") as terminal:
        terminal.wait_for("game 1/1")
    assert Path("log").read_text() == ""


def test_an_empty_no_color_leaves_colour_on():
    with Terminal("view", written("game.txt", OPENING), NO_COLOR="") as terminal:
        terminal.wait_for("game 1/1", "▐B▌")
        cells = [cell for line in terminal.screen.buffer.values() for cell in line.values()]
    assert any(len(set(cell.bg[::2])) > 1 for cell in cells if cell.bg != "default")


@pytest.mark.parametrize("command", ["validate", "stats"])
@pytest.mark.parametrize("force", ["1", ""])
def test_force_color_reaches_a_pipe(command, force):
    env = {**os.environ, "FORCE_COLOR": force, "NO_COLOR": "", "TERM": "xterm"}
    result = run_installed(command, written("game.txt", OPENING), env=env)
    assert ("\x1b[" in result.stdout) == bool(force)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_no_cell_is_a_formula_under_any_separator(separator):
    text = '[Blue "a;=1+1"][Coral "b; \\"@x"] k3-m5 {c\n-2} o15-m13 {d;+3;-4} *'
    table = run("convert", "-", "--to", "csv", stdin=text).stdout
    cells = [cell for row in csv.reader(io.StringIO(table), delimiter=separator) for cell in row]
    assert "=1+1" in table
    assert [cell for cell in cells if cell.strip(' "').startswith(tuple("=+-@"))] == []


def test_pictures_have_accents_without_a_system_font(monkeypatch):
    monkeypatch.setattr(raster, "_SYSTEM_FONTS", ())
    pictures = {
        run("convert", "-", "--to", "png", stdin=f'[Blue "{name}"] k3-m5').stdout_bytes
        for name in ("é", "Ł", "ж", "\u0e01", "\u0e02")
    }
    assert len(pictures) == 4  # only the two Thai letters are the same box


def test_an_unknown_ending_is_told():
    game = written("game.txt", OPENING)
    assert "no format ends in .jpg" in run("convert", game, "-o", "pic.jpg").stderr
    assert run("convert", game, "-o", "page.htm").stderr == ""
    assert Path("page.htm").read_text(encoding="utf-8").lower().startswith("<!doctype html")


def test_windows_has_its_own_closed_pipe(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(output.Failure) as raised, output.writing():
        raise OSError(errno.EINVAL, "Invalid argument")
    assert raised.value.status == output.PIPE_CLOSED


def test_a_rewrite_waits_for_a_reader_to_close_the_file():
    path = written("game.txt", "k3m5")
    closer = threading.Timer(1, path.open().close)
    closer.start()
    assert (run("fmt", path).exit_code, path.read_text()) == (0, "1. k3-m5\n*\n")
    closer.join()


@only_on_windows
def test_a_file_that_stays_open_is_left_as_it_is(monkeypatch):
    monkeypatch.setattr(replacing, "_SECONDS_FOR_ACCESS", 0.1)
    with (path := written("game.txt", "k3m5")).open():
        result = run("fmt", path)
    assert (result.exit_code, path.read_text(), os.listdir()) == (2, "k3m5", ["game.txt"])
    assert "another program has it open" in result.stderr
