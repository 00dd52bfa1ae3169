"""What the caller says about how to read, and the tags that it supplies."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from starnotation.checking import rule_tags
from starnotation.checking.tag_values import check_tags, checked_tag, same_value
from starnotation.formats.table import readable
from starnotation.notation.encodings import check_encoding
from starnotation.problems.wording import listed, shortened
from starnotation.record.game import Game, Tag


@dataclass
class ReadOptions:
    """Raises `ValueError` for an option that no file could be read with."""

    encoding: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    format: str | None = None
    coordinates: str | None = None

    def __post_init__(self) -> None:
        if self.format not in (None, *readable()):
            raise ValueError(f"the format is {listed(readable())}, not {self.format!r}")
        if self.coordinates is not None:
            from starnotation.formats.move_lists.schemes import scheme_named

            scheme_named(self.coordinates)
        if self.encoding is not None:
            check_encoding(self.encoding)
        self.tags = dict(checked_tag(name, value) for name, value in self.tags.items())
        tags = [Tag(name, value) for name, value in self.tags.items()]
        for problem in (*rule_tags.read_rules(tags)[1], *check_tags(tags)[1]):
            if problem.code in ("bad-tag", "unknown-tag"):
                raise ValueError(problem.message)

    def supply_tags(self, game: Game, implied: Mapping[str, str] | None = None) -> None:
        """Give a game the tags that it lacks. What it says itself, `implied` included, stands."""
        if not self.tags or game.source.number is None:
            return
        own = {**(implied or {}), **game.tags}
        for name, value in self.tags.items():
            if name not in own:
                game.set_tag(name, value)
            elif not same_value(name, own[name], value):
                kept = f'[{name} "{shortened(own[name])}"]'
                game.notes.append(f"the record's own {kept} stands, not {name}={shortened(value)}")
