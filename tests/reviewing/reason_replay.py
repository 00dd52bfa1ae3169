"""Replays the words of a reason on the independent referee's board, as a reader would."""

import re
from dataclasses import replace
from itertools import pairwise

import referee
from referee import HOLES, NAMES
from starnotation.rules.ruleset import RULE_TAGS

ROUTE = r"[a-y]\d+(?:-[a-y]\d+)+"
HOLE = r"[a-y]\d+"
LINE = rf"{ROUTE}(?: {ROUTE})*"
LATER = "(?:later in the better line, )?"
_CLAIMS = []


def claim(pattern):
    """Register a function that checks the reasons which match this pattern."""
    return lambda function: _CLAIMS.append((pattern, function))


def replay_reason(text, before, played, better):
    """Assert all that `text` claims about the move played and the better line."""
    for pattern, function in _CLAIMS:
        if found := re.fullmatch(pattern, text):
            return function(Shown(before, played, better), *found.groups())
    raise AssertionError(f"no check is known for: {text}")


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


def depths(state, seat, but=None):
    return [depth(seat, at) for at, owner in state.pieces.items() if owner == seat and at != but]


class Shown:
    """What the reader sees: the boards before and after the move, and the better line."""

    def __init__(self, before, played, better):
        rules = {name: default for name, (default, _) in referee.RULES.items()}
        rules |= {tag.name: tag.text_in(before.rules) for tag in RULE_TAGS.values()}
        pieces = {HOLES[name]: seat for seat in before.rules.seats for name in before.holes(seat)}
        self.before = referee.State(rules, pieces, before.played)
        self.seat, self.seats = self.before.seat, len(self.before.seats)
        self.played, self.better = holes(played), [*map(holes, better)]
        self.own_better = self.better[:: self.seats]
        self.after = play(self.before, [self.played])
        self.target = self.before.target(self.seat)
        play(self.before, self.better)


@claim(r"a retreat: it goes back (\d+) holes?")
def _(shown, count):
    assert gain(shown.seat, shown.played) == -int(count)


@claim(rf"a needless pass: ({ROUTE}) gains (\d+) holes?")
def _(shown, route, count):
    assert (shown.played, shown.better[0]) == ((), holes(route))
    assert gain(shown.seat, holes(route)) == int(count)


@claim(rf"a win missed: ({ROUTE}) wins at once")
def _(shown, route):
    assert play(shown.before, [holes(route)]).outcome()[0] == shown.seat
    assert not shown.after.outcome()


@claim(rf"a win allowed: (\w+) wins with ({ROUTE})")
def _(shown, seat, route):
    assert play(shown.after, [holes(route)]).outcome()[0] == seat


@claim(r"a win allowed: it fills (\w+)'s target")
def _(shown, seat):
    assert shown.after.outcome()[0] == seat != shown.seat


@claim(
    rf"a slower finish: (?:the better line(?:, followed by ({LINE}),)?"
    rf"|if the other pieces stand still, ({LINE})) finishes in (\d+) moves?; "
    r"(?:with this move it takes|the best found with this move takes) (\d+)"
)
def _(shown, rest, whole, quick, slow):
    spelled = [*map(holes, (whole or rest or "").split())]
    finish, state = spelled if whole else [*shown.own_better, *spelled], shown.before
    assert finish[0] == shown.better[0]
    for route in finish:
        # A finish assumes that the other seats stand still, so it may take another way there.
        state = with_turn(state, shown.seat)
        state = play(state, [(route[0], route[-1])])
    assert state.outcome()[0] == shown.seat
    assert len(finish) == int(quick) < int(slow)


@claim(
    rf"a (?:longer|bending) chain missed: ({ROUTE})(?: turns at ({HOLE}) and)? "
    r"gains (\d+) holes; this move gains (\w+)"
)
def _(shown, route, bend, count, instead):
    chain = holes(route)
    assert chain == shown.better[0]
    assert gain(shown.seat, chain) == int(count)
    assert str(max(0, gain(shown.seat, shown.played)) or "none") == instead
    legs = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(chain)]
    bends = [
        at
        for at, (a, b) in zip(chain[1:-1], pairwise(legs), strict=True)
        if a[0] * b[1] != a[1] * b[0]
    ]
    assert bend == (NAMES[bends[0]] if bends else None)


@claim(rf"a ladder (given away|left open): (\w+) can play ({ROUTE}), which gains (\d+) holes")
def _(shown, how, seat, route, count):
    chain = holes(route)
    play(with_turn(shown.after, seat), [chain])
    assert gain(seat, chain) == int(count)
    assert with_turn(play(shown.before, shown.better[:1]), seat).error(chain)
    was_open = with_turn(shown.before, seat).error(chain) is None
    assert was_open == (how == "left open")


@claim(rf"a ladder broken: ({ROUTE}) needs (?:the piece on ({HOLE})|({HOLE}) empty)")
def _(shown, route, piece, empty):
    chain = holes(route)
    assert chain in shown.own_better[1:]
    play(shown.before, [chain])
    assert chain[0] in shown.after.pieces
    assert with_turn(shown.after, shown.seat).error(chain)
    if piece:
        assert shown.played[0] == HOLES[piece] in hopped(chain)
    else:
        assert shown.played[-1] == HOLES[empty] in chain


