"""A second implementation of docs/notation.md, which shares no code with the product.

It is slow and literal: Lark parses with the published grammar, and holes are coordinates. It takes
one game that the grammar accepts, and knows nothing of tolerated tags, prose or where games end.
"""

import re
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from lark import Lark, Token

from harness.paths import ROOT

GRAMMAR = Lark((ROOT / "grammar" / "star.lark").read_text(encoding="utf-8"), parser="lalr")

WIDTHS = (1, 2, 3, 4, 13, 12, 11, 10, 9, 10, 11, 12, 13, 4, 3, 2, 1)
# A hole is (rank, file), so that holes sort in the order of their numbers.
NAMES = {
    (rank, file): f"{chr(ord('a') + file)}{rank}"
    for rank, width in enumerate(WIDTHS, 1)
    for file in range(13 - width, 12 + width, 2)
}
HOLES = {name: hole for hole, name in NAMES.items()}
DIRECTIONS = ((0, 2), (0, -2), (1, 1), (1, -1), (-1, 1), (-1, -1))
TIPS = {
    "Blue": "m1",
    "Green": "a5",
    "Yellow": "a13",
    "Coral": "m17",
    "Purple": "y13",
    "White": "y5",
}
OPPOSITE = dict(zip(TIPS, [*TIPS][3:] + [*TIPS][:3], strict=True))

# Each rule tag's default, and a pattern for its values.
RULES = {
    "Seats": ("Blue Coral", r"(?!.*\b(\w+)\b.*\b\1\b)(?:(?:" + "|".join(TIPS) + r")(?: |$)){1,6}"),
    "Pieces": ("10", "10|15|any"),
    "Jumps": ("short", "short|long"),
    "TargetLock": ("on", "on|off"),
    "AntiBlocking": ("on", "on|off"),
    "MoveLimit": ("600", "[1-9][0-9]{0,4}|100000|none"),
    "Passes": ("forced", "forced|free"),
    "SideCorners": ("open", "open|through"),
}
OFF_BOARD = {
    **dict.fromkeys(("resignation", "time", "forfeit"), ("win",)),
    **dict.fromkeys(("agreement", "repetition"), ("draw",)),
    "adjudication": ("win", "draw"),
}
WARNINGS = {"non-canonical", "route-omitted", "round-number", "missing-result", "unknown-tag"}


def distance(one, other):
    ranks, files = abs(one[0] - other[0]), abs(one[1] - other[1])
    return ranks + max(0, files - ranks) // 2


CORNERS = {
    (colour, size): {hole for hole in NAMES if distance(hole, HOLES[tip]) < rows}
    for colour, tip in TIPS.items()
    for size, rows in (("10", 4), ("15", 5), ("any", 4))
}


def results(seats):
    """Every result for this many seats, with the winner's place or None."""
    if seats == 1:
        return {"1-0": 0, "0-1": None, "1/2-1/2": None}
    wins = {"-".join("01"[one == at] for one in range(seats)): at for at in range(seats)}
    return wins | {"-".join([f"1/{seats}"] * seats): None}


