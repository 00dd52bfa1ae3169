#!/usr/bin/env python3
"""Run Star Notation's conformance suite on a command. README.md says what the command must do."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LEVELS = ("strict", "rules", "variants", "tolerated")
# Each task, and the key of a case that holds its expected output.
WARNINGS = {
    "route-omitted",
    "non-canonical",
    "round-number",
    "missing-result",
    "unknown-tag",
    "loose-text",
}
TASKS = {"check": "verdicts", "read": "games", "write": "written", "count": "counts"}


def load(level):
    """The cases of a level, each with the level in its name."""
    cases = json.loads(Path(__file__).with_name(f"{level}.json").read_text(encoding="utf-8"))
    return [{**case, "name": f"{level}/{case['name']}"} for case in cases]


def input_of(case):
    return case["input"].encode(case.get("encoding", "utf-8"))


def differences(expected, actual, path):
    """Yield each difference. An object may have more keys than expected, unless they are data."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        if path.endswith((".tags", ".data")) and expected.keys() != actual.keys():
            yield f"{path}: expected {json.dumps(expected)}, got {json.dumps(actual)}"
            return
        for key, value in expected.items():
            if key not in actual:
                yield f"{path}.{key} is missing"
            elif key == "problems":
                yield from differences(_sorted(value), _sorted(actual[key]), f"{path}.{key}")
            else:
                yield from differences(value, actual[key], f"{path}.{key}")
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for index, value in enumerate(expected):
            yield from differences(value, actual[index], f"{path}[{index}]")
    elif expected != actual or isinstance(expected, bool) != isinstance(actual, bool):
        yield f"{path}: expected {json.dumps(expected)}, got {json.dumps(actual)}"


def _sorted(problems):
    """Problems as sorted text, since two at the same place can come in either order."""
    if not isinstance(problems, list) or not all(isinstance(one, dict) for one in problems):
        return problems
    return sorted(f"{one.get('code')} at {one.get('line')}:{one.get('column')}" for one in problems)


def _first_error(verdict):
    errors = [one for one in verdict["problems"] if one["code"] not in WARNINGS]
    first = min(errors, key=lambda one: (one["line"], one["column"]), default=None)
    return first and _sorted([first])[0]


def required_differences(expected, actual):
    """Yield each difference from the verdicts in what the specification requires.

    That is all of a valid game, and the first error of an invalid one. A reader may cut the text
    after a syntax error into any number of invalid games.
    """
    valid = [[one for one in verdicts if one["valid"]] for verdicts in (expected, actual)]
    yield from differences(*valid, "valid games")
    reported = [_first_error(one) for one in actual if not one["valid"]]
    is_after_syntax_error = False
    for verdict in expected:
        error = _first_error(verdict)
        if error and not is_after_syntax_error and error not in reported:
            yield f"first error: expected {error}, got {json.dumps(reported)}"
        codes = {one["code"] for one in verdict["problems"]}
        is_after_syntax_error = not codes.isdisjoint({"syntax", "unclosed-comment"})
    if reported and all(one["valid"] for one in expected):
        yield f"expected no invalid game, got {json.dumps(reported)}"


def failures(task, case, call, exact=False):
    """What is wrong with the answers of `call(input, *arguments)`, which returns the output.

    With `exact`, a checker must also report an invalid game just as `starnote` does.
    """
    data, key = input_of(case), TASKS[task]
    if task == "write":
        return [*differences(case[key], call(data).decode(errors="replace"), key)]
    if task == "count":
        output = b"\n".join(call(data, str(depth + 1)) for depth in range(len(case[key])))
    else:
        output = call(data)
    try:
        answers = [json.loads(line) for line in output.splitlines() if line.strip()]
    except ValueError:
        return [f"the output is not one JSON value on each line: {output[:200]!r}"]
    if task == "check" and not exact:
        try:
            return [*required_differences(case[key], answers)]
        except (KeyError, TypeError):
            return [f"a verdict needs valid, and problems with code, line and column: {answers}"]
    return [*differences(case[key], answers, key)]


def run_case(task, case, command, timeout):
    errors = []

    def call(data, *arguments):
        done = subprocess.run(
            [*command, *arguments], input=data, capture_output=True, timeout=timeout
        )
        errors.extend(done.stderr.decode(errors="replace").splitlines())
        return done.stdout

    try:
        found = failures(task, case, call)
    except subprocess.TimeoutExpired:
        return [f"no answer within {timeout:g} seconds"]
    return found and [f"input: {json.dumps(case['input'])}", *found] + [
        f"stderr: {line}" for line in errors[-10:]
    ]


def parse_arguments(arguments):
    parser = argparse.ArgumentParser(
        usage="%(prog)s TASK [OPTION...] -- COMMAND [ARGUMENT...]", description=__doc__
    )
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("--level", action="append", choices=LEVELS, help="repeat for several")
    parser.add_argument("--only", default="", metavar="TEXT", help="cases with this in their name")
    parser.add_argument("--timeout", type=float, default=60, metavar="SECONDS", help="for a call")
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_args(arguments[:split])
    options.command = arguments[split + 1 :]
    if not options.command:
        parser.error("give the command to test after --")
    options.cases = [
        case
        for level in options.level or LEVELS
        for case in load(level)
        if TASKS[options.task] in case and options.only in case["name"]
    ]
    if not options.cases:
        parser.error("no case matches")
    return options


def main(arguments):
    options = parse_arguments(arguments)

    def run(case):
        return run_case(options.task, case, options.command, options.timeout)

    passed = {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        try:
            for index, found in enumerate(pool.map(run, options.cases)):
                name = options.cases[index]["name"]
                passed.setdefault(name.partition("/")[0], []).append(not found)
                if found:
                    print(f"FAIL {name}", *found, sep="\n    ")
        except OSError as error:
            print(f"cannot run {options.command[0]}: {error.strerror}", file=sys.stderr)
            return 2
    for level, results in passed.items():
        print(f"{level}: {sum(results)} of {len(results)} passed")
    return 0 if all(map(all, passed.values())) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
