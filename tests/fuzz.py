"""Coverage-guided fuzzing of the readers. Not part of the suite; needs `pip install atheris`.

python tests/fuzz.py text CORPUS_FOLDER -max_total_time=600
python tests/fuzz.py json CORPUS_FOLDER -max_total_time=600

Any format that `--from` takes will do, `any` has it recognised, and `stated` is a move list
with a pattern, keys or names of holes. Findings go into
test_fuzz_findings.py.
"""

import io
import sys

import atheris

with atheris.instrument_imports(include=["starnotation"]):
    import starnotation.formats.cczero
    import starnotation.formats.json.reader
    import starnotation.formats.logs.importer
    import starnotation.formats.openspiel
    import starnotation.notation.reader  # noqa: F401
    from starnotation import check, parse_games, to_json, to_text
    from starnotation.editing.compose import legal_part
    from starnotation.files.read import split_stream
    from starnotation.formats.json.writer import json_line
    from starnotation.formats.reading import ReadOptions, to_games


STATED = [
    {"match": r"(?:game (?P<game>\w+).*?)?(?P<start>[\w,]+) ?-> ?(?P<destination>[\w,]+)?"},
    {"keys": ["moves"]},
    {"keys": ["book", "*.moves"]},
    {"holes": [f"h{hole}" for hole in range(121)]},
]


def read_back(data):
    (game,) = parse_games(data)
    return to_text(check(game))


def try_one(data):
    if FORMAT == "stated":
        options = ReadOptions(**STATED[len(data) % len(STATED)])
    else:
        options = ReadOptions(format=None if FORMAT == "any" else FORMAT)
    for game in to_games(split_stream(io.BufferedReader(io.BytesIO(data)), "", options), options):
        verdict = legal_part(check(game))
        if verdict.valid:
            text = to_text(verdict)
            assert read_back(text) == text
            assert read_back(json_line(to_json(verdict))) == text


if __name__ == "__main__":
    FORMAT = sys.argv.pop(1)
    atheris.Setup(sys.argv, try_one)
    atheris.Fuzz()
