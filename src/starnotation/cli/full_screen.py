"""Run a full-screen Textual application, even if standard input or error is redirected."""

import os
import sys

from textual.app import App

from starnotation.cli.output import Failure


def run_app(app: App[int]) -> int:
    if not os.isatty(0):
        try:
            os.dup2(os.open("CONIN$" if sys.platform == "win32" else "/dev/tty", os.O_RDWR), 0)
        except OSError:
            raise Failure("there is no terminal to read keys from; try starnote show") from None
    # Textual draws on standard error, so point that at the terminal while it runs.
    errors = os.dup(2)
    if not os.isatty(2):
        os.dup2(1, 2)
    try:
        return app.run() or app.return_code or 0
    finally:
        os.dup2(errors, 2)
        os.close(errors)
