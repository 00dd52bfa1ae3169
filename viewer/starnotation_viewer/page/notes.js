// The notes beside the board: the move, its comments and its alternatives.

function drawNotes() {
  for (const id of ["caption", "ending", "chance"]) byId(id).textContent = frame[id];
  byId("comments").textContent = frame.comments.filter((text) => text !== game.puzzle?.question).join("\n");
  byId("branch").hidden = !frame.branch;
  byId("branch").firstChild.textContent = frame.branch;
  const choices = emptied("choices");
  for (const other of frame.choices.filter((choice) => choice !== frame && choice !== frame.replaced)) {
    add(choices, "button", { title: other.caption }, `or ${other.round} ${other.label}`).onclick = () => navigate(other);
  }
  byId("notice").textContent = "";
  byId("notes").scrollTop = 0;
  signalMoreNotes();
}

// Notes that are too long for their box say so, and take the focus so that keys can scroll them.
function signalMoreNotes() {
  const notes = byId("notes");
  byId("more").hidden = notes.scrollTop + notes.clientHeight >= notes.scrollHeight - 2;
  if (notes.scrollHeight > notes.clientHeight + 2) notes.tabIndex = 0;
  else notes.removeAttribute("tabindex");
}

// On a phone the page scrolls beneath the board, which may then cover the notes.
function uncoverNotes() {
  const area = byId("board-area");
  if (getComputedStyle(area).position !== "sticky") return;
  const covered = area.getBoundingClientRect().bottom - document.querySelector("aside").getBoundingClientRect().top;
  if (covered > 0) scrollBy(0, -covered);
}
