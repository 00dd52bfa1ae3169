"""The `starnote` application: the list of commands, start-up, and exit statuses."""

import gc
import os
import signal
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from enum import EnumMeta
from functools import partial, wraps
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from starnotation import __version__
from starnotation.archive.batch import STOP_SIGNALS
from starnotation.cli import output
from starnotation.cli.file_parameters import with_file_parameters
from starnotation.paths import HardLinkWarning
from starnotation.problems.problem import UsageError
from starnotation.rules import kernel

# The sections of --help. Command NAME is the function NAME in commands/NAME.py.
_SECTIONS = {
    "Check and repair records": ("validate", "explain", "fmt", "repair"),
    "Watch, write and play a game": ("view", "show", "edit", "play"),
    "Get advice": ("hint", "review", "puzzles"),
    "Convert and search archives": ("convert", "find", "stats", "explore"),
    "Run engines": ("match", "engine"),
    "Work in a text editor": ("lsp",),
}
COMMANDS = tuple(name for names in _SECTIONS.values() for name in names)
_LARGEST_NUMBER = 10**15


class _SectionedHelp(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _convert_quickly(self.get_params(ctx))
        return super().parse_args(ctx, args)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return super().get_command(ctx, "view" if cmd_name == "replay" else cmd_name)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for section, names in _SECTIONS.items():
            with formatter.section(section):
                helps = [(name, self.commands[name].help or "") for name in names]
                formatter.write_dl([(name.ljust(width), text) for name, text in helps])


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Warn of an option that is given more than once and takes only one value."""
        _, _, given = self.make_parser(ctx).parse_args([*args])
        for option, times in Counter(given).items():
            has_one_value = not option.multiple and not getattr(option, "is_flag", False)
            if times > 1 and has_one_value and not ctx.resilient_parsing:
                name = max(option.opts, key=len)
                output.print_message(f"{name} is given {times} times, and only the last one counts")
        _convert_quickly(self.get_params(ctx))
        rest = super().parse_args(ctx, args)
        for parameter in self.params:
            value = ctx.params.get(parameter.name)
            is_huge = isinstance(value, int | float) and abs(value) > _LARGEST_NUMBER
            if is_huge and parameter.name != "seed":
                raise typer.BadParameter(f"{value} is too large", ctx, param_hint=parameter.opts[0])
        return rest


def _convert_quickly(parameters: list[Any]) -> None:
    """From 0.29, Typer loads Pydantic to convert any value, which adds half to a short run."""
    for parameter in parameters:
        if hasattr(parameter, "type_descriptor"):
            parameter.process_value = partial(_converted, parameter)


def _converted(parameter: Any, ctx: Any, value: Any) -> Any:
    """Convert an ordinary value here, and leave any other, and every error, to Typer."""
    kind = parameter.type_descriptor.annotation
    if value is None and not parameter.required:
        return None
    if value is not None and not parameter.callback:
        if kind == list[str]:
            return list(value)
        if kind in (str, int) or isinstance(kind, EnumMeta):
            with suppress(ValueError):
                found = kind(value)
                if kind is not int or (parameter.min or 0) <= found <= (parameter.max or found):
                    return found
    return type(parameter).process_value(parameter, ctx, value)


def application(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="starnote",
        cls=_SectionedHelp,
        callback=_starnote,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in commands:
        command = getattr(import_module(f"starnotation.cli.commands.{name}"), name)
        app.command(cls=_Command)(_with_exit_status(with_file_parameters(command)))
    return app


def _with_exit_status(command: Callable[..., int]) -> Callable[..., None]:
    @wraps(command)
    def run(**arguments: object) -> None:
        try:
            with _warnings_as_messages():
                status = command(**arguments)
            with output.writing():
                sys.stdout.flush()
        except output.Failure as failure:
            if str(failure):
                output.print_message(str(failure))
            status = failure.status
        except UsageError as error:
            output.print_message(str(error))
            status = output.CANNOT_RUN
        except KeyboardInterrupt:
            output.print_message("interrupted")
            status = output.INTERRUPTED
        output.flush_or_discard()
        raise typer.Exit(status)

    return run


@contextmanager
def _warnings_as_messages() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("always", HardLinkWarning)
        warnings.showwarning = lambda message, *_, **__: output.print_message(str(message))
        yield


def _print_version() -> int:
    build = "uncompiled" if kernel.__file__.endswith(".py") else "compiled"
    output.print_text(f"starnote {__version__} ({build})\n")
    return 0


def _starnote(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            is_eager=True,
            callback=lambda asked: asked and _with_exit_status(_print_version)(),
            help="Print the version.",
        ),
    ] = False,
) -> None:
    """Validate, replay and convert star-halma (Chinese checkers) records."""


def _unwind_on_signals() -> None:
    """Exit by an exception, so that temporary files are removed. Ignored signals stay ignored."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _exit_on_signal)


def _exit_on_signal(number: int, _: object) -> None:
    if not sys.stdout.isatty() and not sys.stdout.seekable():
        output.discard(sys.stdout)  # or the last flush would wait for a pipe's reader
    sys.exit(128 + number)


def main() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
            setattr(sys, f"__{name}__", getattr(sys, name))
    for name in ("NO_COLOR", "FORCE_COLOR"):
        if os.environ.get(name) == "":  # empty means unset, but not every library agrees
            del os.environ[name]
    if not sys.stdout.isatty():
        # Under PYTHONUNBUFFERED each line costs a system call, and a short write goes unnoticed.
        sys.stdout = open(  # noqa: SIM115
            sys.stdout.fileno(), "w", encoding=sys.stdout.encoding, closefd=False
        )
    _unwind_on_signals()
    # Records hold no reference cycles, so frequent garbage collection would be wasted.
    gc.set_threshold(50_000)
    try:
        with output.writing():
            # Import only the command that was called, for a quick start.
            app = application([name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS)
            # Typer would expand wildcards in option values too, such as --exclude "draft*".
            app(windows_expand_args=False)
    except output.Failure as failure:
        output.print_message(str(failure))
        output.flush_or_discard()
        sys.exit(failure.status)
    except KeyboardInterrupt:  # while the command was still loading
        sys.exit(output.INTERRUPTED)
    finally:
        gc.freeze()  # skips the collection at exit