@dataclass(frozen=True)
class State:
    rules: dict
    pieces: dict
    played: int

    @property
    def seats(self):
        return self.rules["Seats"].split()

    @property
    def seat(self):
        return self.seats[self.played % len(self.seats)]

    @property
    def round(self):
        return self.played // len(self.seats) + 1

    def target(self, seat):
        return CORNERS[OPPOSITE[seat], self.rules["Pieces"]]

    def outcome(self):
        for seat in self.seats:
            owners = {self.pieces.get(hole) for hole in self.target(seat)}
            own = {hole for hole, owner in self.pieces.items() if owner == seat}
            if own <= self.target(seat):
                return seat, "filled"
            if seat in owners and None not in owners and self.rules["AntiBlocking"] == "on":
                return seat, "anti-blocking"
        limit = self.rules["MoveLimit"]
        return (None, "move-limit") if limit != "none" and self.played >= int(limit) else None

    def hops(self, start, here):
        """The landings one hop from `here`, for the piece that began its move on `start`."""
        for ranks, files in DIRECTIONS:
            for reach in range(1, 7 if self.rules["Jumps"] == "long" else 2):
                path = [(here[0] + ranks * n, here[1] + files * n) for n in range(1, 2 * reach + 1)]
                taken = [hole for hole in path if hole in self.pieces and hole != start]
                if taken == [path[reach - 1]] and all(hole in NAMES for hole in path):
                    yield path[-1]

    def is_locked(self, here, there):
        target = self.target(self.seat)
        return self.rules["TargetLock"] == "on" and here in target and there not in target

    def is_closed(self, hole):
        others = TIPS.keys() - {self.seat, OPPOSITE[self.seat]}
        is_through = self.rules["SideCorners"] == "through"
        return is_through and any(hole in CORNERS[colour, "10"] for colour in others)

    def routes(self, start):
        """The canonical route to each hole that this piece can reach, closed or not."""
        best, chains = {}, [(start,)]
        while chains:
            longer = [
                (*chain, there)
                for chain in chains
                for there in self.hops(start, chain[-1])
                if there not in chain and not self.is_locked(chain[-1], there)
            ]
            chains = [one for one in sorted(longer) if best.setdefault(one[-1], one) == one]
        for there in ((start[0] + ranks, start[1] + files) for ranks, files in DIRECTIONS):
            if there in NAMES and there not in self.pieces and not self.is_locked(start, there):
                best[there] = (start, there)
        return best

    def moves(self):
        if self.outcome():
            return []
        own = [hole for hole, seat in self.pieces.items() if seat == self.seat]
        routes = [route for hole in own for route in self.routes(hole).values()]
        routes = [route for route in routes if not self.is_closed(route[-1])]
        return [*routes, ()] if not routes or self.rules["Passes"] == "free" else routes

    def after(self, route):
        pieces = dict(self.pieces)
        if route:
            pieces[route[-1]] = pieces.pop(route[0])
        return replace(self, pieces=pieces, played=self.played + 1)

    def count(self, depth):
        moves = self.moves()
        return len(moves) if depth == 1 else sum(self.after(m).count(depth - 1) for m in moves)

    def error(self, route):
        if self.outcome():
            return "game-over"
        if not route:
            return None if () in self.moves() else "illegal-pass"
        if None in route:
            return "no-such-hole"
        start = route[0]
        if self.pieces.get(start) != self.seat:
            return "wrong-side" if start in self.pieces else "no-piece"
        for number, (here, there) in enumerate(pairwise(route), 1):
            reachable = self.routes(start) if len(route) == 2 else self.hops(start, here)
            faults = {
                "revisit": there in route[:number],
                "occupied": there in self.pieces,
                "mixed-move": len(route) > 2 and distance(here, there) == 1,
                "leaves-target": self.is_locked(here, there),
                "cannot-hop": there not in reachable,
            }
            if any(faults.values()):
                return next(code for code, applies in faults.items() if applies)
        return "closed-corner" if self.is_closed(route[-1]) else None

    def holes(self):
        ordered = sorted(self.pieces.items())
        return {seat: [NAMES[at] for at, owner in ordered if owner == seat] for seat in self.seats}


def set_up(value, rules):
    """The state that a Setup describes, or None."""
    parts = [part.partition(":") for part in value.split(";") if part.strip()]
    words = {label.strip(): rest.split() for label, _, rest in parts}
    seats = rules["Seats"].split()
    if len(words) < len(parts) or words.keys() - {"next", "played"} != {*seats}:
        return None
    pieces = {HOLES.get(name): seat for seat in seats for name in words[seat]}
    sizes = [len(words[seat]) for seat in seats]
    allowed = {*range(1, 11)} if rules["Pieces"] == "any" else {int(rules["Pieces"])}
    turn = " ".join(words.get("next", seats[:1]))
    if None in pieces or sum(sizes) > len(pieces) or {*sizes} - allowed or turn not in seats:
        return None
    played = " ".join(words.get("played", [str(seats.index(turn))]))
    if not played.isdigit():
        return None
    state = State(rules, pieces, int(played))
    return None if state.outcome() or ("next" in words and state.seat != turn) else state


def slips(word, letters):
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield from (head + tail[1:], head + tail[1::-1] + tail[2:])
        yield from (head + letter + rest for letter in letters for rest in (tail, tail[1:]))


