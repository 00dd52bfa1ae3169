"""What a class of a low layer asks of a higher one, so that no import leads upward.

`position.play("k3-m5")` needs the notation, and a notebook's picture needs the viewer. The package
sets each of these as it is imported.
"""

from collections.abc import Callable
from typing import Any

read_setup: Callable[..., Any]
write_setup: Callable[..., str]
legal_move: Callable[..., Any]
# For notebooks: SVG of a position and the move that leads to it or from it, and a game as HTML.
picture: Callable[..., str]
page: Callable[..., str]
