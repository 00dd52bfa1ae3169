// A game's frames as a tree, and the list of moves that shows it.

const MAX_COLUMNS = 3;
const EMPTY_FRAME = { route: [], lead: [], comments: [], variations: [], line: "", mark: "", ending: "", chance: "", data: "" };

const holesIn = (text) => (text.match(/[a-z]\d+/g) ?? []).map((name) => board.names.indexOf(name));
const endsOf = (route) => (route.length ? `${board.names[route[0]]}-${board.names[route.at(-1)]}` : "pass");

// Makes a frame for the start, each move and each lesson, when the game is first shown.
function linkGame(game) {
  if (game.frames) return;
  game.frames = [];
  game.start = addFrame(game, { ...game.start, number: 0 });
  game.moves = linkLine(game, game.main, game.start, "");
  game.start.next = game.moves[0];
  game.mainFrames = [game.start, ...game.moves];
  game.lessons = game.lessons.map((lesson, index) => {
    const previous = game.mainFrames[lesson.number];
    const { next, cells, clocks } = previous;
    return addFrame(game, { ...lesson, previous, next, cells, clocks, line: `lesson${index + 1}` });
  });
  if (game.puzzle) game.puzzle.start = addFrame(game, { ...game.puzzle.start, number: 0 });
}

function addFrame(game, fields) {
  const toMove = (game.played + fields.number) % game.seats.length;
  const seat = game.seats[toMove].colour;
  const added = { ...EMPTY_FRAME, toMove, seat, caption: `${seat} to move`, choices: [], ...fields };
  added.choices.push(added);
  game.frames.push(added);
  return added;
}

// `line` names the line in the URL, and `replaced` is the move that it is a variation of.
function linkLine(game, { lead, moves, notes }, previous, line, replaced) {
  return moves.map((text, index) => {
    const { mark = "", clock } = notes[index];
    const route = holesIn(text);
    const rounds = Math.floor((game.played + previous.number) / game.seats.length);
    const round = `${rounds + 1}${previous.toMove ? "..." : "."}`;
    const move = addFrame(game, {
      ...notes[index],
      route,
      round,
      line,
      replaced,
      previous,
      lead: index ? [] : lead,
      number: previous.number + 1,
      mover: previous.toMove,
      label: endsOf(route) + mark,
      caption: `${round} ${previous.seat} ${text.replace(/^\S+/, `$&${mark}`)}`,
      cells: cellsAfter(previous.cells, route),
      clocks: { ...previous.clocks, [previous.seat]: clock },
      choices: index === 0 && replaced ? replaced.choices : [],
    });
    move.variations.forEach((variation, which) => {
      const step = `${move.number}.${which + 1}`;
      variation.moves = linkLine(game, variation, previous, line ? `${line}-${step}` : step, move);
    });
    if (index) previous.next = move;
    previous = move;
    return move;
  });
}

// A plain variation, such as a review's, takes one line of the list until it is entered.
const isPlain = ({ moves }) => moves.length && !moves.some((move) => move.mark || move.comments.length || move.variations.length);

function drawMoveList(game, onChoose) {
  const list = emptied("moves");
  const columns = game.seats.length === 4 ? 2 : Math.min(game.seats.length, MAX_COLUMNS);
  list.style.setProperty("--columns", columns);

  function drawLine(parent, moves, isMain) {
    let row;
    let needsNumber = true;
    for (const move of moves) {
      const hasNumber = needsNumber || move.mover === 0;
      if (!isMain) row = add(parent, "span", { class: "unbroken" });
      else if (hasNumber) row = add(parent, "div", { class: "round" });
      if (hasNumber) add(row, "span", { class: "number" }, `${move.round} `);
      move.button = add(row, "button", { title: move.caption, tabindex: -1, class: move.comments.length ? "has-comment" : "" }, move.label);
      if (move.mark) move.button.dataset.mark = move.mark;
      if (isMain) move.button.style.gridColumn = 2 + (move.mover % columns);
      // A long comment shifts the list, so the second click of a double click may hit another move.
      move.button.onclick = (event) => event.detail < 2 && onChoose(move);
      needsNumber = move.variations.length > 0;
      for (const variation of move.variations) {
        const box = add(parent, "div", { class: isPlain(variation) ? "variation plain" : "variation" });
        if (!variation.moves.length) add(box, "span", { class: "comment" }, variation.lead.join(" "));
        drawLine(box, variation.moves, false);
      }
    }
  }

  drawLine(list, game.moves, true);
  add(list, "div", { class: "number" }, game.result);
  for (const lesson of game.lessons) lesson.button = lesson.previous.button;
}

// Only the current move is in the tab order, so that Tab does not visit every move.
function markInList({ button: previous }, { button }, keepScroll) {
  const hadFocus = document.activeElement === previous;
  if (previous) Object.assign(previous, { ariaCurrent: null, tabIndex: -1 });
  if (button) Object.assign(button, { ariaCurrent: "step", tabIndex: 0 });
  if (hadFocus) button?.focus({ preventScroll: true });
  if (!keepScroll) byId("moves").scrollTop = (button?.offsetTop ?? 0) - byId("moves").clientHeight / 2;
}