def comments_in(children):
    for token in children:
        if getattr(token, "type", "") == "COMMENT":
            yield re.sub(r"(\\+\[)|\\([\\{}])", lambda one: one[1] or one[2], token[1:-1]).strip()
        elif getattr(token, "type", "") == "LINE_COMMENT":
            yield token[1:].strip()


def data_in(comments):
    pair = r"(?<!\\)(?:\\\\)*\[%([\w.-]+)(\s[^\[\]]*)?\]"
    return {name: value.strip() for text in comments for name, value in re.findall(pair, text)}


def tokens(children, *kinds):
    return [one for one in children if isinstance(one, Token) and one.type in kinds]


def trees(children):
    return [one for one in children if not isinstance(one, Token)]


class Referee:
    """Judges one game. It has a `verdict`, and if that is valid a `game` in the JSON form."""

    def __init__(self, text):
        children = GRAMMAR.parse(text).children
        self.problems, self.tags, self.places = [], {}, {}
        self.is_ending_checked = True
        self.start = self._read_tags(tokens(children, "TAG"))
        token = next(iter(tokens(children, "RESULT")), None)
        stated = [(self.tags.get("Result"), self.places.get("Result")), (token, token)]
        stated = [(str(result), place) for result, place in stated if result not in (None, "", "*")]
        end = children.index(token) if token else len(children)
        line, outcome = {"moves": []}, None
        if self.start:
            line, final, last = self._replay(self.start, children[:end])
            if final and self.is_ending_checked:
                outcome = self._ending(final, stated, token or last)
        valid = all(problem["code"] in WARNINGS for problem in self.problems)
        winner, ending = outcome if valid and outcome else (None, None)
        ended = {"result": stated[0][0] if stated else "*", "winner": winner, "ending": ending}
        self.verdict = {"valid": valid, "moves": len(line["moves"]), "problems": self.problems}
        self.verdict |= ended
        if valid:
            closing = [*comments_in(children[end:])]
            self.game = self._header() | line | ended
            self.game |= {"final": final.holes(), "closing_comments": closing}
            if ending:
                place = final.seats.index(winner) if winner else None
                by_place = {at: result for result, at in results(len(final.seats)).items()}
                self.game["result"] = stated[0][0] if stated else by_place[place]
            if "Result" in self.tags:
                self.tags["Result"] = self.game["result"]

    def _report(self, code, token):
        self.problems.append({"code": code, "line": token.line, "column": token.column})

    def _header(self):
        start, rules = self.start, self.start.rules
        return {
            "format": "starnotation/1",
            "tags": self.tags,
            "rules": {
                "seats": start.seats,
                "pieces": "any" if rules["Pieces"] == "any" else int(rules["Pieces"]),
                "jumps": rules["Jumps"],
                "target_lock": rules["TargetLock"] == "on",
                "anti_blocking": rules["AntiBlocking"] == "on",
                "move_limit": None if rules["MoveLimit"] == "none" else int(rules["MoveLimit"]),
                "passes": rules["Passes"],
                "side_corners": rules["SideCorners"],
            },
            "start": {"holes": start.holes(), "next": start.seat, "played": start.played},
        }

    def _read_tags(self, tags):
        """The start, or None if the tags do not give one."""
        rules, is_known = {name: default for name, (default, _) in RULES.items()}, True
        allowed = {
            "Result": {"", "*", *(result for seats in range(2, 7) for result in results(seats))},
            "Termination": {"filled", "anti-blocking", "move-limit", *OFF_BOARD},
        }
        meaningful = {name.lower() for name in (*RULES, *allowed, "Setup")}
        for token in tags:
            name, value = re.fullmatch(r'\[(\S+) "(.*)"\]', token).groups()
            value = re.sub(r'\\(["\\])', r"\1", value)
            if name in self.tags or value not in allowed.get(name, [value]):
                self._report("bad-tag", token)
                self.is_ending_checked &= name not in allowed
                is_known &= name not in (*RULES, "Setup") or value == self.tags[name]
                continue
            self.tags[name], self.places[name] = value, token
            if name in RULES and re.fullmatch(RULES[name][1], value):
                rules[name] = value
            elif name in ("Passes", "SideCorners"):
                self._report("unknown-tag", token)
            elif name in RULES:
                self._report("bad-tag", token)
                is_known = False
            elif (meaningful - {name.lower()}) & {*slips(name.lower(), {*"".join(meaningful)})}:
                self._report("unknown-tag", token)
        return self._start(rules) if is_known else None

    def _start(self, rules):
        homes = {seat: CORNERS[seat, rules["Pieces"]] for seat in rules["Seats"].split()}
        if any(one & other for one, other in combinations(homes.values(), 2)):
            later = [name for name in self.tags if name in ("Seats", "Pieces")][-1]
            self._report("bad-tag", self.places[later])
            return None
        for name in self.tags.keys() & {*TIPS, "Black"} - homes.keys():
            self._report("unknown-tag", self.places[name])
        if "Setup" not in self.tags and rules["Pieces"] == "any":
            self._report("bad-tag", self.places["Pieces"])
            return None
        if "Setup" not in self.tags:
            return State(rules, {hole: seat for seat in homes for hole in homes[seat]}, 0)
        if not (state := set_up(self.tags["Setup"], rules)):
            self._report("bad-setup", self.places["Setup"])
        return state

    def _replay(self, state, children):
        """The line as JSON, the state at its end or None after an error, and its last move."""
        line = {"comments": [*comments_in(children)], "moves": []}
        is_misnumbered, token = False, None
        for move in trees(children):
            (token,) = tokens(move.children, "ROUTE", "PASS")
            at = move.children.index(token)
            previous = line["moves"][-1] if line["moves"] else line
            previous["comments"] += comments_in(move.children[:at])
            for number in tokens(move.children, "ROUND"):
                if not is_misnumbered and int(number.rstrip(".")) != state.round:
                    is_misnumbered = True
                    self._report("round-number", number)
            variations = [self._replay(state, one.children)[0] for one in trees(move.children)]
            given = () if token == "pass" else tuple(map(HOLES.get, token.split("-")))
            if code := state.error(given):
                self._report(code, token)
                return line, None, token
            route = given and state.routes(given[0])[given[-1]]
            if route != given:
                self._report("route-omitted" if len(given) == 2 else "non-canonical", token)
            hops = [leg for leg in pairwise(route) if distance(*leg) > 1]
            line["moves"].append(
                {
                    "round": state.round,
                    "seat": state.seat,
                    "kind": "hop" if hops else "step" if route else "pass",
                    "route": [NAMES[hole] for hole in route],
                    "numbers": [[*NAMES].index(hole) for hole in route],
                    "over": [NAMES[(a[0] + b[0]) // 2, (a[1] + b[1]) // 2] for a, b in hops],
                    "mark": next(map(str, tokens(move.children, "MARK")), None),
                    "comments": [*comments_in(move.children[at:])],
                    "variations": variations,
                }
            )
            state = state.after(route)
        for move in line["moves"]:
            move["data"] = data_in(move["comments"])
        return line, state, token

    def _ending(self, final, stated, last):
        reached, termination = final.outcome(), self.tags.get("Termination")
        possible = results(len(final.seats))
        winners = {
            result: None if at is None else final.seats[at] for result, at in possible.items()
        }
        expected = stated[0][0] if stated else None
        if reached:  # The draw comes last, so a lost solitaire is never reached.
            expected = {winner: result for result, winner in winners.items()}[reached[0]]
        for result, place in stated:
            if result not in winners or result != expected:
                self._report("wrong-result", place)
                return None
        if reached:
            if not stated:
                self._report("missing-result", last)
            outcome, holds = reached, termination == reached[1]
        elif not stated:
            outcome, holds = None, False
        elif termination not in OFF_BOARD:
            self._report("unearned-result", stated[0][1])
            return None
        else:
            winner = winners[stated[0][0]]
            outcome = winner, termination
            kind = "draw" if "/" in stated[0][0] else "win"
            if len(final.seats) == 1 and termination in ("resignation", "time", "forfeit"):
                holds = stated[0][0] == "0-1"
            else:
                holds = kind in OFF_BOARD[termination] and bool(winner) == (kind == "win")
        if termination and not holds:
            self._report("wrong-termination", self.places["Termination"])
        return outcome
