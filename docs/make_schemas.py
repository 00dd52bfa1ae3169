"""Write the "rules" object of both JSON schemas from the rule tags. Run by `make docs`."""

import json
import re
from pathlib import Path

from starnotation.rules.ruleset import RULE_TAGS, Choice, Limit, Seating, Switch

PACKAGE = Path(__file__).parent.parent / "src" / "starnotation"
_INDENT = " " * 8
_RULES_OBJECT = re.compile(rf'(?<=^{_INDENT}"rules": {{\n).*?(?=^{_INDENT}}})', re.M | re.S)


def _output_schema(rule):
    match values := rule.values:
        case Choice():
            return {"enum": values.options}
        case Switch():
            return {"type": "boolean"}
        case Limit():
            return {"type": ["integer", "null"], "minimum": 1, "maximum": values.maximum}
        case Seating():
            return {
                "type": "array",
                "items": {"$ref": "#/$defs/colour"},
                "minItems": 2,
                "maxItems": 6,
                "uniqueItems": True,
            }
    raise TypeError(f"there is no schema for {type(values).__name__}")


def _input_schema(rule):
    """Input may have null for any rule, and words in any letter case."""
    match values := rule.values:
        case Choice(options=[str(), *_]):
            return {"type": ["string", "null"]}
        case Choice():
            return {"enum": [*values.options, None]}
        case Switch():
            return {"type": ["boolean", "null"]}
        case Seating():
            items = {"type": "string"}
            return {"type": ["array", "null"], "items": items, "minItems": 2, "maxItems": 6}
        case Limit():
            meaning = f"null means no limit. If the key is absent, the limit is {rule.default}."
            return {"description": meaning} | _output_schema(rule)
    return _output_schema(rule)


def _with_rules(path, keywords, schema_of):
    properties = ",\n".join(
        f'{_INDENT}    "{rule.key}": {json.dumps(schema_of(rule))}' for rule in RULE_TAGS.values()
    )
    lines = [f'{_INDENT}  "{keyword}": {json.dumps(value)},' for keyword, value in keywords.items()]
    lines += [f'{_INDENT}  "properties": {{', properties, f"{_INDENT}  }}\n"]
    text, count = _RULES_OBJECT.subn("\n".join(lines), path.read_text(encoding="utf-8"))
    assert count == 1, f'{path.name} has no "rules" object'
    return text


def schemas():
    """Return the text that each schema file should have, by its path."""
    # JSON from an earlier release lacks the keys of later rules, and must still fit the schema.
    required = [rule.key for rule in RULE_TAGS.values() if not rule.added_later]
    for_output, for_input = PACKAGE / "game.schema.json", PACKAGE / "input.schema.json"
    return {
        for_output: _with_rules(
            for_output, {"type": "object", "required": required}, _output_schema
        ),
        for_input: _with_rules(for_input, {"type": ["object", "null"]}, _input_schema),
    }


if __name__ == "__main__":
    for path, text in schemas().items():
        path.write_text(text, encoding="utf-8", newline="\n")
