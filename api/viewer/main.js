import { $, guarded } from "./page.js";
import { openPlay, resume } from "./play.js";
import "./replay.js";
import { offerRules } from "./scene.js";
import { askForToken, call, hasToken, setToken } from "./server.js";
import { watch } from "./watch.js";

let views = ["#play", "#watch", "#replay"];

async function navigate() {
  const current = views.find((view) => location.hash.startsWith(view)) ?? views[0];
  for (const link of document.querySelectorAll("nav a")) {
    $(link.hash).hidden = link.hash !== current;
    Object.assign(link, { hidden: !views.includes(link.hash), ariaCurrent: link.hash === current });
  }
  offerRules();
  scrollTo(0, 0);
  if (current === "#play") await resume();
}

/** Takes a token from the address, and leaves it out of the browser's history. */
function takeToken() {
  const [view, token] = location.hash.split("?token=");
  if (!token) return;
  setToken(token);
  history.replaceState(null, "", view);
}

guarded(async () => {
  takeToken();
  const [{ token_required }, { watch_only }] = await Promise.all([call("GET", "healthz"), call("GET", "viewer/about")]);
  const advice = watch_only ? " It is at the end of the address that watch() returns." : "";
  if (token_required && !hasToken()) await askForToken(`This server needs its token.${advice}`);
  if (watch_only) views = ["#watch"];
  else openPlay((await call("GET", "v1/games")).games);
  addEventListener("hashchange", guarded(() => (takeToken(), navigate())));
  watch(watch_only);
  await navigate();
})();
