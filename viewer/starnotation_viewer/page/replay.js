"use strict";
// Draws the frames that web_page.py computed. Text from a record is only ever put in text nodes.

const HOP_MS = 190;
const PAUSE_MS = 700;
const SWIPE_PIXELS = 40;
const byId = (id) => document.getElementById(id);
const board = JSON.parse(byId("board-data").textContent);
const games = JSON.parse(byId("game-data").textContent);
const prefersReducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
const MAX_COLUMNS = 3;
let game, frame, timer;
let isFlipped = false;
let isPlaying = false;

function add(parent, name, attributes = {}, text = "") {
  const isSvg = parent instanceof SVGElement;
  const node = isSvg ? document.createElementNS(parent.namespaceURI, name) : document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.textContent = text;
  return parent.appendChild(node);
}

// Linking: give each frame its previous and next frames, its alternatives and its place in the URL.

function linkFrames(moves, before, address, choices) {
  moves.forEach((move, index) => {
    move.previous = moves[index - 1] ?? before;
    move.next = moves[index + 1];
    move.number = move.previous.number + 1;
    move.line = address;
    move.replaced = address ? choices[0] : undefined;
    move.choices = index === 0 && choices ? choices : [];
    move.choices.push(move);
    move.variations.forEach((variation, which) => {
      const step = `${move.number}.${which + 1}`;
      linkFrames(variation.moves, move.previous, address ? `${address}-${step}` : step, move.choices);
    });
  });
}

function renderMoves(parent, moves, isMain) {
  let row = parent;
  let needsNumber = true;
  for (const move of moves) {
    if (isMain && (needsNumber || move.mover === 0)) row = add(parent, "div", { class: "round" });
    if (needsNumber || move.mover === 0) add(row, "span", { class: "number" }, `${move.round} `);
    move.button = add(row, "button", { title: move.caption, tabindex: -1, class: move.hasComment ? "has-comment" : "" }, move.label);
    if (move.mark) move.button.dataset.mark = move.mark;
    if (isMain) move.button.style.gridColumn = 2 + (move.mover % game.columns);
    move.button.onclick = () => navigate(() => move, { keepScroll: true });
    game.frames.push(move);
    needsNumber = move.variations.length > 0;
    for (const variation of move.variations) {
      const box = add(parent, "div", { class: "variation" });
      if (!variation.moves.length) add(box, "span", { class: "comment" }, variation.comments.join(" "));
      renderMoves(box, variation.moves, false);
    }
  }
}

function openGame(index) {
  game = games[index];
  game.frames = [Object.assign(game.start, { number: 0, line: "", next: game.moves[0], choices: [game.start] })];
  linkFrames(game.moves, game.start, "");
  game.columns = game.seats.length === 4 ? 2 : Math.min(game.seats.length, MAX_COLUMNS);
  byId("moves").style.setProperty("--columns", game.columns);
  drawGraph();
  document.title = byId("title").textContent = game.title || "Star halma";
  byId("games").selectedIndex = index;
  byId("moves").replaceChildren();
  renderMoves(byId("moves"), game.moves, true);
  add(byId("moves"), "div", { class: "number" }, game.result);
  byId("tags").replaceChildren();
  for (const [name, value] of game.tags) {
    add(byId("tags"), "dt", {}, name);
    add(byId("tags"), "dd", {}, value);
  }
  const name = [game.file || game.players || "game", games.length > 1 && game.number].filter(Boolean).join("-");
  byId("download").download = `${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80)}.txt`;
  byId("download").href = `data:text/plain;charset=utf-8,${encodeURIComponent(game.record)}`;
  return game.start;
}

// Drawing

function centre(hole) {
  return board.holes[isFlipped ? board.holes.length - 1 - hole : hole];
}

function disc(hole, r, attributes, label, labelAttributes) {
  const [x, y] = centre(hole);
  const group = add(byId("board"), "g", { transform: `translate(${x} ${y})`, "data-hole": board.names[hole] });
  add(add(group, "circle", { r, ...attributes }), "title", {}, board.names[hole]);
  if (label) add(group, "text", labelAttributes, label);
  return group;
}

function drawCoordinates(svg) {
  const labels = new Map();
  board.names.forEach((name, hole) => {
    labels.set(name[0], { x: centre(hole)[0], y: 634 });
    labels.set(name.slice(1), { x: 15, y: centre(hole)[1] });
  });
  for (const [text, place] of labels) add(svg, "text", { class: "edge", ...place }, text);
}

