// Moves through a transcript. The server makes each position, since only it knows the rules.
import { $, guarded, isShortcut, offerSeats, readText, show } from "./page.js";
import { call, create, picture } from "./server.js";

const tape = $("#tape");
let lines = [];
let transcript = null;
let drawing = false;

async function openFile() {
  const [file] = tape.file.files;
  if (!file) return;
  lines = (await readText(file)).split(/\r\n|\r|\n/).map((text, i) => ({ text, number: i + 1 })).filter(({ text }) => text.trim());
  if (!lines.length) throw new Error(`${file.name} holds no games.`);
  Object.assign(tape.game, { max: lines.length, value: 1 });
  await openGame();
}

async function openGame() {
  if (!tape.game.reportValidity() || !tape.game.value) return;
  const { text, number } = lines[tape.game.value - 1];
  let next;
  try {
    next = Object.fromEntries(Object.entries(JSON.parse(text)).map(([key, value]) => [key.toLowerCase(), value]));
  } catch (error) {
    throw new Error(`Line ${number} is not a whole game: ${error.message}`);
  }
  if (![next.moves, next.scores].every(Array.isArray)) throw new Error(`Line ${number} is not a transcript: it needs moves and scores.`);
  transcript = next;
  const seats = next.scores.map((score, seat) => `${next.agents?.[seat] ?? `seat ${seat}`} scored ${score}`);
  $("#result").textContent = `Game ${tape.game.value} of ${lines.length}, ${next.game}: ${seats.join(", ")}`;
  Object.assign(tape.move, { max: next.moves.length, value: 0 });
  offerSeats(tape.player, seats.length);
  $("#controls").hidden = false;
  await draw();
}

/** Draws until the picture has caught up with the controls, skipping the positions between. */
async function draw() {
  if (drawing) return;
  drawing = true;
  try {
    for (let shown = []; ; ) {
      const wanted = [transcript, tape.move.valueAsNumber, tape.player.value];
      if (wanted.every((part, i) => part === shown[i])) return;
      await drawPosition(...(shown = wanted));
    }
  } finally {
    drawing = false;
  }
}

async function drawPosition(game, move, player) {
  const { path } = await create({ transcript: game, move });
  show("#replay", await picture(path, { player }).finally(() => call("DELETE", path)));
  $("#position").textContent = `After move ${move} of ${game.moves.length}`;
  $("#coming").textContent = [["Last", game.moves[move - 1]], ["Next", game.moves[move]]]
    .flatMap(([when, name]) => (name ? [`${when}: ${name}.`] : [])).join(" ");
}

const jump = guarded((by) => {
  tape.move.value = Math.min(Math.max(tape.move.valueAsNumber + by, 0), transcript.moves.length);
  return draw();
});

tape.onsubmit = (event) => event.preventDefault();
tape.file.onchange = guarded(openFile);
tape.game.onchange = guarded(openGame);
tape.move.oninput = tape.player.onchange = guarded(draw);
for (const button of tape.querySelectorAll("[data-jump]")) button.onclick = () => jump(Number(button.dataset.jump));
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && transcript && !$("#replay").hidden && isShortcut(event)) jump(by);
});
