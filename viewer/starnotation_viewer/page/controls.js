// Buttons, keys, gestures and the URL. The last line starts the page.

const SWIPE_PIXELS = 40;
const SCROLLING_KEYS = ["ArrowUp", "ArrowDown", "Home", "End", " "];

function alternative(step) {
  if (frame.choices.length === 1 && step > 0) return frame.next?.choices[1];
  return frame.choices[frame.choices.indexOf(frame) + step] ?? (step < 0 ? frame.replaced : undefined);
}

// "23" is the 23rd move of the main line, "12." the first move of round 12 and "12..." its second.
function goTo(text) {
  const [, digits, dots] = /^(\d+)\s*([.,…]*)$/.exec(text.trim()) ?? [];
  const inRound = game.moves.filter(({ round }) => parseInt(round) === Number(digits));
  const moveOfRound = [".", ","].includes(dots) ? inRound[0] : inRound.find(({ mover }) => mover > 0);
  const found = dots ? moveOfRound : game.mainFrames[Number(digits)];
  byId("go-to").value = "";
  byId("go-to").blur();
  navigate(found);
  if (found || !text.trim()) return;
  setText("notice", `This game has no ${dots ? "round" : "move"} ${(digits ?? text).slice(0, 20)}; its moves run from 0 to ${game.moves.length}.`);
}

function followUrl() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const [gameNumber, number, line] = [wanted.get("game"), wanted.get("move") ?? "0", wanted.get("line") ?? ""];
  const chosen = gameNumber === null ? games[0] : games.find((one) => String(one.number) === gameNumber);
  openGame(chosen ?? games[0]);
  const found = chosen && game.frames.find((one) => String(one.number) === number && one.line === line);
  navigate(found);
  if (!chosen) setText("notice", `This page has no game ${gameNumber.slice(0, 20)}; this is game ${game.number}.`);
  else if (!found) setText("notice", `This game has no move ${number.slice(0, 20)}${line && " in that variation"}; this is its start.`);
}

function showLink(event) {
  event.preventDefault();
  const { href } = byId("link");
  byId("link-box").hidden = false;
  const isOnDisk = location.protocol === "file:";
  const warning = isOnDisk ? " It is a path on your own disk. To share the game, send the file itself." : "";
  setText("link-status", `Copy this link.${warning}`);
  byId("address").value = href;
  byId("address").select();
  byId("link-box").scrollIntoView({ block: "nearest" });
  navigator.clipboard?.writeText(href).then(() => setText("link-status", `The link is copied.${warning}`), () => {});
}

function printSheet(event) {
  event.preventDefault();
  print();
}

function toggleDetails() {
  const details = byId("details");
  details.open = !details.open;
  (details.open ? details : byId("notes")).scrollIntoView({ block: "nearest" });
  uncover(details);
}

function onEnter(id, action) {
  byId(id).onkeydown = ({ key }) => {
    if (key === "Enter") action();
  };
}

function tryTypedMove() {
  if (attempt?.type(byId("attempt").value)) byId("attempt").value = "";
  if (!attempt) byId("attempt").blur();
}

const back = () => navigate(frame.previous);
const forward = () => navigate(frame.next);
const restart = () => openGame(game);
const skip = () => pickGame(nextPuzzle(game));

