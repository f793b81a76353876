// The pages work as plain HTML. This script adds the actions, the refresh and the arranging of widgets.

import { arrangeWidgets } from "./arrange.js";
import { refresh } from "./refresh.js";
import { notify, send } from "./send.js";

/** @param {string} text */
function asCode(text) {
  return Object.assign(document.createElement("code"), { textContent: text });
}

/**
 * Runs a form's action, and shows the answer in the form.
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement} button
 */
async function submit(form, button) {
  const fields = Object.fromEntries(new FormData(form, button));
  const output = form.querySelector("output");
  if (!output) return;
  // The key stays until an answer comes, so a request that is sent again after a lost answer is not run twice.
  form.dataset.request ??= crypto.randomUUID();
  const buttons = [...form.querySelectorAll("button")];
  buttons.forEach((each) => (each.disabled = true));
  output.className = "faint";
  output.textContent = "Working…";

  const answer = await send(fields, `${form.dataset.request} ${JSON.stringify(fields)}`);
  if (!answer.isLost) delete form.dataset.request;
  output.className = answer.ok ? "good" : "bad";
  if (answer.ok) form.querySelectorAll("textarea").forEach((field) => (field.value = ""));
  output.replaceChildren(...answer.message.split("`").map((text, index) => (index % 2 ? asCode(text) : text)));
  const isDecided = answer.ok && form.closest("[data-item]") !== null;
  buttons.forEach((each) => (each.disabled = isDecided));
  await refresh();
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target instanceof HTMLFormElement && event.submitter instanceof HTMLButtonElement) {
    submit(event.target, event.submitter);
  }
});

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement) || target.dataset.copy === undefined) return;
  try {
    await navigator.clipboard.writeText(target.dataset.copy);
    target.textContent = "Copied";
  } catch {
    notify("The browser does not allow copying. Select the command instead.");
  }
});

document.querySelector("#theme")?.addEventListener("change", async ({ target }) => {
  if (!(target instanceof HTMLSelectElement)) return;
  const { dataset } = document.documentElement;
  dataset.theme = target.value;
  if (dataset.mode === "live") notify((await send({ action: "layout", change: { theme: target.value } })).message);
});

arrangeWidgets();
