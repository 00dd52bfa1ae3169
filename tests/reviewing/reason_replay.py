"""Replays the words of a reason on the independent referee's board, as a reader would."""

import re
from dataclasses import replace
from itertools import pairwise

import referee
from referee import HOLES, NAMES
from starnotation.rules.ruleset import RULE_TAGS

ROUTE = r"[a-y]\d+(?:-[a-y]\d+)+"
HOLE = r"[a-y]\d+"
THEN = rf"(?: \(and then ((?:{ROUTE}|pass| )+)\))?"
GAINS = r"(gains nothing|gains \d+ holes?|goes back \d+ holes?)"
_CLAIMS = []


def claim(pattern):
    """Register a function that checks the words which match this pattern."""
    return lambda function: _CLAIMS.append((pattern, function))


def replay_reason(text, before, played, better):
    """Assert all that `text` claims about the move played and the better line."""
    shown = Shown(before, played, better)
    fault, merit = re.fullmatch(rf"[a-z' ]+: (.*)\. Better is {better[0]}(.*)", text).groups()
    fault = re.sub(rf"(?<![\w-]){played}(?![\w-])", "IT", fault, count=1)
    # The second sentence can speak of a plan, whose last move is then the one described.
    if found := re.match(rf": next {shown.seat} can play ({ROUTE})", merit):
        shown.plan.append(holes(found[1]))
        assert all(route in shown.own_better for route in shown.plan)
        merit = merit[found.end() :]
    shown.planned = alone(shown.before, shown.seat, shown.plan)
    for words in filter(None, (fault, merit)):
        matches = [(re.fullmatch(pattern, words), function) for pattern, function in _CLAIMS]
        ((found, function),) = [pair for pair in matches if pair[0]]
        function(shown, *found.groups())


def holes(route):
    return () if str(route) == "pass" else tuple(HOLES[name] for name in str(route).split("-"))


def depth(seat, hole):
    return referee.distance(hole, HOLES[referee.TIPS[referee.OPPOSITE[seat]]])


def gain(seat, route):
    return depth(seat, route[0]) - depth(seat, route[-1]) if route else 0


