// The page's state, and showing it: a game, one of its frames, and perhaps an attempt at a puzzle.

const PAUSE_MS = 700;
let game, frame, mainBoard, attempt, timer;
let boardView; // What the board shows: the frame, unless a solver has made other moves.
let isFlipped = false;
let isPlaying = false;

function openGame(chosen) {
  if (!chosen) return;
  game = chosen;
  linkGame(game);
  setPlaying(false);
  mainBoard = new Board(byId("board"), game, isFlipped);
  document.title = byId("title").textContent = game.title || (game.puzzle ? `Puzzle ${game.number}` : "Star halma");
  drawGraph(game);
  drawMoveList(game, (move) => navigate(move, { keepScroll: true }));
  byId("download").download = `${game.file}${games.length > 1 ? `-${game.number}` : ""}.txt`;
  byId("download").href = `data:text/plain;charset=utf-8,${encodeURIComponent(game.record)}`;
  byId("link").textContent = game.puzzle ? "Link to this puzzle" : "Link to this move";
  for (const id of ["previous-mark", "mark"]) byId(id).hidden = !game.frames.some(({ mark }) => mark);
  setAttempt(game.puzzle && new Attempt(game, drawView, endAttempt));
  show((game.puzzle ?? game).start);
}

function drawTags(tags) {
  const list = emptied("tags");
  for (const [name, value] of tags) {
    add(list, "dt", {}, name);
    add(list, "dd", {}, value);
  }
}

function setAttempt(next) {
  attempt?.stop();
  attempt = next;
  document.body.classList.toggle("is-solving", Boolean(attempt));
  drawPicker(game);
  drawTags((attempt ? game.puzzle : game).tags);
  byId("puzzle").hidden = !game.puzzle;
  if (!game.puzzle) return;
  byId("question").textContent = game.puzzle.question;
  byId("conditions").textContent = game.puzzle.conditions;
  byId("score").textContent = scoreText();
  byId("skip").hidden = byId("next-puzzle").hidden = !nextPuzzle(game);
}

// A solution that is not in the record stays on the board until the reader moves on.
function endAttempt(recorded) {
  const { view } = attempt;
  setAttempt(undefined);
  show(recorded ?? game.start);
  if (recorded) return;
  drawView(view, true);
  byId("caption").textContent = view.text;
  byId("comments").textContent = "";
}

function drawView(view, isAnimated) {
  boardView = view;
  mainBoard.draw(view, isAnimated);
}

function flipBoard() {
  isFlipped = !isFlipped;
  mainBoard = new Board(byId("board"), game, isFlipped);
  drawView(boardView);
}

function drawSeats() {
  const list = emptied("seats");
  // The counts are those of the frame, so they would be wrong once a solver has moved.
  list.hidden = Boolean(game.puzzle);
  game.seats.forEach((seat, place) => {
    const row = add(list, "li", { class: place === frame.toMove ? "to-move" : "" });
    Object.assign(add(row, "span", { class: "chip" }, seat.colour[0]).style, { background: seat.fill, color: seat.letter });
    add(row, "span", { class: "player" }, [seat.colour, seat.player].filter(Boolean).join(": "));
    if (frame.clocks[seat.colour]) add(row, "span", { class: "clock" }, frame.clocks[seat.colour]);
    add(row, "span", {}, `${frame.inTarget[place]} in target`);
  });
}

function addressOf({ number, line }) {
  // A link to a puzzle must not give its answer away.
  const place = game.puzzle ? "" : `&move=${number}${line && `&line=${line}`}`;
  return `#game=${game.number}${place}`;
}

function updateAddress() {
  const address = addressOf(frame);
  byId("link").href = address;
  byId("link-box").hidden = true;
  try {
    history.replaceState(null, "", address);
  } catch {
    // Some browsers limit how often this may be called, and previews forbid it. The link still
    // works.
  }
}

function show(next, { keepScroll = false } = {}) {
  const previous = frame;
  frame = next;
  drawView(frame, frame.previous === previous);
  drawSeats();
  drawNotes();
  let onMainLine = frame;
  while (onMainLine.replaced) onMainLine = onMainLine.replaced;
  markOnGraph(game, onMainLine.number);
  byId("counter").textContent = `Move ${frame.number} of ${endOfLine().number}`;
  byId("previous-mark").disabled = !nextMark("previous");
  byId("mark").disabled = !nextMark("next");
  updateAddress();
  markInList(previous, frame, keepScroll);
  if (!keepScroll && !isPlaying) uncoverNotes();
}

function navigate(next, options) {
  if (attempt) return;
  setPlaying(false);
  show(next ?? frame, options);
}

function setPlaying(on) {
  isPlaying = on;
  clearTimeout(timer);
  byId("play").textContent = on ? "Pause" : "Play";
}

function autoplayStep() {
  if (frame.next) show(frame.next);
  setPlaying(Boolean(frame.next));
  if (isPlaying) timer = setTimeout(autoplayStep, PAUSE_MS + HOP_MS * (frame.route.length - 1));
}

function endOfLine() {
  let last = frame;
  while (last.next) last = last.next;
  return last;
}

function nextMark(direction) {
  let move = frame[direction];
  while (move && !move.mark) move = move[direction];
  return move;
}
