"""The colours of seats, marks and the terminal's board."""

# These are for text and graphs, and are legible on both light and dark backgrounds.
SEAT = {
    "Blue": "#2f7ded",
    "Green": "#2ea043",
    "Yellow": "#d9a406",
    "Coral": "#f0624d",
    "Purple": "#a05ce6",
    "White": "#aeb4bc",
}
# A piece and its letter have a contrast ratio of at least 4.5 to 1.
PIECE = SEAT | {"Blue": "#1f66d6", "Green": "#1a7f37", "Coral": "#d12d26", "Purple": "#8646d0"}
PIECE_LETTER = dict.fromkeys(SEAT, "#ffffff") | {"Yellow": "#000000", "White": "#000000"}
MUTED = "#858b94"
ROUTE = "#0fa3a3"
FAULT = "#e5385b"
BETTER = "#3fa34d"
MARK = {"??": FAULT, "?": "#e2711d", "?!": "#c09200", "!?": ROUTE, "!": BETTER, "!!": BETTER}

# The terminal's board paints its own background, so it looks the same in any theme.
WOOD, HOLE, INK = "#dfc093", "#8a7350", "#1c2026"
PIECE_ON_WOOD = PIECE | {"Yellow": "#ffd700", "White": "#ffffff"}
TARGET = {
    "Blue": "#afcff5",
    "Green": "#b1d9a9",
    "Yellow": "#f7ecb0",
    "Coral": "#f7b8ab",
    "Purple": "#d5b8f0",
    "White": "#cfcfcf",
}
TRAIL, FAULT_TRAIL = "#4fd0c5", "#ff8fa3"
# The four colours of arrows and rings, and under "*" that of a better move.
MARK_ON_WOOD = {"G": "#6fe06f", "R": "#ff7b7b", "Y": "#fff04d", "B": "#7fb8ff", "*": "#ffffff"}
MARK_INK = {"G": "#0b6b1f", "R": "#b3001b", "Y": "#6b5200", "B": "#0b3fb0", "*": INK}
MARK_IN_TEXT = {"G": BETTER, "R": FAULT, "Y": SEAT["Yellow"], "B": SEAT["Blue"], "*": BETTER}

# The colours of pictures. The web page's style sheet gives each of these names a dark form too.
PICTURE = {
    "paper": "#fbf9f4",
    "ink": "#23272e",
    "muted": "#666c76",
    "wood": "#ece3d0",
    "hole": "#cfc3a8",
    "route": "#0b6e6e",
    "better": "#a9d98f",
    "green": "#157a35",
    "red": "#c9203f",
    "yellow": "#b07800",
    "blue": "#1450c8",
}
