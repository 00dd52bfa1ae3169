// The list of games, which the search box filters by player or by any other tag.

const RESULT_SIGNS = { first: "✓", retried: "✓", shown: "✗" };

// Case and accents are ignored.
const searchable = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f\u200e]/g, "").toLowerCase();

function matchingGames() {
  const words = searchable(byId("search").value).split(/\s+/);
  return games.filter((game) => {
    game.searchText ??= searchable(game.tags.flatMap(([name, value]) => (name === "Setup" ? [] : value)).join(" "));
    return words.every((word) => game.searchText.includes(word));
  });
}

function gameLabel({ number, names, result, puzzle }) {
  return `${number}. ${puzzle ? `${RESULT_SIGNS[puzzle.result] ?? ""} ${puzzle.question}` : `${names} ${result}`}`;
}

function drawPicker(current) {
  const select = emptied("games");
  const found = matchingGames();
  byId("picker").hidden = games.length < 2;
  if (!found.includes(current)) {
    const count = found.length ? `${found.length} of ${games.length} games` : "No game matches";
    add(select, "option", { selected: "", disabled: "" }, count);
  }
  for (const game of found) add(select, "option", { value: game.number }, gameLabel(game)).selected = game === current;
}

// The next or previous game among those that match the search.
function neighbouringGame(current, step) {
  const found = matchingGames().filter((game) => (game.number - current.number) * step > 0);
  return found.at(step > 0 ? 0 : -1);
}
