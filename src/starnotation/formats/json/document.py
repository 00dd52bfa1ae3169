"""Decode one game's JSON, and find the line and column of any object in it."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

from starnotation.formats.json.fast_moves import count_keys
from starnotation.formats.json.nodes import InvalidJson, Object, json_excerpt
from starnotation.formats.json.scanner import object_offsets
from starnotation.notation.source import Places
from starnotation.problems.problem import Span
from starnotation.record.game import Source

_SPACE_BEFORE_COLON = re.compile(r":(?<=\s:)")
# The first few objects, such as the tags, are located without indexing the whole text.
_LOCATED_WITHOUT_INDEX = 8


def _number(text: str) -> float:
    """JSON does not distinguish 10.0 from 10, and some writers add the point."""
    number = float(text)
    return int(number) if number.is_integer() else number


# msgspec takes less than half the time, but needs exactly one value of strict JSON. The standard
# library also reads NaN and lone surrogates, and says where a value ends or an error is.
decode_strict = msgspec.json.Decoder(float_hook=_number).decode
decode_prefix = json.JSONDecoder(parse_float=_number).raw_decode
NOT_STRICT = (msgspec.DecodeError, ValueError, RecursionError)


def _decode(text: str) -> Any:
    try:
        return decode_strict(text)
    except NOT_STRICT:
        return decode_prefix(text)[0]


class Document:
    """One game's well-formed JSON. Pass `value` if it is decoded already.

    Raises `InvalidJson` if a key is repeated.
    """

    def __init__(self, source: Source, value: Any = None) -> None:
        self._source = Source(line=source.line, column=source.column, text=source.text)
        self._spans: dict[int, Span] = {}
        try:
            self.value = _decode(source.text) if value is None else value
            self._refuse_repeated_keys()
        except RecursionError:
            span = Span(source.line, source.column)
            raise InvalidJson("this game's JSON is nested too deeply", span, "too-large") from None

    def locate(self, value: Object) -> Span:
        """Return the place of one of this document's objects."""
        source = self._source
        if value is self.value:
            return Places(source).span(0, len(source.text))
        for index, other in enumerate(islice(_objects_in(self.value), _LOCATED_WITHOUT_INDEX)):
            if other is value:
                return next(islice(self._object_spans(), index, None))
        if not self._spans:
            objects = map(id, _objects_in(self.value))
            self._spans = dict(zip(objects, self._object_spans(), strict=True))
        return self._spans[id(value)]

    def __getstate__(self) -> Object:
        return {**self.__dict__, "_spans": {}}  # the objects of a copy have other ids

    def _refuse_repeated_keys(self) -> None:
        # Decoders keep only the last of a repeated key, so the text then has more keys than the
        # value. Counting colons rules that out far more quickly than decoding again.
        text, keys = self._source.text, count_keys(self.value)
        if text.count(":") == keys:
            return
        if text.count('":') == keys and not _SPACE_BEFORE_COLON.search(text):
            return
        spans = self._object_spans()

        def refuse_repeats(pairs: list[tuple[str, Any]]) -> None:
            span = next(spans)
            if len(dict(pairs)) < len(pairs):
                repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
                raise InvalidJson(f"the key {json_excerpt(repeated)} is given twice", span)

        json.loads(text, object_pairs_hook=refuse_repeats)

    def _object_spans(self) -> Iterator[Span]:
        places = Places(self._source)
        return (places.span(start, end) for start, end in object_offsets(self._source.text))


def _objects_in(value: Any) -> Iterator[Object]:
    """Yield every object in the order in which they close, as `object_offsets` does."""
    opened: list[tuple[object, Iterator[object]]] = [(None, iter([value]))]
    while opened:
        for inner in opened[-1][1]:
            if isinstance(inner, dict | list):
                opened.append((inner, iter(inner.values() if isinstance(inner, dict) else inner)))
                break
        else:
            if isinstance(closed := opened.pop()[0], dict):
                yield closed
