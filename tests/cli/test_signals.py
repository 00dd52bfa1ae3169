"""Commands with workers end at once on a signal, and leave no process or file behind."""

import _thread
import os
import signal
import subprocess
import threading
import time
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress

import psutil
import pytest

from starnotation import check_files, match
from support import OPENING, STARNOTE, is_running, not_on_windows, sample, written

pytestmark = not_on_windows("process groups")
PATIENCE = 60  # seconds; a hang lasts for ever

COMMANDS = [
    ["find", "games.txt"],
    ["find", "games.txt", "-o", "out.txt"],
    ["convert", "games.txt", "--to", "csv", "--positions"],
    ["fmt", "--diff", "games.txt"],
    ["hint", "open.txt", "--nodes", "1", "--format", "json"],
    ["match", "level:8", "level:8", "--time", "600", "-o", "match.txt"],
]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def with_workers(arguments):
    """The command, once both workers have started. Nothing reads its output."""
    written("games.txt", sample("filled-win") * 10_000)
    written("open.txt", f"{OPENING}*\n" * 10_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [STARNOTE, *arguments, "-j2"], start_new_session=True, **pipes
    ) as process:
        try:
            parent = psutil.Process(process.pid)
            wait_until(lambda: len(parent.children(recursive=True)) >= 2)
            yield process, parent.children(recursive=True)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize("arguments", COMMANDS, ids=" ".join)
@pytest.mark.parametrize(
    ("name", "to_group"), [("SIGTERM", True), ("SIGHUP", True), ("SIGTERM", False)]
)
def test_a_signal_ends_the_command_and_its_workers(folder, arguments, name, to_group):
    number = getattr(signal, name)
    with with_workers(arguments) as (process, workers):
        (os.killpg if to_group else os.kill)(process.pid, number)
        assert process.wait(PATIENCE) == 128 + number
        wait_until(lambda: not any(is_running(worker.pid) for worker in workers))
        assert process.stderr.read() == b""
    assert {path.name for path in folder.iterdir()} <= {"games.txt", "open.txt", "match.txt"}


def test_a_signal_ends_a_command_whose_output_is_not_read():
    with with_workers(["validate", "games.txt"]) as (process, _):
        process.stdout.read(1)
        wait_until(lambda: psutil.Process(process.pid).cpu_percent(0.2) == 0)
        os.killpg(process.pid, signal.SIGTERM)
        assert process.wait(PATIENCE) == 143


def test_a_worker_that_is_killed_while_it_sends_a_result_is_an_error():
    with with_workers(["convert", "games.txt", "--to", "csv", "--positions"]) as (process, workers):
        process.send_signal(signal.SIGSTOP)  # so that the workers fill their pipes
        wait_until(lambda: all(worker.cpu_percent(0.2) == 0 for worker in workers))
        workers[-1].kill()
        process.send_signal(signal.SIGCONT)
        _, errors = process.communicate(timeout=PATIENCE)
        assert (process.returncode, b"a worker process failed" in errors) == (2, True)


class NeverAnswers(Executor):
    """Sends a Ctrl-C that does not wake the main thread, as when one comes just before a wait."""

    def __init__(self):
        self.future = Future()
        self.timers = [
            threading.Timer(0.2, _thread.interrupt_main),
            threading.Timer(PATIENCE, self.future.set_result, [None]),
        ]

    def submit(self, *_):
        for timer in self.timers:
            timer.start()
        return self.future


@pytest.mark.parametrize(
    "call",
    [
        lambda **workers: list(check_files(written("game.txt", OPENING), **workers)),
        lambda **workers: match(["level:1", "level:2"], "match.txt", games=1, **workers),
    ],
    ids=["check_files", "match"],
)
def test_a_ctrl_c_that_wakes_nobody_still_ends_the_wait_for_workers(call):
    executor = NeverAnswers()
    with pytest.raises(KeyboardInterrupt):
        call(executor=executor, in_flight=1)
    executor.timers[1].cancel()
    assert not executor.future.done() or executor.future.cancelled()
