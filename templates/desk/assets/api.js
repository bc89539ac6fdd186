// Requests to the desk's server.

export const token = new URLSearchParams(location.search).get("token");

/** A request that was turned down. `problem` is the key of its wording; `offline` means no reply. */
export class Refused extends Error {
  constructor({ problem, message }) {
    super(message);
    this.problem = problem;
  }
}

async function call(method, path, query = {}, body = undefined) {
  let response, reply;
  try {
    response = await fetch(`/api/${path}?${new URLSearchParams({ ...query, token })}`, { method, body });
    reply = await response.json();
  } catch {
    throw new Refused({ problem: "offline" });
  }
  if (!response.ok) throw new Refused(reply);
  return reply;
}

export const fetchQueues = (name) => call("GET", "queues", { name });
export const fetchCell = (queue, handle) => call("GET", `cells/${handle}`, { queue });
export const saveGrade = ({ queue, handle, version, revision }, grade, checked = false) =>
  call("POST", `cells/${handle}`, { queue }, JSON.stringify({ version, revision, grade, checked }));
export const keepPaste = (form) => call("POST", "paste", {}, new URLSearchParams(new FormData(form)));
