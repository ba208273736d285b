import { $, guarded } from "./page.js";
import { call, hasToken, setToken } from "./server.js";
import { openSetup } from "./setup.js";
import { start } from "./play.js";
import { watch } from "./watch.js";
import "./replay.js";

const views = ["#play", "#watch", "#replay"];

function navigate() {
  const current = views.includes(location.hash) ? location.hash : views[0];
  for (const view of views) {
    $(view).hidden = view !== current || !$("#login").hidden;
    $(`nav [href="${view}"]`).ariaCurrent = view === current;
  }
  scrollTo(0, 0);
}

async function open() {
  $("#login").hidden = !(await call("GET", "healthz")).token_required;
  if (!$("#login").hidden && !hasToken()) return $("#login").token.focus();
  openSetup((await call("GET", "v1/games")).games, start);
  $("#login").hidden = true;
  navigate();
  watch();
}

$("#login").addEventListener("submit", guarded((event) => {
  event.preventDefault();
  setToken(event.target.token.value);
  return open();
}));
addEventListener("hashchange", navigate);
guarded(open)();
