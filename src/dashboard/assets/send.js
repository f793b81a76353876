// Sends an action to the server, and shows a message that belongs to no form.

/**
 * @typedef {object} Answer
 * @property {boolean} ok
 * @property {string} message
 * @property {boolean} [isLost] Whether no answer came, so that the action may or may not have run.
 */

/**
 * @param {object} action
 * @param {string} key The server runs no two requests with the same key.
 * @returns {Promise<Answer>}
 */
export async function send(action, key = crypto.randomUUID()) {
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch("/action", { method: "POST", headers, body: JSON.stringify({ ...action, key }) });
    const isJson = response.headers.get("content-type") === "application/json";
    return isJson ? await response.json() : { ok: false, message: await response.text() };
  } catch {
    return { ok: false, message: "chime did not answer. Reload the page to see whether this was done.", isLost: true };
  }
}

/** @param {string} message An empty one takes the last away. */
export function notify(message) {
  const notice = document.querySelector("#notice");
  if (notice) notice.textContent = message;
}
