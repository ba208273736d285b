// Keeps a player informed while the server thinks, hangs or is away.
import { $, report, sleep } from "./page.js";
import { PATIENCE, Unreachable, call } from "./server.js";

/** Sends a request that is safe to repeat until it is answered, and meanwhile says truly what it waits for. */
export async function persist(waiting, method, route, body, options) {
  const usual = $("#status").textContent;
  let done = false;
  (async () => {
    for (await sleep(250); !done; await sleep(1000)) {
      $("#status").textContent = waiting;
      const trouble = await call("GET", "healthz", undefined, { patience: PATIENCE }).then(() => null, (error) => error);
      if (!done) report(trouble && { message: `${trouble.message} The page keeps trying.` });
    }
  })();
  try {
    for (;;) {
      try {
        return await call(method, route, body, options);
      } catch (error) {
        if (!(error instanceof Unreachable)) throw error;
        await sleep(500);
      }
    }
  } finally {
    done = true;
    $("#status").textContent = usual;
    report(null);
  }
}
