"""The explanation of each problem code, which `starnote explain` and the manual both show."""

from typing import NamedTuple

_NEARLY_HOME = (
    '[Setup "Blue: i13 l14 n14 p14 k15 m15 o15 l16 n16 m17; '
    'Coral: m1 l2 n2 k3 m3 o3 j4 l4 n4 q7"]\n'
)
_OPENING = "1. k3-m5 o15-m13\n"


class Explanation(NamedTuple):
    """`example` is a file that has this problem, as a test confirms."""

    summary: str
    rule: str
    example: str
    fix: str


EXPLANATIONS = {
    "game-over": Explanation(
        "A move comes after the win or the draw.",
        "The game ends for every seat at the first win or draw. A seat wins when its pieces fill "
        "its target, or when the target is full and one piece in it is its own.",
        _NEARLY_HOME + "1. i13-j14 q7-p6",
        'Delete the later moves. If you played without that rule, add [AntiBlocking "off"] or '
        '[MoveLimit "none"].',
    ),
    "illegal-pass": Explanation(
        "A seat passes although it has a legal move.",
        'A seat passes only when none of its pieces can move, unless the game has [Passes "free"].',
        "1. pass",
        "Write the move that was played.",
    ),
    "no-such-hole": Explanation(
        "A move names a letter and number that is not a hole.",
        "Files are half a hole apart, so a rank has holes on every second file only.",
        "1. k3-l5",
        "Check the letter against the board; it is most often off by one.",
    ),
    "no-piece": Explanation(
        "A move starts on an empty hole.",
        "A move starts on a piece of the seat whose turn it is.",
        _OPENING + "2. k3-i5",
        "Check the first hole, and where that piece's last move ended, or run starnote repair.",
    ),
    "wrong-side": Explanation(
        "A move starts on another seat's piece.",
        "Seats move in turn, each with its own pieces. Round numbers do not set the turn.",
        "1. k3-m5 l4-k5",
        "Look for a move left out or written twice. For another turn order, add a Seats tag.",
    ),
    "revisit": Explanation(
        "A chain lands on its start or on an earlier landing.",
        "A chain may not land twice on a hole, nor on its start.",
        "1. k3-m5-k3",
        "Leave the loop out, or write only the start and the destination.",
    ),
    "occupied": Explanation(
        "A move lands on a piece.",
        "Every landing is an empty hole. Nothing is ever captured.",
        "1. m1-k3",
        "Check the landing, and the earlier move of the piece that stands there.",
    ),
    "mixed-move": Explanation(
        "A move of several legs has a step among them.",
        "A move is one step or a chain of hops, never both.",
        "1. k3-m5-n6",
        "End the move before the step, or look for two moves run together.",
    ),
    "leaves-target": Explanation(
        "A piece goes from inside its target to outside it.",
        "Once a piece is in its target it stays there, even in the middle of a chain.",
        _NEARLY_HOME + "1. l14-m13",
        'If you played without the lock, add [TargetLock "off"].',
    ),
    "cannot-hop": Explanation(
        "A leg of a move is neither a step nor a hop.",
        "A hop goes in a straight line over one adjacent piece to the empty hole just beyond it.",
        "1. j4-l6",
        "Write every landing, or only the start and the destination. For hops over a distant "
        'piece, add [Jumps "long"].',
    ),
    "closed-corner": Explanation(
        "A move ends in a corner that is closed to the mover.",
        'Under [SideCorners "through"], a move may not end in the ten holes of any corner but the '
        "mover's home and target. A chain may still land there on its way.",
        '[SideCorners "through"]\n1. j4-i5 o15-m13\n2. i5-g5',
        "Check the last hole. If pieces could stop in those corners, delete the tag.",
    ),
    "syntax": Explanation(
        "Some text is not part of the notation.",
        "A record holds tags, round numbers, moves, marks, comments, variations and a result. "
        "Other text among the moves is never skipped.",
        "1. k3 m5",
        "Join the holes of a move with dashes, and put words in braces.",
    ),
    "unclosed-comment": Explanation(
        "A comment has no closing brace.",
        "A comment ends at its closing brace, and braces do not nest.",
        "1. k3-m5 {A quiet start. 1... o15-m13",
        "Add the closing brace. Write a brace inside a comment as \\{ or \\}.",
    ),
    "bad-tag": Explanation(
        "A tag is repeated, or has a value that it cannot have.",
        "A tag is given once. Rule tags, Result and Termination each have a few allowed values.",
        '[Pieces "12"]',
        "Use one of the values that the message lists.",
    ),
    "bad-setup": Explanation(
        "The Setup tag is not a valid starting position.",
        "A setup gives every seat all its pieces, on different holes, in a game that is not over. "
        "If it gives both next and played, they must agree on whose turn it is.",
        '[Setup "Blue: m1 l2; Coral: m17 l16"]',
        "List 10 holes for each seat, or another number with a Pieces tag of 15 or any.",
    ),
    "wrong-result": Explanation(
        "The stated result contradicts the replay, the other result or the seats.",
        "A result has a score for each seat in turn order, and is the one that the board shows.",
        _NEARLY_HOME + "1. i13-j14\n0-1",
        "Write the result that the replay reached, in the tag and after the moves.",
    ),
    "unearned-result": Explanation(
        "A win or draw is stated, but the game is still open on the board.",
        "A game that is still open on the board has a result only if Termination says why.",
        _OPENING + "1-0",
        'Add a tag such as [Termination "resignation"], add the missing moves, or write *.',
    ),
    "wrong-termination": Explanation(
        "The Termination tag does not fit the replay or the result.",
        "The values filled, anti-blocking and move-limit need the replay to end in that way. "
        "The values resignation, time and forfeit need a winner, agreement and repetition need a "
        "draw, and adjudication allows either.",
        '[Termination "resignation"]\n' + _OPENING + "1/2-1/2",
        "Change the tag or the result. A game that ends on the board needs no Termination.",
    ),
    "bad-json": Explanation(
        "JSON has the wrong shape, or a key that contradicts its tags or its replay.",
        "A game is an object whose moves each have a route. Any other key that it has must agree "
        "with its tags and its replay.",
        '{"moves": [{"route": ["k3", "m5"], "seat": "Coral"}]}',
        "Correct the key, or leave it out.",
    ),
    "bad-table": Explanation(
        "The rows of a CSV or Parquet table do not make a whole game.",
        "A game's rows run from move 1 with none missing or repeated, and each column agrees with "
        "the replay.",
        "game,move,route\n1,1,k3-m5\n1,3,m1-k3",
        "Select whole games, and keep every row of each.",
    ),
    "no-game": Explanation(
        "The file holds no tag, move or result, and no log whose moves replay.",
        "A record has at least one tag, move or result. Another program's log needs a move that "
        "replays on the star board of 121 holes, with 10 or 15 pieces a seat.",
        "Milk, eggs and flour.",
        "Check the file's name. For another program's log, try --from moves, and state what "
        "you know with --match, --key, --coordinates, --holes or --tag.",
    ),
    "encoding": Explanation(
        "A line cannot be decoded.",
        "A file is UTF-8, UTF-16 with a byte-order mark, or in the encoding that you name. Nothing "
        "is guessed, and reading stops at that line.",
        "",
        "Name the file's encoding, such as windows-1252 or gbk: starnote fmt --encoding NAME "
        "rewrites the file as UTF-8.",
    ),
    "too-large": Explanation(
        "A game exceeds the limit on size or on variation depth.",
        "A game holds up to 4 MiB of text, with variations up to 64 deep. A file has no limit.",
        "",
        "Split the game, or look for a missing result between games.",
    ),
    "non-canonical": Explanation(
        "A chain is legal, but is not the canonical route.",
        "Of the chains between two holes, the canonical one has the fewest hops, and among those "
        "the lowest hole numbers, landing by landing.",
        "1. o3-m5 o15-m13\n2. m3-k5-o5",
        "starnote fmt writes the canonical route. The position is the same either way.",
    ),
    "route-omitted": Explanation(
        "Only start and destination are given for a chain of several hops.",
        "The written form gives every landing of a chain.",
        _OPENING + "2. m1-i5",
        "starnote fmt fills the landings in; --ignore route-omitted hides the warning.",
    ),
    "round-number": Explanation(
        "A round number does not match its round.",
        "A round is one move by every seat. Its number is checked, but does not set the turn.",
        _OPENING + "3. m1-k3-i5",
        "Check that no round was left out; then starnote fmt renumbers.",
    ),
    "missing-result": Explanation(
        "The game ended on the board, but the record states no result.",
        "A game that ended on the board states its result.",
        _NEARLY_HOME + "1. i13-j14\n*",
        "starnote fmt writes it.",
    ),
    "unknown-tag": Explanation(
        "A tag has no meaning, but looks as if it should have one.",
        "Unknown tags are kept and have no effect, so a misspelt rule tag would change nothing. "
        "A tag named Black has no effect either. Nor has a tag named for a colour that is not a "
        "seat, or a Passes or SideCorners tag whose value is not one of that rule's.",
        '[Jump "long"]',
        "Correct the name, or choose one that looks less like a known tag.",
    ),
    "loose-text": Explanation(
        "Some prose stands outside any comment.",
        "Titles, dates and header rows may stand before or after the moves. In JSON, a key that "
        "is not part of the format gets this warning too, and is left out.",
        "Club night\n" + _OPENING,
        "starnote fmt turns prose into a comment.",
    ),
    "other-verdict": Explanation(
        "An imported log states another result than its moves reach.",
        "CCZero can call a game drawn when Coral could finish in reply to Blue. Here the first "
        "seat to finish wins.",
        "",
        "No change is needed; the log's verdict is kept in the tag SourceVerdict.",
    ),
    "guessed": Explanation(
        "An imported log is too short to settle its seats.",
        "A log seldom states its seating, and it may end before the turn has come round.",
        "",
        'Check the guess, then state it, as in --tag "Seats=Blue Coral".',
    ),
    "played-on": Explanation(
        "An imported log of three or more seats goes on after the first win.",
        "A game is over at the first win, but some programs play on for the other places.",
        "",
        "No change is needed; the later moves are kept in a closing comment.",
    ),
    "wrong-solution": Explanation(
        "A puzzle's task and its solution disagree.",
        "The task asks for a finish, and the main line does not win, or takes too many moves.",
        '[Puzzle "finish in 2"]\n1. k3-m5',
        "Correct the task or the solution, or leave the moves out for the viewer to find.",
    ),
}
