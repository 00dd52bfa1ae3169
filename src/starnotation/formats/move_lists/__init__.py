"""Other programs' move lists. Each of four things is stated by the caller, or else guessed:

- where the moves stand: `matching` or a JSON key; else the ways of `in_lines` and `in_json`;
- how holes are written: `naming` and `schemes`;
- where each game ends: a game column or key; else `parting`;
- the seats and rules: tags; else `fitting`.

`ranking` keeps the guess that replays furthest, `left_over` looks for what it leaves out, and
`records` makes the games and says what was guessed.
"""
