// Solving a puzzle. web_page.py lists the legal moves and the right ones, so none is judged here.

const REPLY_MS = 700;
const puzzles = () => games.filter((game) => game.puzzle);

// A puzzle's result is "first", "retried" or "shown". It is kept by the puzzle's number and
// content, so it outlasts the page's address.
let results;
try {
  results = localStorage;
  results.starnotation = "";
} catch {
  // A preview has no storage, and a full one takes nothing. Results then last until the page closes.
  results = {};
}
const resultKey = ({ number, puzzle }) => `starnotation:${number}:${puzzle.digest}`;
const resultOf = (game) => results[resultKey(game)];

function forgetResults() {
  for (const one of puzzles()) delete results[resultKey(one)];
  openGame(game);
}

function scoreText() {
  const count = (...kinds) => puzzles().filter((game) => kinds.includes(resultOf(game))).length;
  const solved = count("first", "retried");
  return `Solved ${solved} of ${puzzles().length}${solved ? `, ${count("first")} at the first try` : ""}`;
}

// The next puzzle that has no result yet, going round to the first.
function nextPuzzle(game) {
  const open = puzzles().filter((other) => other !== game && !resultOf(other));
  return open.find(({ number }) => number > game.number) ?? open[0];
}

function giveFeedback(text, kind = "") {
  writeWithMoves(emptied("feedback"), text);
  byId("feedback").className = kind;
  if (text) uncover(byId("feedback"));
}

class Attempt {
  made = 0;
  replies = [];
  trail = []; // The holes tapped for the next move: a piece, and then its landings.

  constructor(game) {
    Object.assign(this, { game, puzzle: game.puzzle, step: game.puzzle.steps[0], view: game.puzzle.start });
    byId("attempt").value = "";
    giveFeedback("");
    this.select([]);
  }

  isOwn(hole) {
    return this.view.cells[hole] === String(this.puzzle.start.toMove);
  }

  tap(hole) {
    this.playReplies();
    const [start, landing] = this.trail;
    if (landing !== undefined) giveFeedback("");
    if (hole === undefined || hole === start) this.select([]);
    else if (this.isOwn(hole)) this.select([hole]);
    else if (start === undefined) return;
    else if (hole === this.trail.at(-1) || !this.mayHopOn(start, hole)) this.tryMove(start, hole);
    else {
      this.select([...this.trail, hole]);
      giveFeedback(`Hop on, or tap ${board.names[hole]} again to end the move.`);
    }
  }

  // A right move ends by itself, unless it is on the way to another right one.
  mayHopOn(start, hole) {
    const { open, accepted } = this.step;
    const routes = Object.values(accepted).map(([text]) => holesIn(text));
    const isOnTheWay = routes.some((route) => route[0] === start && route.slice(0, -1).includes(hole));
    return open[start]?.includes(hole) && (isOnTheWay || !accepted[endsOf([start, hole])]);
  }

  select(trail) {
    this.trail = trail;
    const destinations = this.step.destinations[trail[0]]?.filter((hole) => !trail.includes(hole));
    const hopping = trail.length > 1 && { route: trail, cells: cellsAfter(this.view.cells, trail) };
    byId("end-move").disabled = !hopping;
    mainBoard.draw({ ...this.view, ...hopping, selected: trail.at(-1), destinations });
  }

  showPiece() {
    this.playReplies();
    const { piece } = this.step;
    this.puzzle.hadHelp = true;
    this.select(piece);
    giveFeedback(piece.length ? `Move the piece on ${board.names[piece[0]]}.` : "No piece moves: type pass.");
  }

  // Returns whether the text was a legal move. Only the ends of a route matter, and a round may come first.
  type(text) {
    this.playReplies();
    const typed = text.normalize("NFKC").trim().toLowerCase().replace(/^\d+\.+\s*/, "");
    if (typed === "pass") return this.judge(typed);
    const holes = holesIn(typed);
    if (!/^([a-z]\d+\W*){2,}$/.test(typed)) giveFeedback("Type the two ends of a move, as in k3-m5.", "wrong");
    else if (holes.includes(-1)) giveFeedback(`There is no hole ${typed.match(/[a-z]\d+/g)[holes.indexOf(-1)]}.`, "wrong");
    else return this.tryMove(holes[0], holes.at(-1));
    return false;
  }

  tryMove(start, end) {
    if (this.step.destinations[start]?.includes(end)) return this.judge(endsOf([start, end]));
    const [from, to] = [board.names[start], board.names[end]];
    giveFeedback(this.isOwn(start) ? `The piece on ${from} cannot reach ${to}.` : `${this.puzzle.start.seat} has no piece on ${from}.`, "wrong");
    return false;
  }

  judge(name) {
    const { puzzle } = this;
    const { accepted, remarks, unjudged } = this.step;
    this.select([]);
    if (accepted[name]) this.accept(name, ...accepted[name]);
    else if (unjudged.includes(name)) giveFeedback(`${name} may be right, but this page cannot check it. Try another way.`);
    else {
      puzzle.hadHelp = true;
      const why = puzzle.isFinish ? `does not finish in ${puzzle.length - this.made}` : "is not the move";
      giveFeedback(`✗ ${name} ${why}. ${remarks[name] ?? ""} Try again.`, "wrong");
    }
    return true;
  }

  accept(name, text, stepIndex) {
    const { puzzle } = this;
    this.made += 1;
    this.step = puzzle.steps[stepIndex];
    this.replies = [...this.step.replies];
    this.play(text);
    if (this.step.isSolved) return this.end(puzzle.hadHelp ? "retried" : "first", name);
    const answered = this.replies.map((reply) => ` ${reply}.`).join("");
    const left = puzzle.length - this.made;
    giveFeedback(`✓ ${name} is right.${answered} ${left} more ${left === 1 ? "move" : "moves"} to find.`, "right");
    timer = setTimeout(() => this.playReplies(), REPLY_MS);
  }

  play(caption) {
    const route = holesIn(caption);
    this.view = { caption, route, cells: cellsAfter(this.view.cells, route) };
    mainBoard.draw(this.view, true);
  }

  playReplies() {
    clearTimeout(timer);
    for (const reply of this.replies.splice(0)) this.play(reply);
  }

  // The first result stands, so that a puzzle whose answer was seen does not count as solved.
  end(result, lastMove) {
    const { puzzle, game, view } = this;
    results[resultKey(game)] ??= result;
    setAttempt(undefined);
    if (result === "shown") {
      giveFeedback(`The answer: ${puzzle.answer}`);
      return show(game.moves[0] ?? game.start);
    }
    const same = game.frames.find(({ cells, route }) => cells === view.cells && String(route) === String(view.route));
    giveFeedback(`✓ Solved with ${lastMove}.${same ? "" : ` The record's answer: ${puzzle.answer}`}`, "right");
    // A solution that is not in the record stays on the board until the reader moves on.
    show(same ?? { ...game.start, comments: [], choices: [], over: "", drawings: "", ...view, previous: game.start });
  }
}