function drawBoard(isAnimated) {
  const svg = byId("board");
  const { route = [], hopped = [], better = [], squatters } = frame;
  svg.replaceChildren();
  add(svg, "polygon", { class: "star", points: board.star });
  drawCoordinates(svg);
  board.holes.forEach((_, hole) => disc(hole, 7, { class: "hole", stroke: game.seats[game.targets[hole]]?.fill ?? "none" }));
  add(svg, "polyline", { class: "better", points: better.map(centre).join(" ") });
  better.slice(-1).forEach((hole) => disc(hole, 13, { class: "better-end" }));
  add(svg, "polyline", { class: "route", points: route.map(centre).join(" ") });
  route.slice(0, -1).forEach((hole, index) => {
    disc(hole, 10, { class: index ? "landing" : "landing start" }, index || "", { class: "count" });
  });
  const end = route[route.length - 1];
  let moved;
  [...frame.cells].forEach((label, hole) => {
    const seat = game.seats[label];
    if (!seat) return;
    const kind = hole === end ? "moved" : squatters.includes(hole) ? "squatter" : hopped.includes(hole) ? "hopped" : "";
    const piece = disc(hole, 14, { class: `piece ${kind}`, fill: seat.fill }, seat.colour[0], { fill: seat.letter });
    if (hole === end) moved = piece;
  });
  if (moved && isAnimated && !prefersReducedMotion) {
    const keyframes = route.map(centre).map(([x, y]) => ({ transform: `translate(${x}px, ${y}px)`, easing: "ease-in-out" }));
    svg.appendChild(moved).animate(keyframes, HOP_MS * (route.length - 1));
  }
}

function graphX(number) {
  return 6 + (388 * number) / Math.max(1, game.moves.length);
}

function drawGraph() {
  const svg = byId("graph");
  const { title, values, leaders } = game.graph;
  const y = (number) => -44 * values[number];
  svg.replaceChildren();
  svg.setAttribute("aria-label", title);
  add(svg, "title", {}, title);
  game.seats.forEach((seat, place) => {
    const points = values.map((_, number) => [graphX(number), leaders[number] === place ? y(number) : 0]);
    add(svg, "polygon", { fill: seat.fill, points: [[graphX(0), 0], ...points, [graphX(game.moves.length), 0]].join(" ") });
  });
  add(svg, "line", { x1: 0, x2: 400, y1: 0, y2: 0 });
  add(svg, "line", { class: "here", y1: -50, y2: 50 });
  for (const { number, mark } of game.moves.filter((move) => move.mark)) {
    // A very short line with round caps stays a circle when the graph is stretched.
    const place = { x1: graphX(number), x2: graphX(number) + 0.01, y1: y(number), y2: y(number), "data-mark": mark };
    for (const kind of ["rim", "dot"]) add(svg, "line", { class: kind, ...place });
  }
}

function drawSeats() {
  byId("seats").replaceChildren();
  game.seats.forEach((seat, place) => {
    const row = add(byId("seats"), "li", { class: place === frame.toMove ? "to-move" : "" });
    Object.assign(add(row, "span", { class: "chip" }, seat.colour[0]).style, { background: seat.fill, color: seat.letter });
    add(row, "span", { class: "player" }, [seat.colour, seat.player].filter(Boolean).join(": "));
    add(row, "span", {}, `${frame.inTarget[place]} in target`);
  });
}

function show(next, { keepScroll = false } = {}) {
  const isStep = next.previous === frame;
  const isListFocused = document.activeElement === frame?.button;
  frame?.button?.removeAttribute("aria-current");
  frame?.button?.setAttribute("tabindex", -1);
  frame = next;
  drawBoard(isStep);
  drawSeats();
  byId("caption").textContent = frame.caption;
  byId("ending").textContent = frame.ending;
  byId("comments").textContent = frame.comments.join("\n");
  frame.button?.setAttribute("aria-current", "step");
  byId("chance").textContent = frame.chance;
  byId("branch").hidden = !frame.branch;
  byId("branch").firstChild.textContent = frame.branch;
  byId("notice").textContent = "";
  byId("notes").scrollTop = 0;
  byId("address").hidden = true;
  let onMainLine = frame;
  while (onMainLine.replaced) onMainLine = onMainLine.replaced;
  for (const end of ["x1", "x2"]) byId("graph").querySelector(".here").setAttribute(end, graphX(onMainLine.number));
  // Only the current move is in the tab order, so that Tab does not visit every move.
  frame.button?.setAttribute("tabindex", 0);
  if (isListFocused) frame.button?.focus({ preventScroll: true });
  if (!keepScroll) byId("moves").scrollTop = (frame.button?.offsetTop ?? 0) - byId("moves").clientHeight / 2;
  const address = `#game=${game.number}&move=${frame.number}${frame.line && `&line=${frame.line}`}`;
  byId("link").href = address;
  try {
    history.replaceState(null, "", address);
  } catch {
    // Some browsers limit how often this may be called, and previews forbid it. The link still
    // works.
  }
}