def hopped(route):
    return [((a[0] + b[0]) // 2, (a[1] + b[1]) // 2) for a, b in pairwise(route)]


def play(state, routes):
    for route in routes:
        assert state.error(route) is None
        state = state.after(route)
    return state


def with_turn(state, seat):
    return replace(state, played=state.seats.index(seat))


def alone(state, seat, routes):
    """Play one seat's moves while the others stand still."""
    for route in routes:
        state = play(with_turn(state, seat), [route])
    return state


def signed(gains):
    count = int("".join(filter(str.isdigit, gains)) or 0)
    return -count if "back" in gains else count


def depths(state, seat, but=None):
    return [depth(seat, at) for at, owner in state.pieces.items() if owner == seat and at != but]


class Shown:
    """What the reader sees: the boards before and after the move, and the better line."""

    @staticmethod
    def state_of(position):
        rules = {name: default for name, (default, _) in referee.RULES.items()}
        rules |= {tag.name: tag.text_in(position.rules) for tag in RULE_TAGS.values()}
        seats = position.rules.seats
        pieces = {HOLES[name]: seat for seat in seats for name in position.holes(seat)}
        return referee.State(rules, pieces, position.played)

    def __init__(self, before, played, better):
        self.before = self.state_of(before)
        self.seat, self.seats = self.before.seat, len(self.before.seats)
        self.played, self.better = holes(played), [*map(holes, better)]
        self.own_better = self.better[:: self.seats]
        self.after = play(self.before, [self.played])
        self.target = self.before.target(self.seat)
        self.plan, self.reply = self.better[:1], None
        play(self.before, self.better)


# What is wrong with the move played, which is written as IT.


@claim(rf"IT {GAINS}")
def _(shown, gains):
    assert gain(shown.seat, shown.played) == signed(gains)


@claim(r"\w+ moves no piece")
def _(shown):
    assert shown.played == ()


@claim("IT does not win yet")
def _(shown):
    assert not shown.after.outcome()


@claim(rf"IT lets (\w+) win with ({ROUTE})")
def _(shown, seat, route):
    assert play(shown.after, [holes(route)]).outcome()[0] == seat


@claim(r"IT fills (\w+)'s target")
def _(shown, seat):
    assert shown.after.outcome()[0] == seat != shown.seat


@claim(rf"IT stops, though the piece could have hopped on to ({HOLE})")
def _(shown, hole):
    assert shown.played[-1] in shown.better[0][1:-1]
    assert (shown.better[0][0], shown.better[0][-1]) == (shown.played[0], HOLES[hole])


@claim("IT stops just outside the target")
def _(shown):
    assert min(referee.distance(shown.played[-1], inside) for inside in shown.target) == 1


@claim(rf"IT fills ({HOLE}) while ({HOLE}), deeper in the target, is still empty")
def _(shown, shallow, deep):
    assert shown.played[-1] == HOLES[shallow] in shown.target
    assert HOLES[deep] in shown.target - shown.after.pieces.keys()
    assert depth(shown.seat, HOLES[deep]) < depth(shown.seat, HOLES[shallow])


@claim(
    rf"IT (?:still|(?:puts a piece on ({HOLE}) to hop over|empties ({HOLE})), and that) "
    rf"lets (\w+) play ({ROUTE}), which {GAINS}"
)
def _(shown, put, emptied, seat, route, gains):
    chain = shown.reply = holes(route)
    alone(shown.after, seat, [chain])
    assert gain(seat, chain) == signed(gains)
    assert with_turn(shown.planned, seat).error(chain)
    assert bool(with_turn(shown.before, seat).error(chain)) == bool(put or emptied)
    assert not put or shown.played[-1] == HOLES[put] in hopped(chain)
    assert not emptied or shown.played[0] == HOLES[emptied] in chain


@claim(rf"after IT, (\w+)'s longest move {GAINS}")
def _(shown, seat, gains):
    assert max(gain(seat, move) for move in with_turn(shown.after, seat).moves()) == signed(gains)
    assert shown.before.error(shown.plan[-1])


@claim(r"IT (takes away a piece|fills a hole) that \w+ needs to (?:hop over|land on)")
def _(shown, how):
    chain = shown.plan[-1]
    play(shown.before, [chain])
    assert chain[0] != shown.played[0]
    assert shown.played[0] in hopped(chain) if "away" in how else shown.played[-1] in chain


@claim(r"IT takes one piece (\d+) holes ahead of all the rest")
def _(shown, count):
    end = shown.played[-1]
    assert min(depths(shown.after, shown.seat, but=end)) - depth(shown.seat, end) == int(count)


@claim(rf"IT leaves the piece on ({HOLE}) at the back, (\d+) holes behind all the rest")
def _(shown, hole, count):
    assert shown.after.pieces[HOLES[hole]] == shown.seat
    assert shown.better[0][0] == HOLES[hole]
    rest = max(depths(shown.after, shown.seat, but=HOLES[hole]))
    assert depth(shown.seat, HOLES[hole]) - rest == int(count)


@claim(rf"IT moves a piece that is already (\d+) holes ahead of the one on ({HOLE})")
def _(shown, count, hole):
    assert shown.better[0][0] == HOLES[hole]
    assert depth(shown.seat, HOLES[hole]) - depth(shown.seat, shown.played[0]) == int(count)


@claim(r"with IT, the shortest finish (?:found )?takes (\d+) moves")
def _(shown, count):
    assert int(count) > len(shown.own_better)


def off_line(seat, hole):
    """Return a measure of how far a hole is from the line between the two tips."""
    home, tip = (HOLES[referee.TIPS[one]] for one in (seat, referee.OPPOSITE[seat]))
    return abs((tip[0] - home[0]) * (hole[1] - home[1]) - (tip[1] - home[1]) * (hole[0] - home[0]))


@claim(r"IT goes out to the side, away from the line from the tip of (\w+)'s home to the .*")
def _(shown, seat):
    assert off_line(seat, shown.played[-1]) > off_line(seat, shown.played[0])


def gained(shown, seat, line):
    return sum(depths(shown.before, seat)) - sum(depths(play(shown.before, line), seat))


@claim(rf"with IT{THEN}, (\w+) {GAINS} in \d+ moves?")
def _(shown, line, seat, gains):
    line = [shown.played, *map(holes, (line or "").split())]
    assert gained(shown, seat, line) == signed(gains)


@claim(rf"the engine likes the position less after IT{THEN}")
def _(shown, line):
    play(shown.after, map(holes, (line or "").split()))


# What the better move, or the last move of its plan, does.


@claim(rf", which (?:turns at ({HOLE}) and )?{GAINS}")
def _(shown, bend, gains):
    chain = shown.plan[-1]
    assert gain(shown.seat, chain) == signed(gains)
    if bend:
        legs = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(chain)]
        is_straight = [a[0] * b[1] == a[1] * b[0] for a, b in pairwise(legs)]
        assert NAMES[chain[1 + is_straight.index(False)]] == bend


@claim(", which wins at once")
def _(shown):
    assert shown.planned.outcome()[0] == shown.seat


@claim(", which does not")
def _(shown):
    state = shown.planned
    for end in [state] if state.outcome() else map(state.after, state.moves()):
        assert not end.outcome() or end.outcome()[0] != state.seat


@claim(", which takes that piece inside")
def _(shown):
    assert shown.plan[-1][0] == shown.played[0]
    assert shown.plan[-1][-1] in shown.target


@claim(rf", which fills ({HOLE})")
def _(shown, hole):
    assert shown.plan[-1][-1] == HOLES[hole]


@claim(
    rf", which (?:leaves no such chain|blocks that chain on ({HOLE})"
    rf"|takes the piece on ({HOLE}) out of that ladder)"
)
def _(shown, blocked, taken):
    assert shown.reply
    assert not blocked or shown.better[0][-1] == HOLES[blocked] in shown.reply
    assert not taken or shown.better[0][0] == HOLES[taken] in hopped(shown.reply)


@claim(", which brings (?:it forward|that one up|up one of the others)")
def _(shown):
    assert gain(shown.seat, shown.better[0]) > 0
    assert shown.better[0][0] != shown.played[0]


@claim(rf", which starts a finish in (\d+)( by anti-blocking)?((?:, then {ROUTE})*)")
def _(shown, count, by_anti_blocking, rest):
    assert len(shown.own_better) == int(count)
    assert play(shown.before, shown.better).outcome()[0] == shown.seat
    if rest:
        end = alone(shown.planned, shown.seat, map(holes, rest.split(", then ")[1:]))
        assert end.outcome() == (shown.seat, "anti-blocking" if by_anti_blocking else "filled")


@claim(", which ends nearer to that line")
def _(shown):
    assert off_line(shown.seat, shown.better[0][-1]) < off_line(shown.seat, shown.played[-1])


@claim(rf"{THEN}(?:, with which (\w+) {GAINS})?")
def _(shown, line, seat, gains):
    line = [shown.better[0], *map(holes, (line or "").split())]
    assert line == shown.better[: len(line)]
    assert not seat or gained(shown, seat, line) == signed(gains)
