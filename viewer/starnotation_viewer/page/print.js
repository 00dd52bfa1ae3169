// What a browser prints: the game with a diagram at each commented move, or a sheet of puzzles.

const PUZZLE_KEY =
  "Key: a piece has the first letter of its colour, and an outlined hole is a target. The side to play is at the bottom. Write a move as its two ends.";

// The paragraphs are outside the figure, so that a long comment can run on to the next column.
function addDiagram(parent, game, frame, bottom, heading, paragraphs) {
  const diagram = add(parent, "div", { class: "diagram" });
  const figure = add(diagram, "figure");
  new Board(add(figure, "svg", { class: "board", role: "img" }), game, bottom).draw(frame);
  add(figure, "figcaption", {}, heading);
  for (const text of paragraphs.filter(Boolean)) addParagraph(diagram, text);
  return diagram;
}

const hasDiagram = (frame) => frame.comments.length > 0 || Boolean(frame.drawings);

// A move with a diagram is named in its caption.
function printLine(parent, game, moves, bottom) {
  let paragraph;
  for (const move of moves) {
    if (hasDiagram(move)) {
      addDiagram(parent, game, move, bottom, move.caption, [move.ending, ...move.comments]);
      paragraph = undefined;
    } else {
      const needsNumber = !paragraph || move.mover === 0;
      paragraph ??= add(parent, "p", { class: "line" });
      add(paragraph, "span", {}, needsNumber ? `${move.round} ${move.label}` : move.label);
      paragraph.append(" ");
    }
    for (const variation of move.variations) {
      const box = add(parent, "div", { class: "variation" });
      for (const text of variation.lead) addParagraph(box, text);
      printLine(box, game, variation.moves, bottom);
      paragraph = undefined;
    }
  }
}

function printGame(sheet, game, bottom) {
  const tags = game.tags.filter(([name]) => !["Event", "Setup"].includes(name));
  add(sheet, "h1", {}, game.title || "Star halma");
  add(sheet, "p", { class: "tags" }, tags.map((tag) => tag.join(": ")).join(" · "));
  const columns = add(sheet, "div", { class: "columns" });
  const { start, moves } = game;
  for (const lesson of game.lessons) addDiagram(columns, game, lesson, lesson.seat, lesson.caption, lesson.comments);
  if (hasDiagram(start) || game.tags.some(([name]) => name === "Setup")) {
    addDiagram(columns, game, start, bottom, start.caption, start.comments);
  }
  printLine(columns, game, moves, bottom);
  const last = moves.at(-1) ?? start;
  add(columns, "p", { class: "line result" }, moves.length && hasDiagram(last) ? game.result : `${game.result} ${last.ending}`);
}

function printPuzzles(sheet, chosen) {
  add(sheet, "h1", {}, "Star halma puzzles");
  add(sheet, "p", { class: "tags" }, `${PUZZLE_KEY} ${byId("key").textContent}`);
  const questions = add(sheet, "div", { class: "questions" });
  const answers = add(sheet, "section", { class: "answers" });
  add(answers, "h1", {}, "Answers");
  for (const game of chosen) {
    linkGame(game);
    const { number, title, puzzle } = game;
    const notes = [title, puzzle.conditions, ...puzzle.start.comments.filter((text) => text !== puzzle.question)];
    const diagram = addDiagram(questions, game, puzzle.start, game.bottom, `${number}. ${puzzle.question}`, notes);
    add(diagram, "p", { class: "room" }, puzzle.length > 1 ? `Write ${puzzle.length} moves:` : "Write 1 move:");
    for (let written = 3; written < puzzle.length; written += 3) add(diagram, "div", { class: "room" });
    const answer = add(answers, "div", { class: "answer" });
    add(answer, "b", {}, `Puzzle ${number}: ${puzzle.answer}`);
    add(answer, "p", {}, puzzle.otherAnswers);
    for (const move of game.moves.filter(({ comments }) => comments.length)) {
      const prefix = move.number > 1 ? `${move.round} ${move.label}: ` : "";
      addParagraph(answer, prefix + move.comments.join(" "));
    }
  }
}

// The sheet is built only for printing, since it may hold hundreds of boards.
function buildSheet(game, bottom) {
  const sheet = emptied("sheet");
  const found = matchingGames().filter(({ puzzle }) => puzzle);
  if (game.puzzle) printPuzzles(sheet, found.length ? found : [game]);
  else printGame(sheet, game, bottom);
}
