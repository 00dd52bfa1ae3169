// The graph of who is ahead, with its title and key.

const GRAPH_WIDTH = 400;
const DOT_REACH_PIXELS = 9;
// A good move has a square and a worse mistake a larger dot, so that they differ without colour.
const DOT_SIZES = { "!!": 9, "!": 7, "!?": 5, "?!": 6, "?": 9, "??": 12 };

const graphX = (game, number) => 8 + ((GRAPH_WIDTH - 16) * number) / Math.max(1, game.moves.length);
const graphY = (game, number) => -40 * (game.graph.values[number] ?? 0);
const markedMoves = (game) => game.moves.filter((move) => move.mark);

function drawGraph(game) {
  const svg = emptied("graph");
  const { title, values, leaders } = game.graph;
  svg.setAttribute("aria-label", title);
  const known = [...values.keys()].filter((number) => values[number] !== null);
  game.seats.forEach(({ fill }, place) => {
    const points = known.map((number) => [graphX(game, number), leaders[number] === place ? graphY(game, number) : 0]);
    add(svg, "polygon", { fill, points: [...points, [points.at(-1)[0], 0]].join(" ") });
  });
  add(svg, "line", { class: "even", x1: graphX(game, 0), x2: GRAPH_WIDTH });
  // Moves that were not reviewed are covered, or they would look dead even.
  known.forEach((number, index) => {
    if (values[number + 1] !== null) return;
    const [x, next] = [graphX(game, number), known[index + 1]];
    add(svg, "rect", { class: "unknown", x, width: (next ? graphX(game, next) : GRAPH_WIDTH) - x, y: -50, height: 100 });
  });
  add(svg, "line", { class: "here", y1: -50, y2: 50 });
  // The small dots go on top, where no large one can hide them.
  for (const { number, mark } of markedMoves(game).sort((one, other) => DOT_SIZES[other.mark] - DOT_SIZES[one.mark])) {
    // A very short line with round caps stays a circle when the graph is stretched.
    const [x, y] = [graphX(game, number), graphY(game, number)];
    const place = { x1: x, x2: x + 0.01, y1: y, y2: y, "data-mark": mark, "data-number": number };
    add(svg, "line", { class: "rim", "stroke-width": DOT_SIZES[mark] + 3, ...place });
    add(svg, "line", { class: "dot", "stroke-width": DOT_SIZES[mark], ...place });
  }
  drawGraphKey(game);
}

function drawGraphKey(game) {
  const key = emptied("graph-key");
  const { title, values } = game.graph;
  const entry = (text, swatch, sign) => {
    const item = add(key, "span");
    add(item, "i", swatch, sign);
    item.append(text);
  };
  add(key, "b", {}, title[0].toUpperCase() + title.slice(1));
  game.seats.forEach((seat, place) => entry(seat.colour, { style: `color: ${seat.fill}` }, place ? "▼" : "▲"));
  const marks = Object.keys(DOT_SIZES).filter((mark) => game.moves.some((move) => move.mark === mark));
  for (const mark of marks) entry(mark, { class: "dot", "data-mark": mark, style: `--size: ${DOT_SIZES[mark]}px` });
  if (values.includes(null)) entry("not reviewed", { class: "unknown" });
}

function markOnGraph(game, number) {
  for (const end of ["x1", "x2"]) byId("graph").querySelector(".here").setAttribute(end, graphX(game, number));
}

// A dot is wider than a move, so a click on or near one goes to its move.
function moveOnGraph(game, { target, clientX, clientY }) {
  if (target.dataset.number) return game.moves[target.dataset.number - 1];
  const toScreen = byId("graph").getScreenCTM();
  const place = (number) => new DOMPoint(graphX(game, number), graphY(game, number)).matrixTransform(toScreen);
  const distance = ({ number }) => Math.hypot(place(number).x - clientX, place(number).y - clientY);
  const [nearest] = markedMoves(game).sort((one, other) => distance(one) - distance(other));
  if (nearest && distance(nearest) <= DOT_REACH_PIXELS) return nearest;
  const number = Math.round((clientX - place(0).x) / (place(1).x - place(0).x));
  return game.moves[Math.min(number, game.moves.length) - 1] ?? game.start;
}
