// The public HTTP API, and nothing else.

// A header carries bytes, so the token is kept as those of its UTF-8.
export const setToken = (token) => sessionStorage.setItem("token", String.fromCharCode(...new TextEncoder().encode(token.trim())));
export const hasToken = () => Boolean(sessionStorage.getItem("token"));

/** Returns the reply's JSON, or else its text. */
export async function call(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  if (hasToken()) headers.Authorization = `Bearer ${sessionStorage.getItem("token")}`;
  let response;
  try {
    // keepalive lets a delete outlive the page.
    response = await fetch(path, { method, headers, body: JSON.stringify(body), keepalive: method === "DELETE" });
  } catch {
    throw new Error("The server cannot be reached. Is it still running?");
  }
  const isJSON = response.headers.get("Content-Type") === "application/json";
  const reply = await (isJSON ? response.json() : response.text());
  if (!response.ok) throw new Error(isJSON ? `The server refused: ${reply.error.message}.` : `The server answered ${response.status}.`);
  return reply;
}

export async function create(body) {
  const session = await call("POST", "v1/envs", body);
  return { ...session, path: `v1/envs/${session.id}` };
}

export const picture = (path, query) => call("GET", `${path}/render?${new URLSearchParams({ format: "svg", ...query })}`);