// Navigation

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

function navigate(choose, options) {
  setPlaying(false);
  show(choose() ?? frame, options);
}

function endOfLine() {
  let last = frame;
  while (last.next) last = last.next;
  return last;
}

function alternative(step) {
  if (frame.choices.length === 1 && step > 0) return frame.next?.choices[1];
  return frame.choices[frame.choices.indexOf(frame) + step];
}

function nextMark(direction) {
  let move = frame[direction];
  while (move && !move.mark) move = move[direction];
  return move;
}

function otherGame(step) {
  const index = games.indexOf(game) + step;
  return games[index] && openGame(index);
}

function followUrl() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const [gameNumber, number, line] = [wanted.get("game"), wanted.get("move") ?? "0", wanted.get("line") ?? ""];
  const index = gameNumber === null ? 0 : games.findIndex((one) => String(one.number) === gameNumber);
  openGame(Math.max(0, index));
  const found = index >= 0 && game.frames.find((one) => String(one.number) === number && one.line === line);
  navigate(() => found || game.start);
  if (index < 0) byId("notice").textContent = `This page has no game ${gameNumber.slice(0, 20)}; this is game ${game.number}.`;
  else if (!found) byId("notice").textContent = `This game has no move ${number.slice(0, 20)}${line && " in that variation"}; this is its start.`;
}

const actions = {
  first: () => navigate(() => game.start),
  back: () => navigate(() => frame.previous),
  forward: () => navigate(() => frame.next),
  last: () => navigate(endOfLine),
  mark: () => navigate(() => nextMark("next")),
  leave: () => navigate(() => frame.replaced),
  link(event) {
    event.preventDefault();
    Object.assign(byId("address"), { hidden: false, value: byId("link").href }).select();
    navigator.clipboard?.writeText(byId("link").href).then(() => (byId("notice").textContent = "The link is copied."), () => {});
  },
  play() {
    if (isPlaying) return setPlaying(false);
    if (!frame.next) show(game.start);
    autoplayStep();
  },
  flip() {
    isFlipped = !isFlipped;
    drawBoard(false);
  },
};
const keys = {
  Home: actions.first, g: actions.first, End: actions.last, G: actions.last,
  ArrowLeft: actions.back, ArrowRight: actions.forward, " ": actions.play, f: actions.flip,
  ArrowUp: () => navigate(() => alternative(-1)), ArrowDown: () => navigate(() => alternative(1)),
  "]": actions.mark, "[": () => navigate(() => nextMark("previous")), Escape: actions.leave,
  n: () => navigate(() => otherGame(1)), p: () => navigate(() => otherGame(-1)),
};

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
addEventListener("keydown", (event) => {
  const isChoosingGame = event.target === byId("games") && ["ArrowUp", "ArrowDown", " "].includes(event.key);
  const isPressing = event.key === " " && event.target.matches("button, summary");
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (isChoosingGame || isPressing || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
});
// Take the focus off a clicked button, so that space still plays and does not press it again.
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
byId("graph").onclick = (event) => {
  const { left, width } = byId("graph").getBoundingClientRect();
  const number = Math.round((((event.clientX - left) / width) * 400 - graphX(0)) / (graphX(1) - graphX(0)));
  navigate(() => game.moves[Math.min(number, game.moves.length) - 1] ?? game.start);
};
addEventListener("hashchange", followUrl);

let firstTouch;
// With a second finger the gesture is a pinch, not a swipe.
addEventListener("touchstart", ({ touches }) => (firstTouch = touches.length === 1 && touches[0]), { passive: true });
byId("board").addEventListener("touchend", ({ changedTouches: [touch] }) => {
  if (!firstTouch || touch.identifier !== firstTouch.identifier) return;
  const [dx, dy] = [touch.clientX - firstTouch.clientX, touch.clientY - firstTouch.clientY];
  if (Math.abs(dx) <= Math.max(SWIPE_PIXELS, Math.abs(dy))) return;
  if (dx < 0) actions.forward();
  else actions.back();
});

for (const { number, title, players, result } of games) {
  const names = [...new Set([players, title.slice(0, 60)])].filter(Boolean).join(", ");
  add(byId("games"), "option", {}, `${number}. ${names} ${result}`);
}
byId("games").hidden = games.length < 2;
byId("games").onchange = (event) => navigate(() => openGame(event.target.selectedIndex));
followUrl();
