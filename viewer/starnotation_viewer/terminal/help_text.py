"""The text of the help overlay: the keys and commands of each app, and the board's symbols."""

VIEW_HELP = """\
← →         a move back or forward; so does the wheel
g G         the start, the end; so do Home and End
12  12.     go to move 12 (#12 in the list); to round 12
↑ ↓ Esc     choose among variations (+ in the list); leave
r           review the game; the file is not changed
[ ]         the mark before, the next
x           practise the mistakes of the seat at the bottom
m           try a move; or click a piece, then a hole
P           play on from here, against the computer
space       play or pause; + and - set the speed
f t         flip the board; turn it to the next seat
n p l       the next game, the previous, the list
h c         hints on or off; tags and comments (* in list)
click       a move or the graph, to go there
q           quit
"""
PUZZLE_HELP = """\
k3-m5       type your move and press Enter
click       a piece, then a hole, to move
Esc         clear the line, or start the puzzle again

These need Enter too, because a move starts with a letter:
answer      show the answer; so does a
n p l       the next puzzle, the previous, the list
f t c       flip the board, turn it, tags and comments
q           quit

Afterwards the viewer's keys step through the answer.
Enter x     go to the next puzzle; try this one again
"""
_TYPED_HELP = """\
review      mark and explain the mistakes; [ ] go to them
← → Home    and End: get about, when the line is empty
12 f t h c  go to move 12, flip, turn, hints, comments
quit        or Ctrl-Q. Every change is already saved
"""
EDIT_HELP = f"""\
k3-m5       a move; start and destination will do.
            Before the end, it starts a variation
click       a piece, then a hole, to move
replace …   another move for this one; the rest stay
! ?? !?     mark the move; again takes it off
# words     comment; # alone clears; Ctrl-E rewords
arrow k3-m5 an arrow; or: ring m9. Add red, yellow or blue.
            Again takes it off, and the word alone all
right-drag  an arrow, and right-click a ring. After
            pen or pen red, the left button draws too
[Blue "A"]  set a tag; an empty value takes it off
resign      the seat on the prompt resigns; or: resign Blue
draw        agree a draw.  win Blue [time]: any winner
delete      take back this move and what follows
promote     make this variation the main line
undo redo   or Ctrl-Z and Ctrl-Y
↑ ↓ Esc     variations, else earlier lines; clear, or leave
setup copy  set up a position by clicking; copy this one
n p new     another game of the file.  reload: reread it
{_TYPED_HELP}"""
PLAY_HELP = f"""\
k3-m5       your move; start and destination will do
click       a piece, then a hole, to move
back        or Ctrl-Z: take back your last move
resign      give the game up
new         another game
{_TYPED_HELP}"""
LEGEND = """\
× 1 2 [B]   a move's start, landings and destination
* (C)       the holes of a better move; a piece hopped
↗ ◥ {B}     an arrow, its head, a ring; colours in the key
!C! >·< ○   a squatter, a fault, an empty hole of a target
"""
