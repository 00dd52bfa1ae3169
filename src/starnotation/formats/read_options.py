"""The caller's options for reading, including the tags to add to each game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from starnotation.checking import rule_tags
from starnotation.checking.tag_values import check_tags, checked_tag, intended_tag_name, same_value
from starnotation.files.encodings import check_encoding
from starnotation.formats.registry import readable
from starnotation.problems.wording import listed, shortened
from starnotation.record.game import Game, Tag
from starnotation.record.tag_names import NEWER_RULES


@dataclass
class ReadOptions:
    """How to read a file. Raises `ValueError` if an option is invalid."""

    encoding: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    format: str | None = None
    coordinates: str | None = None
    match: str | None = None
    keys: Sequence[str] = ()
    holes: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if self.match is not None or self.keys or self.holes is not None:
            self._check_log_options()
        if self.format not in (None, *readable()):
            raise ValueError(f"the format is {listed(readable())}, not {self.format!r}")
        if self.coordinates is not None:
            from starnotation.formats.logs.coordinates import scheme_named

            scheme_named(self.coordinates)
        if self.encoding is not None:
            check_encoding(self.encoding)
        self.tags = dict(checked_tag(name, value) for name, value in self.tags.items())
        tags = [Tag(name, value) for name, value in self.tags.items()]
        for problem in (*rule_tags.read_rules(tags)[1], *check_tags(tags)[1]):
            if problem.code == "bad-tag":
                raise ValueError(problem.message)
        for name in self.tags:
            # Earlier releases accepted names that resemble a newer rule, so those only warn.
            if (meant := intended_tag_name(name)) and meant not in NEWER_RULES:
                raise ValueError(
                    f"the tag {name} has no meaning, and is one typo away from {meant}"
                )

    def _check_log_options(self) -> None:
        from starnotation.formats.logs.hole_names import by_name
        from starnotation.formats.logs.regex_log import pattern_of

        if self.format not in (None, "moves"):
            raise ValueError(f"a pattern, keys or holes are for a move list, not {self.format}")
        if self.match is not None and self.keys:
            raise ValueError("a pattern to match and keys rule each other out")
        if self.holes is not None and self.coordinates:
            raise ValueError("names of holes and coordinates rule each other out")
        if isinstance(self.holes, str):
            raise ValueError("holes is a list of 121 names, not one text")
        self.format = "moves"
        self.keys = [self.keys] if isinstance(self.keys, str) else [*self.keys]
        if self.match is not None:
            pattern_of(self.match)
        if self.holes is not None:
            by_name(tuple(self.holes))

    def supply_tags(self, game: Game, implied: Mapping[str, str] | None = None) -> None:
        """Add the tags that a game lacks. Its own tags, and those in `implied`, take precedence."""
        if not self.tags or game.source.number is None:
            return
        own = {**(implied or {}), **game.tags}
        for name, value in self.tags.items():
            if name not in own:
                game.set_tag(name, value)
            elif not same_value(name, own[name], value):
                kept = f'[{name} "{shortened(own[name])}"]'
                game.notes.append(f"the record's own {kept} stands, not {name}={shortened(value)}")