@claim(rf"a ladder not built: ({ROUTE}) prepares ({ROUTE}), which gains (\d+) holes")
def _(shown, first, route, count):
    chain, (start, *_, end) = holes(route), holes(first)
    assert holes(first) == shown.better[0]
    assert chain in shown.own_better[1:]
    assert gain(shown.seat, chain) == int(count)
    assert shown.before.error(chain)
    assert end in (chain[0], *hopped(chain)) or start in chain
    # What it prepares is still in place when the chain is played.
    between = shown.own_better[1 : shown.own_better.index(chain, 1)]
    assert not any(move[0] == end for move in between)


@claim(
    rf"a shallow hole filled early: ({HOLE}), while ({HOLE}) is empty; {LATER}({ROUTE}) fills it"
)
def _(shown, shallow, deep, route):
    assert shown.played[-1] == HOLES[shallow] in shown.target
    assert holes(route)[-1] == HOLES[deep] in shown.target - shown.after.pieces.keys()
    assert holes(route) in shown.own_better
    assert depth(shown.seat, HOLES[deep]) < depth(shown.seat, HOLES[shallow])


@claim(
    rf"a piece dropped on the target's edge: it stops on ({HOLE}), just outside; "
    rf"{LATER}({ROUTE}) takes it in"
)
def _(shown, hole, route):
    assert shown.played[-1] == HOLES[hole]
    assert min(referee.distance(HOLES[hole], inside) for inside in shown.target) == 1
    assert holes(route) in shown.own_better
    assert holes(route)[0] == shown.played[0]
    assert holes(route)[-1] in shown.target


@claim(
    rf"a lone runner: the piece on ({HOLE}) is (\d+) holes ahead of the rest, "
    r"and leaves stragglers up to (\d+) holes behind"
)
def _(shown, hole, ahead, behind):
    assert shown.played[-1] == HOLES[hole]
    own, others = depth(shown.seat, HOLES[hole]), depths(shown.after, shown.seat, but=HOLES[hole])
    assert (min(others) - own, max(others) - own) == (int(ahead), int(behind))


@claim(rf"a straggler: the piece on ({HOLE}) is (\d+) holes behind (the rest|the one that moved)")
def _(shown, hole, count, what):
    assert shown.after.pieces[HOLES[hole]] == shown.seat
    assert shown.better[0][0] == HOLES[hole]
    rest = max(depths(shown.after, shown.seat, but=HOLES[hole]))
    other = rest if what == "the rest" else depth(shown.seat, shown.played[-1])
    assert depth(shown.seat, HOLES[hole]) - other == int(count)


@claim(
    rf"a straggler: after ({LINE}) the last piece is on ({HOLE}), "
    rf"and in the better line it is on ({HOLE}), (\d+) holes further on"
)
def _(shown, line, here, there, count):
    line = [*map(holes, line.split())]
    assert line[0] == shown.played
    for routes, hole in ((line, here), (shown.better[: len(line)], there)):
        end = play(shown.before, routes)
        assert end.pieces[HOLES[hole]] == shown.seat
        assert depth(shown.seat, HOLES[hole]) == max(depths(end, shown.seat))
    assert depth(shown.seat, HOLES[here]) - depth(shown.seat, HOLES[there]) == int(count)


@claim(rf"a piece sent wide: ({HOLE}) is (\d+) holes from the middle of its row")
def _(shown, hole, count):
    assert shown.played[-1] == HOLES[hole]
    home, tip = (HOLES[referee.TIPS[one]] for one in (shown.seat, referee.OPPOSITE[shown.seat]))
    if home[1] == tip[1]:
        assert abs(HOLES[hole][1] - tip[1]) // 2 == int(count)


@claim(
    rf"ground (?:lost|given): ({ROUTE}) gains (\w+) (-?\d+) holes?, "
    r"against (-?\d+) in the better line"
)
def _(shown, route, seat, here, there):
    play(with_turn(shown.before if seat == shown.seat else shown.after, seat), [holes(route)])
    turn = (shown.before.seats.index(seat) - shown.before.played) % shown.seats
    assert gain(seat, holes(route)) == int(here)
    assert gain(seat, shown.better[turn]) == int(there)


@claim(
    rf"ground (?:lost|given): in (\d+) moves (\w+) gains (-?\d+) holes? \(({LINE})\), "
    r"against (-?\d+) in the better line"
)
def _(shown, count, seat, here, line, there):
    line = [*map(holes, line.split())]
    assert line[0] == shown.played
    assert len(line[::-1][:: shown.seats]) == int(count)
    assert len(shown.better) >= len(line)
    for routes, gained in ((line, here), (shown.better[: len(line)], there)):
        end = play(shown.before, routes)
        assert sum(depths(shown.before, seat)) - sum(depths(end, seat)) == int(gained)


@claim(
    rf"ground lost: (\w+) gains (-?\d+) holes? and (\w+) (-?\d+) \(({LINE})\), "
    r"against (-?\d+) and (-?\d+) in the better line"
)
def _(shown, seat, own, opponent, other, line, better_own, better_other):
    line = [*map(holes, line.split())]
    assert (line[0], seat) == (shown.played, shown.seat)
    ends = [play(shown.before, routes) for routes in (line, shown.better[: len(line)])]
    gains = [
        sum(depths(shown.before, one)) - sum(depths(end, one))
        for end in ends
        for one in (seat, opponent)
    ]
    assert gains == [*map(int, (own, other, better_own, better_other))]