// The buttons, the keys and the list of keys all come from this table. A command with a `text` has
// a button under the board, which is shown in its `mode`. Any other `id` is in replay.html.
const COMMANDS = [
  { id: "first", text: "«", name: "Start", keys: ["Home", "g"], run: () => navigate(game.start) },
  { id: "back", text: "‹", name: "Back", keys: ["ArrowLeft"], run: back },
  { id: "play", text: "Play", name: "Play or pause", keys: [" "], run: togglePlay },
  { id: "forward", text: "›", name: "Forward", keys: ["ArrowRight"], run: forward },
  { id: "last", text: "»", name: "End", keys: ["End", "G"], run: () => navigate(endOfLine()) },
  { id: "previous-mark", text: "←\nmark", name: "Previous mark", keys: ["["], run: () => navigate(nextMark("previous")) },
  { id: "mark", text: "→\nmark", name: "Next mark", keys: ["]"], run: () => navigate(nextMark("next")) },
  { id: "lesson", text: "Next\nlesson", keys: ["L"], run: () => showLesson(game.nextLesson ?? game.lessons[0]) },
  { id: "end-move", text: "End\nmove", mode: "solving", run: () => attempt.tap(attempt.trail.at(-1)) },
  { id: "piece", text: "Which\npiece?", mode: "solving", keys: ["?"], run: () => attempt?.showPiece() },
  { id: "restart", text: "Restart", mode: "solving", run: restart },
  { id: "answer", text: "Answer", mode: "solving", run: () => attempt.end("shown") },
  { id: "skip", text: "Skip", mode: "solving", run: skip },
  { id: "flip", text: "Flip", mode: "always", keys: ["f"], run: () => turnBoard(opposite(mainBoard.bottom)) },
  { name: "Previous variation", keys: ["ArrowUp"], run: () => navigate(alternative(-1)) },
  { name: "Next variation", keys: ["ArrowDown"], run: () => navigate(alternative(1)) },
  { id: "leave", name: "Leave a variation, or restart a puzzle", keys: ["Escape"], run: () => (attempt ? restart() : navigate(frame.replaced)) },
  { name: "Next game", keys: ["n"], run: () => pickGame(neighbouringGame(game, 1)) },
  { name: "Previous game", keys: ["p"], run: () => pickGame(neighbouringGame(game, -1)) },
  { name: "Find a player", keys: ["/"], run: () => byId("search").focus() },
  { name: "This panel", keys: ["c"], run: toggleDetails },
  { id: "link", run: showLink },
  { id: "print", run: printSheet },
  { id: "more", run: scrollNotes },
  { id: "try", run: tryTypedMove },
  { id: "retry", run: restart },
  { id: "next-puzzle", run: skip },
  { id: "forget", run: forgetResults },
  { id: "board", run: (event) => attempt?.tap(mainBoard.holeAt(event)) },
  { id: "graph", run: ({ target }) => navigate(game.mainFrames[target.dataset.number]) },
];
for (const { id, text, name = text, mode = "replay", keys, run } of COMMANDS) {
  if (text) add(byId("buttons"), "button", { id, class: mode, title: name, "aria-label": name }, text);
  if (id) byId(id).onclick = run;
  if (keys) addTerm(byId("keys"), keys[0].replace(" ", "Space"), name);
}

// Whether the focused element has its own use for a key. The closed list of games has none for
// the arrows, which choose among variations.
function belongsToTarget({ key, target }) {
  if (target.matches("input")) return true;
  if (byId("notes").contains(target) && byId("notes").hasAttribute("tabindex")) return SCROLLING_KEYS.includes(key);
  return key === " " && target.matches("button, summary, select");
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape" && target.matches("input, #notes")) return target.blur();
  if (belongsToTarget(event)) return;
  // The key that starts a move or a number is typed into its box.
  if (attempt && /^[a-z\d]$/i.test(key)) return byId("attempt").focus();
  if (/^\d$/.test(key)) return byId("go-to").focus();
  const command = COMMANDS.find(({ keys }) => keys?.includes(key));
  if (!command) return;
  event.preventDefault();
  command.run();
});
// Take the focus off a clicked button, so that space still plays and does not press it again.
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
byId("notes").onscroll = signalMoreNotes;
for (const kind of ["resize", "scroll"]) addEventListener(kind, signalMoreNotes);
// The box keeps the focus, and so a phone keeps its keyboard for the next move.
byId("try").onmousedown = (event) => event.preventDefault();
onEnter("attempt", tryTypedMove);
// A phone's number pad may have no Enter key, but closing it is a change too.
byId("go-to").onchange = ({ target }) => target.value && goTo(target.value);

byId("games").onchange = ({ target }) => {
  target.blur();
  pickGame(games.find(({ number }) => String(number) === target.value));
};
byId("search").oninput = () => drawPicker(game);
onEnter("search", () => {
  byId("search").blur();
  pickGame(matchingGames()[0]);
});

let firstTouch;
// With a second finger the gesture is a pinch, not a swipe.
addEventListener("touchstart", ({ touches }) => (firstTouch = touches.length === 1 && touches[0]), { passive: true });
byId("board").addEventListener("touchend", ({ changedTouches: [touch] }) => {
  if (!firstTouch || touch.identifier !== firstTouch.identifier) return;
  const [dx, dy] = [touch.clientX - firstTouch.clientX, touch.clientY - firstTouch.clientY];
  if (Math.abs(dx) <= Math.max(SWIPE_PIXELS, Math.abs(dy))) return;
  if (dx < 0) forward();
  else back();
});

addEventListener("beforeprint", () => buildSheet(game, mainBoard.bottom));
addEventListener("afterprint", () => emptied("sheet"));
// Some mobile browsers print without a beforeprint event.
matchMedia("print").onchange = ({ matches }) => matches && !byId("sheet").firstChild && buildSheet(game, mainBoard.bottom);

addEventListener("hashchange", followUrl);
Promise.all(games.map(unpack)).then(followUrl, () => {
  byId("title").textContent = "This page is damaged, or this browser is too old to show it";
});
