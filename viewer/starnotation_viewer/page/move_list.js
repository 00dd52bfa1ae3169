// A game's frames as a tree, and the list of moves that shows it.

const MAX_COLUMNS = 3;
const EMPTY_FRAME = { route: [], comments: [], variations: [], clocks: {}, ending: "", chance: "", branch: "", data: "" };

// Gives each frame its pieces, its previous and next frames, its alternatives, and its place in the URL.
function linkGame(game) {
  if (game.frames) return;
  game.start = startFrame(game.start);
  if (game.puzzle) game.puzzle.start = startFrame(game.puzzle.start);
  game.frames = [game.start];
  linkLine(game, game.moves, "", undefined);
  game.start.next = game.moves[0];
}

function startFrame(fields) {
  const start = { ...EMPTY_FRAME, ...fields, number: 0, line: "" };
  return Object.assign(start, { choices: [start] });
}

function linkLine(game, moves, line, replaced) {
  moves.forEach((move, index) => Object.assign(move, { ...EMPTY_FRAME, ...move }, { line, replaced, next: moves[index + 1] }));
  moves.forEach((move, index) => {
    move.previous = moves[index - 1] ?? replaced?.previous ?? game.start;
    move.number = move.previous.number + 1;
    move.cells = cellsAfter(move.previous.cells, move.route);
    move.choices = index === 0 && replaced ? replaced.choices : [];
    move.choices.push(move);
    game.frames.push(move);
    move.variations.forEach((variation, which) => {
      const step = `${move.number}.${which + 1}`;
      linkLine(game, variation.moves, line ? `${line}-${step}` : step, move);
    });
  });
}

// A plain variation, such as a review's, takes one line of the list until it is entered.
const isPlain = ({ moves }) => moves.length && !moves.some((move) => move.mark || move.hasComment || move.variations.length);

function drawMoveList(game, onChoose) {
  const list = emptied("moves");
  const columns = game.seats.length === 4 ? 2 : Math.min(game.seats.length, MAX_COLUMNS);
  list.style.setProperty("--columns", columns);
  list.dataset.columns = columns;

  function drawLine(parent, moves, isMain) {
    let row;
    let needsNumber = true;
    for (const move of moves) {
      const hasNumber = needsNumber || move.mover === 0;
      if (!isMain) row = add(parent, "span", { class: "unbroken" });
      else if (hasNumber) row = add(parent, "div", { class: "round" });
      if (hasNumber) add(row, "span", { class: "number" }, `${move.round} `);
      move.button = add(row, "button", { title: move.caption, tabindex: -1, class: move.hasComment ? "has-comment" : "" }, move.label);
      if (move.mark) move.button.dataset.mark = move.mark;
      if (isMain) move.button.style.gridColumn = 2 + (move.mover % columns);
      // A long comment shifts the list, so the second click of a double click may hit another move.
      move.button.onclick = (event) => event.detail < 2 && onChoose(move);
      needsNumber = move.variations.length > 0;
      for (const variation of move.variations) {
        const box = add(parent, "div", { class: isPlain(variation) ? "variation plain" : "variation" });
        if (!variation.moves.length) add(box, "span", { class: "comment" }, variation.comments.join(" "));
        drawLine(box, variation.moves, false);
      }
    }
  }

  drawLine(list, game.moves, true);
  add(list, "div", { class: "number" }, game.result);
}

// Only the current move is in the tab order, so that Tab does not visit every move.
function markInList(previous, current, keepScroll) {
  const hadFocus = document.activeElement === previous?.button;
  previous?.button?.removeAttribute("aria-current");
  previous?.button?.setAttribute("tabindex", -1);
  current.button?.setAttribute("aria-current", "step");
  current.button?.setAttribute("tabindex", 0);
  previous?.button?.closest(".plain")?.classList.remove("entered");
  current.button?.closest(".plain")?.classList.add("entered");
  if (hadFocus) current.button?.focus({ preventScroll: true });
  if (!keepScroll) byId("moves").scrollTop = (current.button?.offsetTop ?? 0) - byId("moves").clientHeight / 2;
}
