// Moves through a transcript. The server makes each position, since only it knows the rules.
import { $, guarded, isShortcut, offerSeats, report, whole } from "./page.js";
import { clearScene, showScene } from "./scene.js";
import { call } from "./server.js";
import { openShelf, players } from "./shelf.js";

const tape = $("#tape");
let game = null;
let drawing = false;

openShelf(async (next, seat) => {
  game = next;
  $("#replay .board").hidden = $("#replay aside").hidden = $("#shelf").open = !game;
  if (!game) return clearScene("#replay");
  $("#result").textContent = `Game ${whole(game.number)}, ${game.game}: ${players(game)}`;
  Object.assign(tape.move, { max: game.moves, value: 0 });
  offerSeats(tape.player, game.scores.map((_, i) => game.agents[i]));
  tape.player.value = seat;
  await draw().catch(report);
});

/** Draws until the picture has caught up with the controls, skipping the positions between. */
async function draw() {
  if (drawing) return;
  $("#replay").ariaBusy = drawing = true;
  try {
    for (let shown = []; game; ) {
      const wanted = [game, tape.move.valueAsNumber, tape.player.value];
      if (wanted.every((part, i) => part === shown[i])) return;
      await drawPosition(...(shown = wanted));
    }
  } finally {
    $("#replay").ariaBusy = drawing = false;
  }
}

async function drawPosition({ transcript, agents, moves }, move, player) {
  showScene("#replay", await call("POST", `viewer/replay?move=${move}&player=${player}`, transcript), agents);
  $("#position").textContent = `After move ${move} of ${moves}`;
}

const jump = guarded((by) => {
  tape.move.value = Math.min(Math.max(tape.move.valueAsNumber + by, 0), game.moves);
  return draw();
});

tape.onsubmit = (event) => event.preventDefault();
tape.move.oninput = tape.player.onchange = guarded(draw);
for (const button of tape.querySelectorAll("[data-jump]")) button.onclick = () => jump(Number(button.dataset.jump));
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && game && !$("#replay").hidden && isShortcut(event)) jump(by);
});
