"""Write what both JSON schemas say of the rule tags, from their rows. Run by `make docs`."""

import json
import re
from pathlib import Path

from starnotation.record import tags
from starnotation.rules.board import COLOURS
from starnotation.rules.ruleset import RULE_TAGS, Choice, Limit, Seating, Switch

PACKAGE = Path(__file__).parent.parent / "src" / "starnotation"
_INDENT = " " * 8
# In JavaScript, \w is only ASCII. So the main ranges of other letters are spelled out.
_LETTERS = r"\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u3041-\ud7a3"
_TAG_NAME = rf"^(?!.*[\uff01-\uff5e])([^\W\d_]|[{_LETTERS}])[\w.{_LETTERS}-]*$(?!\n)"


def _output_schema(rule):
    match values := rule.values:
        case Choice():
            return {"enum": values.examples}
        case Switch():
            return {"type": "boolean"}
        case Limit():
            return {"type": ["integer", "null"], "minimum": 1, "maximum": values.maximum}
        case Seating():
            return {
                "type": "array",
                "items": {"$ref": "#/$defs/colour"},
                "minItems": 1,
                "maxItems": 6,
                "uniqueItems": True,
            }
    raise TypeError(f"there is no schema for {type(values).__name__}")


def _any_case(*words):
    """A pattern for any of the words, since a schema's pattern takes no flags."""
    either = "|".join(map(str, words)).replace(" ", " +")
    return "({})".format(re.sub("[a-z]", lambda one: f"[{one[0].upper()}{one[0]}]", either.lower()))


def _text(pattern):
    return {"type": ["string", "null"], "pattern": rf"^\s*{pattern}\s*$"}


def _input_schema(rule):
    """Input may have null for any rule, and words in any letter case."""
    match values := rule.values:
        case Choice() if values.type is str:
            words = filter(None, values.examples)
            return {"type": ["string", "null"], "pattern": rf"^{_any_case(*words)}$(?!\n)"}
        case Choice():
            words = [option for option in values.examples if isinstance(option, str)]
            text = {"type": "string", "pattern": rf"^{_any_case(*words)}$(?!\n)"}
            return {"anyOf": [{"enum": [*values.examples, None]}, text]}
        case Switch():
            return {"type": ["boolean", "null"]}
        case Seating():
            items = {"$ref": "#/$defs/colour_in_any_case", "not": {"pattern": r"\s"}}
            once = [
                {"contains": _text(_any_case(colour)), "minContains": 0, "maxContains": 1}
                for colour in COLOURS
            ]
            return _output_schema(rule) | {"type": ["array", "null"], "items": items, "allOf": once}
        case Limit():
            default = json.dumps(rule.default)
            meaning = f"null means no limit. If the key is absent, the limit is {default}."
            return {"description": meaning} | _output_schema(rule)
    return _output_schema(rule)


def _tag_schema(rule):
    """A rule as a tag. Its value is text, or a number that is read as text."""
    match values := rule.values:
        case Choice():
            return {"anyOf": [_text(_any_case(*values.examples)), {"enum": values.examples}]}
        case Switch():
            return _text(_any_case("on", "off"))
        case Seating():
            colour = _any_case(*COLOURS)
            return _text(rf"(?!.*\b(\w+)\b.*\b\1\b){colour}([\s,]+{colour}){{0,5}}")
        case Limit():
            shorter = f"[1-9][0-9]{{0,{len(str(values.maximum)) - 2}}}"
            text = _text(f"({_any_case('none')}|0*({shorter}|{values.maximum}))")
            return {"anyOf": [text, _output_schema(rule)]}
    raise TypeError(f"there is no schema for {type(values).__name__}")


def _tag_schemas():
    """The values that a tag can have, by a pattern for its name."""
    endings = (*tags.ON_BOARD, *tags.OFF_BOARD, *tags.UNSPECIFIED_ENDINGS, tags.ABANDONED)
    checked = {name: _tag_schema(rule) for name, rule in RULE_TAGS.items() if not rule.added_later}
    checked["Result"] = {"$ref": "#/$defs/result"}
    checked["Termination"] = _text(_any_case(*endings, *tags._PGN_ENDINGS))
    any_tag = {"type": ["string", "number", "null"], "pattern": r"^[^\r\n]*$(?!\n)"}
    return {_TAG_NAME: any_tag} | {f"^{_any_case(name)}$": one for name, one in checked.items()}


def _with_object(text, key, keywords, listing, members):
    """Replace the schema of one key of a game. Each of the `members` in `listing` gets a line."""
    rows = [f"{_INDENT}    {json.dumps(name)}: {json.dumps(one)}" for name, one in members.items()]
    lines = [f'{_INDENT}  "{keyword}": {json.dumps(value)},' for keyword, value in keywords.items()]
    lines += [f'{_INDENT}  "{listing}": {{', ",\n".join(rows), f"{_INDENT}  }}\n"]
    inside = rf'(?ms)(?<=^{_INDENT}"{key}": {{\n).*?(?=^{_INDENT}}})'
    text, count = re.subn(inside, lambda _: "\n".join(lines), text, count=1)
    assert count == 1, f'a schema has no "{key}" object'
    return text


def _with_rules(path, keywords, schema_of):
    rules = {rule.key: schema_of(rule) for rule in RULE_TAGS.values()}
    return _with_object(path.read_text(encoding="utf-8"), "rules", keywords, "properties", rules)


def schemas():
    """Return the text that each schema file should have, by its path."""
    # JSON from an earlier release lacks the keys of later rules, and must still fit the schema.
    required = [rule.key for rule in RULE_TAGS.values() if not rule.added_later]
    for_output, for_input = PACKAGE / "game.schema.json", PACKAGE / "input.schema.json"
    output_text = _with_rules(for_output, {"type": "object", "required": required}, _output_schema)
    optional = {"type": ["object", "null"]}
    input_text = _with_rules(for_input, optional, _input_schema)
    only_tags = optional | {"additionalProperties": {"type": "null"}}
    input_text = _with_object(input_text, "tags", only_tags, "patternProperties", _tag_schemas())
    return {for_output: output_text, for_input: input_text}


if __name__ == "__main__":
    for path, text in schemas().items():
        path.write_text(text, encoding="utf-8", newline="\n")
