// The list of a file's games, to filter and sort.
import { $, element, onFile, report, whole } from "./page.js";
import { call } from "./server.js";

const PAGE = 20;
const form = $("#filter");
let games = [];
let fileName = "";
let order = { key: "number", sign: 1 };
let shown = PAGE;
let open = null;
let latest = null; // the file that was chosen last

/** Returns the seat that the filter is about, or -1. Of the chosen player's seats, or of all, it is the one that did best. */
function seatOf({ agents, scores, winners }) {
  const [kind, value] = [form.agent.value[0], form.agent.value.slice(1)];
  const seats = [...scores.keys()].filter((seat) => !kind || (kind === "#" ? seat === Number(value) : agents[seat] === value));
  return seats.sort((a, b) => winners.includes(b) - winners.includes(a) || scores[b] - scores[a])[0] ?? -1;
}

function hasResult({ winners, end }, seat, result) {
  const anyone = !form.agent.value;
  const won = anyone ? winners.length > 0 : winners.includes(seat);
  const results = {
    won: won && winners.length === 1, shared: won && winners.length > 1, lost: winners.length > 0 && (anyone || !won),
    truncated: !winners.length && end !== "forfeit", forfeit: end === "forfeit",
  };
  return results[result] ?? true;
}

function described(game) {
  const seat = seatOf(game);
  const others = game.scores.filter((_, i) => i !== seat);
  const winner = game.winners.map((i) => game.agents[i] || `seat ${i}`).join(", ") || "nobody";
  const lead = game.scores[seat] - (others.length ? Math.max(...others) : 0);
  return { game, seat, lead, number: game.number, moves: game.moves, score: game.scores[seat], winner: winner + (game.end === "forfeit" ? ", by forfeit" : "") };
}

export const players = ({ agents, scores }) => scores.map((score, seat) => `${agents[seat] || `seat ${seat}`} ${score}`).join(" · ");

function list() {
  const { key, sign } = order;
  const rows = games.map(described).filter(({ game, seat }) => seat >= 0 && hasResult(game, seat, form.result.value));
  rows.sort((a, b) => sign * ((a[key] > b[key]) - (a[key] < b[key])));
  $("#listing").hidden = !games.length;
  $("#count").textContent = `${whole(rows.length)} of the ${whole(games.length)} games in ${fileName}. A heading sorts them.`;
  $("#more").hidden = rows.length <= shown;
  for (const button of form.querySelectorAll("th button")) button.parentNode.ariaSort = button.value !== key ? null : sign > 0 ? "ascending" : "descending";
  $("#listing tbody").replaceChildren(...rows.slice(0, shown).map(({ game, seat, winner, lead }) => {
    const cells = [element("button", { type: "button" }, whole(game.number)), players(game), winner, lead > 0 ? `+${lead}` : lead, game.moves];
    return element("tr", { onclick: () => open(game, form.agent.value ? seat : 0) }, ...cells.map((cell) => element("td", {}, cell)));
  }));
}

async function read(file) {
  [games, fileName, shown, latest] = [[], file.name, PAGE, file];
  open(null);
  list();
  $("#shelf summary").textContent = `Reading ${file.name}…`;
  const text = await call("POST", "viewer/transcripts", file).catch((error) => error);
  if (file !== latest) return;
  $("#shelf summary").textContent = "Games";
  if (text instanceof Error) throw text;
  for (const line of text.split("\n").filter(Boolean)) {
    const [summary, transcript] = line.split("\t");
    const game = JSON.parse(summary);
    if (game.error) report({ message: `${file.name}: ${game.error}. The games before it are listed.` });
    else games.push({ ...game, agents: game.agents ?? [], number: games.length + 1, transcript });
  }
  const agents = [...new Set(games.flatMap((game) => game.agents))].sort();
  const seats = Array.from({ length: games.reduce((most, game) => Math.max(most, game.scores.length), 0) }, (_, seat) => new Option(`seat ${seat}`, `#${seat}`));
  form.agent.replaceChildren(new Option("anyone", ""), ...agents.map((name) => new Option(name, `=${name}`)), ...seats);
  form.result.value = "";
  list();
  if (games.length === 1) await open(games[0], 0);
}

/** `onOpen` gets a game and the seat to see it from, or null when the file is put away. */
export function openShelf(onOpen) {
  open = onOpen;
  onFile(form.file, read);
  form.agent.onchange = form.result.onchange = list;
  $("#more").onclick = () => list((shown += 5 * PAGE));
  for (const button of form.querySelectorAll("th button")) {
    button.onclick = () => list((order = { key: button.value, sign: order.key === button.value ? -order.sign : 1 }));
  }
}
