"""The colours of the seats and the marks. Each reads on a light and on a dark background."""

SEAT = {
    "Blue": "#2f7ded",
    "Green": "#2ea043",
    "Yellow": "#d9a406",
    "Coral": "#f0624d",
    "Purple": "#a05ce6",
    "White": "#aeb4bc",
}
# The letter on a piece.
ON_SEAT = dict.fromkeys(SEAT, "#ffffff") | {"Yellow": "#000000", "White": "#000000"}
QUIET = "#858b94"
ROUTE = "#0fa3a3"
FAULT = "#e5385b"
