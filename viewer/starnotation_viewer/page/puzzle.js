// Solving a puzzle. web_page.py lists the legal moves and the right ones, so none is judged here.

const REPLY_MS = 700;
const puzzles = games.filter((game) => game.puzzle);

function scoreText() {
  const count = (...results) => puzzles.filter(({ puzzle }) => results.includes(puzzle.result)).length;
  const solved = count("first", "retried");
  return `Solved ${solved} of ${puzzles.length}${solved ? `, ${count("first")} at the first try` : ""}`;
}

// The next puzzle that has no result yet, going round to the first.
function nextPuzzle(game) {
  const index = puzzles.indexOf(game);
  return [...puzzles.slice(index + 1), ...puzzles.slice(0, index)].find(({ puzzle }) => !puzzle.result);
}

function giveFeedback(text, kind = "") {
  Object.assign(byId("feedback"), { textContent: text, className: kind });
}

class Attempt {
  // `draw` shows a view of the board. `onEnd` is given the frame of the record to show, if any.
  constructor(game, draw, onEnd) {
    Object.assign(this, { game, puzzle: game.puzzle, draw, onEnd });
    this.step = this.puzzle.steps[0];
    this.view = this.puzzle.start;
    this.made = 0;
    this.replies = [];
    byId("attempt").value = "";
    giveFeedback("");
  }

  tap(hole) {
    this.playReplies();
    const { selected } = this;
    const isOwn = this.view.cells[hole] === String(this.puzzle.start.toMove);
    if (isOwn && hole !== selected) this.select(hole);
    else if (selected === undefined || hole === undefined || hole === selected) this.select(undefined);
    else this.tryMove(selected, hole);
  }

  select(hole) {
    this.selected = hole;
    this.draw({ ...this.view, selected: hole, destinations: this.step.destinations[hole] });
  }

  // Returns whether the text was a legal move. Only the ends of a route matter, and a round may come first.
  type(text) {
    this.playReplies();
    const typed = text.normalize("NFKC").trim().toLowerCase().replace(/^\d+\.+\s*/, "");
    if (typed === "pass") return this.judge(typed);
    const names = /^([a-z]\d+\W*){2,}$/.test(typed) ? typed.match(/[a-z]\d+/g) : [];
    const holes = names.map((name) => board.names.indexOf(name));
    if (!names.length) giveFeedback("Type the two ends of a move, as in k3-m5.", "wrong");
    else if (holes.includes(-1)) giveFeedback(`There is no hole ${names[holes.indexOf(-1)]}.`, "wrong");
    else return this.tryMove(holes[0], holes[holes.length - 1]);
    return false;
  }

  tryMove(start, end) {
    const [from, to] = [board.names[start], board.names[end]];
    if (this.step.destinations[start]?.includes(end)) return this.judge(`${from}-${to}`);
    const { toMove } = this.puzzle.start;
    const isOwn = this.view.cells[start] === String(toMove);
    giveFeedback(isOwn ? `The piece on ${from} cannot reach ${to}.` : `${this.game.seats[toMove].colour} has no piece on ${from}.`, "wrong");
    return false;
  }

  judge(name) {
    const { puzzle } = this;
    const accepted = this.step.accepted[name];
    this.select(undefined);
    if (!accepted) {
      puzzle.hadWrongMove = true;
      const why = puzzle.isFinish ? `does not finish in ${puzzle.length - this.made}` : "is not the move";
      giveFeedback(`✗ ${name} ${why}. ${this.step.remarks[name] ?? ""} Try again.`, "wrong");
      return true;
    }
    this.made += 1;
    this.step = puzzle.steps[accepted[1]];
    this.replies = this.step.replies.map((index) => puzzle.moves[index]);
    const answered = this.replies.map(({ text }) => ` ${text}.`).join("");
    this.play(puzzle.moves[accepted[0]]);
    if (this.step.isSolved) return this.end(puzzle.hadWrongMove ? "retried" : "first", name);
    const left = puzzle.length - this.made;
    giveFeedback(`✓ ${name} is right.${answered} ${left} more ${left === 1 ? "move" : "moves"} to find.`, "right");
    this.timer = setTimeout(() => this.playReplies(), REPLY_MS);
    return true;
  }

  play(move) {
    this.view = { ...move, cells: cellsAfter(this.view.cells, move.route) };
    this.draw(this.view, true);
  }

  playReplies() {
    this.stop();
    for (const reply of this.replies.splice(0)) this.play(reply);
  }

  stop() {
    clearTimeout(this.timer);
  }

  // The first result stands, so that a puzzle whose answer was seen does not count as solved.
  end(result, lastMove) {
    const { puzzle, game, view } = this;
    puzzle.result ??= result;
    if (result === "shown") {
      giveFeedback(`The answer: ${puzzle.answer}`);
      this.onEnd(game.moves[0] ?? game.start);
    } else {
      const same = game.frames.find(({ cells, route }) => cells === view.cells && String(route) === String(view.route));
      giveFeedback(`✓ Solved with ${lastMove}.${same ? "" : ` The record's answer: ${puzzle.answer}`}`, "right");
      this.onEnd(same);
    }
    return true;
  }
}
