"""A record for each problem code."""

from support import OPENING, SAMPLES, run, sample, verdict

LOCKED = "Blue: i13 l14 n14 p14 k15 m15 o15 l16 n16 m17; Coral: m1 l2 n2 k3 m3 o3 j4 l4 n4 q7"
EXAMPLES = {
    "game-over": f'[Setup "{LOCKED}"]\n1. i13-j14 q7-p6',
    "illegal-pass": "1. pass",
    "no-such-hole": "1. k3-l5",
    "no-piece": f"{OPENING}3. k3-m3",
    "wrong-side": "1. k3-m5 l4-k5",
    "revisit": "1. k3-m5-k3",
    "occupied": "1. m1-k3",
    "mixed-move": "1. k3-m5-n6",
    "leaves-target": f'[Setup "{LOCKED}"]\n1. l14-m13',
    "cannot-hop": "1. k3-m5 j14-l12",
    "closed-corner": '[SideCorners "through"]\n1. j4-i5 o15-m13\n2. i5-g5',
    "syntax": "1. k3 m5",
    "unclosed-comment": "1. k3-m5 {oops\no15-m13",
    "bad-tag": '[Pieces "12"]',
    "bad-setup": '[Setup "Blue: m1"]',
    "wrong-result": f'[Setup "{LOCKED}"]\n1. i13-j14\n0-1',
    "unearned-result": f"{OPENING}1-0",
    "wrong-termination": f'[Termination "resignation"]\n{OPENING}',
    "bad-table": "game,move,route\n1,1,k3-m5\n1,3,m1-k3\n",
    "bad-json": '{"moves": [{"route": "k3-m5"}]}',
    "no-game": "",
    "too-large": "k3-m5 " + "(l4-m5 " * 65,
    "non-canonical": "1. o3-m5 o15-m13 2. m3-k5-o5",
    "route-omitted": "1. k3-m5 o15-m13\n2. m1-i5 m17-q13",
    "round-number": "2. k3-m5",
    "missing-result": f'[Setup "{LOCKED}"]\n1. i13-j14\n*',
    "unknown-tag": '[Jump "long"]',
    "loose-text": f"Club night\n{OPENING}",
    "other-verdict": run("convert", SAMPLES / "filled-win.txt", "--to", "cczero").stdout.replace(
        '"draw": false, "winner": 0, "reason": "all_pieces_in_goal"',
        '"draw": true, "winner": null, "reason": "equal_turn_goal_draw"',
    ),
    "wrong-solution": '[Puzzle "finish in 2"]\n1. k3-m5',
    "guessed": "116->105\n3->16\n",
    "played-on": "".join(
        f"{played.move.numbers[0]}->{played.move.numbers[-1]}\n"
        for played in verdict(sample("variants/three-seats")).moves
    )
    + "{1}->{0}\n".format(*verdict(sample("variants/three-seats")).line.ends()[-2:]),
    "encoding": b'[Blue "Zo\xeb"]',
}
