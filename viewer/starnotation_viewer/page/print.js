// What a browser prints: the game with a diagram at each commented move, or a sheet of puzzles.

// The paragraphs are outside the figure, so that a long comment can run on to the next column.
function addDiagram(parent, game, frame, isFlipped, heading, paragraphs) {
  const diagram = add(parent, "div", { class: "diagram" });
  const figure = add(diagram, "figure");
  new Board(add(figure, "svg", { class: "board", role: "img" }), game, isFlipped).draw(frame);
  add(figure, "figcaption", {}, heading);
  for (const text of paragraphs.filter(Boolean)) addParagraph(diagram, text);
}

const hasDiagram = (frame) => frame.comments.length > 0 || Boolean(frame.drawings);

// A move with a diagram is named in its caption.
function printLine(parent, game, moves, isFlipped) {
  let paragraph;
  for (const move of moves) {
    if (hasDiagram(move)) {
      addDiagram(parent, game, move, isFlipped, move.caption, [move.ending, ...move.comments]);
      paragraph = undefined;
    } else {
      const needsNumber = !paragraph || move.mover === 0;
      paragraph ??= add(parent, "p", { class: "line" });
      add(paragraph, "span", {}, needsNumber ? `${move.round} ${move.label}` : move.label);
      paragraph.append(" ");
    }
    for (const variation of move.variations) {
      const box = add(parent, "div", { class: "variation" });
      if (!variation.moves.length) add(box, "p", {}, variation.comments.join(" "));
      printLine(box, game, variation.moves, isFlipped);
      paragraph = undefined;
    }
  }
}

function printGame(sheet, game, isFlipped) {
  const tags = game.tags.filter(([name]) => !["Event", "Setup"].includes(name));
  add(sheet, "h1", {}, game.title || "Star halma");
  add(sheet, "p", { class: "tags" }, tags.map((tag) => tag.join(": ")).join(" · "));
  const columns = add(sheet, "div", { class: "columns" });
  const { start, moves } = game;
  if (hasDiagram(start) || game.tags.some(([name]) => name === "Setup")) {
    addDiagram(columns, game, start, isFlipped, start.caption, start.comments);
  }
  printLine(columns, game, moves, isFlipped);
  const last = moves.at(-1) ?? start;
  add(columns, "p", { class: "line result" }, moves.length && hasDiagram(last) ? game.result : `${game.result} ${last.ending}`);
}

function printPuzzles(sheet, chosen, isFlipped) {
  add(sheet, "h1", {}, "Star halma puzzles");
  const questions = add(sheet, "div", { class: "questions" });
  const answers = add(sheet, "section", { class: "answers" });
  add(answers, "h1", {}, "Answers");
  for (const game of chosen) {
    linkGame(game);
    const { number, title, puzzle } = game;
    const notes = [title, puzzle.conditions, ...puzzle.start.comments.filter((text) => text !== puzzle.question)];
    addDiagram(questions, game, puzzle.start, isFlipped, `${number}. ${puzzle.question}`, notes);
    const answer = add(answers, "div", { class: "answer" });
    add(answer, "b", {}, `Puzzle ${number}: ${puzzle.answer}`);
    for (const move of game.moves.filter(({ comments }) => comments.length)) {
      const prefix = move.number > 1 ? `${move.round} ${move.label}: ` : "";
      addParagraph(answer, prefix + move.comments.join(" "));
    }
  }
}

// The sheet is built only for printing, since it may hold hundreds of boards.
function buildSheet(game, isFlipped) {
  const sheet = emptied("sheet");
  const found = matchingGames().filter(({ puzzle }) => puzzle);
  if (game.puzzle) printPuzzles(sheet, found.length ? found : [game], isFlipped);
  else printGame(sheet, game, isFlipped);
}
