"""The `starnote` application: the list of commands, start-up, and exit statuses."""

import atexit
import gc
import os
import signal
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from enum import EnumMeta
from functools import partial
from glob import glob
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from starnotation import __version__
from starnotation.archive.batch import STOP_SIGNALS
from starnotation.cli.inputs import without_own_output
from starnotation.cli.options import option, with_groups
from starnotation.cli.output import (
    CANNOT_RUN,
    INTERRUPTED,
    Failure,
    discard,
    print_message,
    writing,
)
from starnotation.paths import RewriteWarning, refuse_to_overwrite
from starnotation.problems.problem import UsageError
from starnotation.rules import kernel

# Each module of commands/ is a section of --help. A command is the function of its name.
_SECTIONS = {
    "checking": ("Check records", ["validate", "explain", "lsp"]),
    "rewriting": ("Tidy and repair records", ["fmt", "repair"]),
    "screens": ("Watch, write and play a game", ["view", "show", "edit", "play"]),
    "advice": ("Get advice", ["hint", "review", "puzzles"]),
    "archives": ("Convert and search archives", ["convert", "find", "stats", "explore"]),
    "engines": ("Run engines", ["match", "engine"]),
}
_MODULES = {name: module for module, (_, names) in _SECTIONS.items() for name in names}
_LARGEST_NUMBER = 10**15
# Windows shells leave wildcards and ~ to the program.
_SHELL_EXPANDS = sys.platform != "win32"


class _Group(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _convert_quickly(self.get_params(ctx))
        return super().parse_args(ctx, args)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return self.commands.get("view" if cmd_name == "replay" else cmd_name)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, names in _SECTIONS.values():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:8}", self.commands[name].help) for name in names])


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Warn of an option that is given more than once and takes only one value."""
        _, _, given = self.make_parser(ctx).parse_args([*args])
        for parameter, times in Counter(given).items():
            has_one_value = not parameter.multiple and not getattr(parameter, "is_flag", False)
            if times > 1 and has_one_value and not ctx.resilient_parsing:
                name = max(parameter.opts, key=len)
                print_message(f"{name} is given {times} times, and only the last one counts")
        _convert_quickly(self.get_params(ctx))
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> None:
        with _exiting_on_failure(), warnings.catch_warnings():
            warnings.simplefilter("always", RewriteWarning)
            warnings.showwarning = lambda message, *_, **__: print_message(str(message))
            _prepare(self.params, ctx.params)
            status = super().invoke(ctx)
            sys.stdout.flush()
        _exit(status)


def _prepare(parameters: list[Any], arguments: dict[str, Any]) -> None:
    """Refuse a huge number. Expand the names of files, and keep inputs apart from the output."""
    for parameter in parameters:
        name = parameter.name
        value = arguments.get(name)
        if isinstance(value, int | float) and abs(value) > _LARGEST_NUMBER and name != "seed":
            raise Failure(f"{parameter.opts[0]}: {value} is too large")
        if value and parameter.metavar in ("FILE", "FILE...") and not _SHELL_EXPANDS:
            arguments[name] = _expanded(value, parameter)
    # `Inputs` and `destination` look after the other files.
    if "path" in arguments:
        without_own_output([arguments["path"]])
    if arguments.get("holes") and arguments.get("out"):
        refuse_to_overwrite(arguments["out"], [arguments["holes"]])


def _expanded(value: str | list[str], parameter: Any) -> str | list[str]:
    if not isinstance(value, str):
        return [name for pattern in value for name in _matches(pattern)]
    if parameter.param_type_name == "option":
        return os.path.expanduser(value)
    names = _matches(value)
    if len(names) > 1:
        raise Failure(f"{value} matches {len(names):,} files, and this command takes one")
    return names[0]


def _matches(pattern: str) -> list[str]:
    """The files in name order, or the pattern itself if there are none."""
    pattern = os.path.expanduser(pattern)
    # Brackets are common in Windows names, so try them literally first.
    names = glob(pattern.replace("[", "[[]"), recursive=True) or glob(pattern, recursive=True)
    return sorted(names) or [pattern]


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


@contextmanager
def _exiting_on_failure() -> Iterator[None]:
    try:
        with writing():
            yield
    except (Failure, UsageError) as error:
        print_message(str(error))
        _exit(getattr(error, "status", CANNOT_RUN))
    except KeyboardInterrupt:
        print_message("interrupted")
        _exit(INTERRUPTED)


def _exit(status: int) -> None:
    """Flush both streams, or discard one that fails, so that Python reports no error at exit."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            discard(stream)
    sys.exit(status)


def application(commands: Iterable[str] = _MODULES) -> typer.Typer:
    app = typer.Typer(
        name="starnote",
        cls=_Group,
        callback=_starnote,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in commands:
        module = import_module(f"starnotation.cli.commands.{_MODULES[name]}")
        app.command(cls=_Command)(with_groups(getattr(module, name)))
    return app


def _print_version(is_asked: bool) -> None:
    if is_asked:
        build = "uncompiled" if kernel.__file__.endswith(".py") else "compiled"
        print(f"starnote {__version__} ({build})", flush=True)
        sys.exit()


def _starnote(
    version: bool = option(
        None, "Print the version.", "--version", default=False, callback=_print_version
    ),
) -> None:
    """Validate, replay and convert star-halma (Chinese checkers) records."""


def _exit_on_signal(number: int, _: object) -> None:
    """Exit by an exception, so that workers are stopped and temporary files are removed."""
    if not sys.stdout.isatty() and not sys.stdout.seekable():
        discard(sys.stdout)  # or the last flush would wait for a pipe's reader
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
    for number in STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:  # an ignored signal stays ignored
            signal.signal(number, _exit_on_signal)
    # Records hold no reference cycles, so frequent garbage collection would be wasted.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # skips the collection at exit
    with _exiting_on_failure():
        # Import only the command that was called, for a quick start.
        app = application(_MODULES.keys() & sys.argv[1:2] or _MODULES)
        # Typer would expand wildcards in option values too, such as --exclude "draft*".
        app(windows_expand_args=False)
