"""What the readers look for, built from the grammar's own terminals."""

import re

from starnotation.notation import terminals
from starnotation.notation.tag_lines import TAG_START

# Between elements on a line, and around a spreadsheet's cells.
GAP = f'(?:{terminals.SEPARATOR}|")'
MOVE = f"(?:{terminals.ROUTE}|{terminals.PASS})"
ROUND = terminals.ROUND
RESULT = terminals.RESULT
COMMENT_START = rf"(?:\{{|{terminals.HASH})"
# A mistyped first move starts a game as well: it must not be charged to the game before.
_ROUND_ONE = rf"(?:{MOVE}|[^\W\d][0-9]|\w{{1,3}}-\w{{1,3}}\b)"
FIRST_ROUND = rf'{GAP}*0*1(?:[.)][\s,;"]*|{GAP}*){_ROUND_ONE}'

FIRST_ROUND_LINE = re.compile(FIRST_ROUND)
TAG_LINE = re.compile(rf"{GAP}*{TAG_START}")
BLANK_LINES = re.compile(rf"(?:{GAP}|\n)*(?:\n|\Z)")
