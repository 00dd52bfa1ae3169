"""Inputs on which fuzzing has found a fault, cut down."""

import pytest

from starnotation import to_text
from support import codes, verdict


def test_a_warning_on_one_json_tag_does_not_hide_the_ending_check():
    checked = verdict('{"tags": {"Zumps": "long", "Termination": "time"}, "moves": []}')
    assert codes(checked) == ["unknown-tag", "wrong-termination"]


@pytest.mark.parametrize(
    "data",
    [
        '{"format": "starnotation/1", "comments": ["\\u0000\\u0000\\u0000"]}',
        '{"format": "starnotation/1", "comments": ["\\"a\\": ｛"]}',
        '{"format": "starnotation/1", "tags": {"A-b": "\\u0001"}}',
        '{"format": "starnotation/1", "comments": ["3-16 117-104 0-14"]}',
        "k3-m5 *}\n\ufeff\ufeff}",
        '{"format": "starnotation/1", "comments": ["\\"a\\": {b}"]}',
    ],
)
def test_what_is_written_reads_back_the_same(data):
    text = to_text(verdict(data))
    assert to_text(verdict(text)) == text
