"""Import other programs' move logs. The caller states each of four things, or it is guessed:

- where the moves are: `regex_log` or `keyed_json`; otherwise `text_log` and `json_log` try each
  of the `extractors`;
- how holes are written: `hole_names` and `coordinates`;
- where each game ends: a game column or key; otherwise `split_games`;
- the seats and rules: tags; otherwise `rule_inference`.

`ranking` keeps the guess that replays furthest, `unread_moves` looks for what it leaves out, and
`game_builder` makes the games and reports what was guessed. `importer` is the entry point.
"""
