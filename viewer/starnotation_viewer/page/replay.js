// The page's state, and showing it: a game, one of its frames, and perhaps an attempt at a puzzle.

const PAUSE_MS = 700;
let game, mainBoard, attempt, timer;
let frame = {};
let isPlaying = false;

function openGame(chosen) {
  // The reader's choice of side lasts from game to game, while their seating is the same.
  const bottom = chosen.bottom === game?.bottom ? mainBoard.bottom : chosen.bottom;
  game = chosen;
  linkGame(game);
  mainBoard = new Board(byId("board"), game, bottom);
  document.title = byId("title").textContent = game.title || (game.puzzle ? `Puzzle ${game.number}` : "Star halma");
  drawGraph(game);
  drawMoveList(game, (move) => navigate(move, true));
  byId("download").download = `${game.file}${games.length > 1 ? `-${game.number}` : ""}.txt`;
  byId("download").href = `data:text/plain;charset=utf-8,${encodeURIComponent(game.record)}`;
  setText("link", game.puzzle ? "Link to this puzzle" : "Link to this move");
  for (const id of ["previous-mark", "mark"]) byId(id).hidden = !game.frames.some(({ mark }) => mark);
  byId("lesson").hidden = !game.lessons.length;
  setAttempt(game.puzzle && new Attempt(game));
  show((game.puzzle ?? game).start);
}

// Another game gets an entry in the browser's history, so that Back returns to this one.
function pickGame(chosen) {
  if (!chosen) return;
  if (chosen !== game) writeHistory("pushState");
  openGame(chosen);
}

function setAttempt(next) {
  setPlaying(false);
  attempt = next;
  document.body.classList.toggle("is-solving", Boolean(attempt));
  drawPicker(game);
  const list = emptied("tags");
  for (const tag of (attempt ? game.puzzle : game).tags) addTerm(list, ...tag);
  byId("puzzle").hidden = !game.puzzle;
  if (!game.puzzle) return;
  setText("question", game.puzzle.question);
  setText("conditions", game.puzzle.conditions);
  setText("score", scoreText());
  byId("skip").hidden = byId("next-puzzle").hidden = !nextPuzzle(game);
}

function turnBoard(bottom) {
  const { view } = mainBoard;
  mainBoard = new Board(byId("board"), game, bottom);
  mainBoard.draw(view);
}

function showLesson(lesson) {
  if (!lesson || attempt) return;
  game.nextLesson = game.lessons[game.lessons.indexOf(lesson) + 1];
  navigate(lesson);
  turnBoard(lesson.seat);
}

function drawSeats() {
  const list = emptied("seats");
  // The counts are those of the frame, so they would be wrong once a solver has moved.
  list.hidden = Boolean(game.puzzle);
  game.seats.forEach((seat, place) => {
    const row = add(list, "li", { class: place === frame.toMove && !frame.ending ? "to-move" : "" });
    Object.assign(add(row, "span", { class: "chip" }, seat.colour[0]).style, { background: seat.fill, color: seat.letter });
    add(row, "span", { class: "player" }, game.players[place]);
    if (frame.clocks[seat.colour]) add(row, "span", { class: "clock" }, frame.clocks[seat.colour]);
    const holes = [...board.names.keys()].filter((hole) => frame.cells[hole] === String(place));
    const arrived = holes.filter((hole) => game.targets[hole] === seat.colour);
    add(row, "span", {}, `${arrived.length}/${holes.length} in target`);
  });
}

function addressOf({ number, line }) {
  // A link to a puzzle must not give its answer away.
  const place = game.puzzle ? "" : `&move=${number}${line && `&line=${line}`}`;
  return `#game=${game.number}${place}`;
}

function writeHistory(method) {
  try {
    history[method](null, "", addressOf(frame));
  } catch {
    // Some browsers limit how often this may be called, and previews forbid it. The link still
    // works.
  }
}

// `keepScroll` leaves the list of moves as it is, under the pointer.
function show(next, keepScroll) {
  const previous = frame;
  frame = next;
  mainBoard.draw(frame, frame.previous === previous);
  drawSeats();
  drawNotes();
  let onMainLine = frame;
  while (onMainLine.replaced) onMainLine = onMainLine.replaced;
  markOnGraph(game, onMainLine.number);
  setText("counter", `Move ${frame.number} of ${endOfLine().number}`);
  byId("previous-mark").disabled = !nextMark("previous");
  byId("mark").disabled = !nextMark("next");
  byId("link").href = addressOf(frame);
  byId("link-box").hidden = true;
  writeHistory("replaceState");
  markInList(previous, frame, keepScroll);
  if (!isPlaying) uncover(document.querySelector("aside"));
}

function navigate(next, keepScroll) {
  if (attempt) return;
  setPlaying(false);
  show(next ?? frame, keepScroll);
}

function setPlaying(on) {
  isPlaying = on;
  clearTimeout(timer);
  setText("play", on ? "Pause" : "Play");
}

function togglePlay() {
  if (isPlaying || attempt) return navigate(frame);
  if (!frame.next) show(game.start);
  autoplayStep();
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
