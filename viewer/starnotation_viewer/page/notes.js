// The notes beside the board: the move, its comments and its alternatives.

// A move in a comment, with its round if it has one. The parentheses make `split` keep it.
const MOVE_IN_TEXT = /\b((?:\d+\.(?:\.\.)? )?[a-y]\d\d?(?:-[a-y]\d\d?)+)\b/;

const addParagraph = (parent, text, linked) => writeWithMoves(add(parent, "p"), text, linked);

// No line breaks inside a move, unless it is longer than a line. One of `linked` that is named with
// its round, as in a review's summary, leads to that move.
function writeWithMoves(paragraph, text, linked = []) {
  if (!text) return;
  text.split(MOVE_IN_TEXT).forEach((part, index) => {
    if (index % 2 === 0) return paragraph.append(part);
    const named = linked.find((move) => part.startsWith(`${move.round} `) && endsOf(move.route) === endsOf(holesIn(part)));
    if (!named || named === frame) return add(paragraph, "span", { class: "move" }, part);
    add(paragraph, "a", { class: "move", href: addressOf(named) }, part).onclick = (event) => {
      event.preventDefault();
      navigate(named);
    };
  });
}

function drawNotes() {
  for (const id of ["caption", "ending", "chance"]) setText(id, frame[id]);
  setText("lead", frame.lead.join(" "));
  const comments = emptied("comments");
  for (const text of frame.comments) if (text !== game.puzzle?.question) addParagraph(comments, text, attempt ? [] : game.moves);
  setText("move-data", frame.data && `Move data: ${frame.data}`);
  const { replaced } = frame;
  byId("branch").hidden = !replaced;
  if (replaced) setText("replaced", `in a variation of ${replaced.round} ${endsOf(replaced.route)}`);
  const choices = emptied("choices");
  for (const other of frame.choices.filter((choice) => choice !== frame && choice !== replaced)) {
    add(choices, "button", { title: other.caption }, `or ${other.round} ${other.label}`).onclick = () => navigate(other);
  }
  // A review's lessons are offered at the start of the game.
  if (frame === game.start && game.lessons.length) {
    choices.append("Lessons: ");
    for (const lesson of game.lessons) add(choices, "button", {}, `${lesson.seat}, round ${parseInt(lesson.next.round)}`).onclick = () => showLesson(lesson);
  }
  setText("notice", "");
  byId("notes").scrollTop = 0;
  signalMoreNotes();
}

// Notes that run past their box or the screen say so. A box that scrolls can take the focus, so that
// keys can scroll it.
function signalMoreNotes() {
  const notes = byId("notes");
  const isPastBox = notes.scrollTop + notes.clientHeight < notes.scrollHeight - 2;
  byId("more").hidden = !isPastBox && byId("comments").getBoundingClientRect().bottom <= innerHeight + 2;
  if (notes.scrollHeight > notes.clientHeight + 2) notes.tabIndex = 0;
  else notes.removeAttribute("tabindex");
}

// On a phone the page scrolls beneath the board, which may then cover the notes.
function uncover(element) {
  const area = byId("board-area");
  const covered = area.getBoundingClientRect().bottom - element.getBoundingClientRect().top;
  if (covered > 0 && getComputedStyle(area).position === "sticky") scrollBy(0, -covered);
}

function scrollNotes() {
  const notes = byId("notes");
  if (notes.hasAttribute("tabindex")) notes.scrollBy(0, 0.7 * notes.clientHeight);
  else scrollBy(0, 0.25 * innerHeight);
}
