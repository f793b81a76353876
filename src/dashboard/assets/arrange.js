// Lets the user move, resize, pin and hide the widgets, with a pointer or the keyboard, and saves each change.

import { pauseRefresh, refresh } from "./refresh.js";
import { notify, send } from "./send.js";

const MAX_SPAN = 4;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The end of the chain of requests. They are sent one at a time, so that the last layout is the one that is kept. */
let sending = Promise.resolve();

function allWidgets() {
  return [...document.querySelectorAll("section")].filter((section) => section.classList.contains("widget"));
}

/** @param {object} action */
function sendInOrder(action) {
  pauseRefresh();
  const sent = sending.then(async () => {
    notify((await send(action)).message);
    if (sending === sent) refresh();
  });
  sending = sent;
}

/** @param {HTMLElement} changed */
function saveLayout(changed) {
  const placements = allWidgets().map(({ dataset, hidden }) => ({
    id: dataset.key,
    columns: Number(dataset.columns),
    rows: Number(dataset.rows),
    pinned: "pinned" in dataset,
    hidden,
  }));
  sendInOrder({ action: "layout", change: { widgets: { placements, changed: changed.dataset.key } } });
}

/**
 * Puts a widget in the place of another. A pinned widget stays among the pinned.
 * @param {HTMLElement} widget
 * @param {HTMLElement | null | undefined} other
 */
function move(widget, other) {
  if (!other || other === widget || "pinned" in other.dataset !== "pinned" in widget.dataset) return;
  if (widget.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING) other.after(widget);
  else other.before(widget);
}

/**
 * @param {HTMLElement} widget
 * @param {number} columns
 * @param {number} rows
 */
function resize({ dataset }, columns, rows) {
  const clamp = (/** @type {number} */ span) => String(Math.min(MAX_SPAN, Math.max(1, Math.round(span))));
  dataset.columns = clamp(columns);
  dataset.rows = clamp(rows);
}

/**
 * Returns the button that an event came from, with its widget if it has one.
 * @param {Event} event
 */
function sourceOf({ target }) {
  const button = target instanceof Element ? target.closest("button") : null;
  return { button, widget: button?.closest("section"), tool: button?.dataset.tool };
}

/** @param {MouseEvent} event */
function onClick(event) {
  const { button, widget, tool } = sourceOf(event);
  const toShow = allWidgets().find(({ dataset }) => dataset.key === button?.dataset.show);
  if (button?.dataset.reset) {
    sendInOrder({ action: "layout", change: { reset: button.dataset.reset } });
  } else if (toShow) {
    toShow.hidden = false;
    toShow.querySelector("button")?.focus();
    saveLayout(toShow);
  } else if (widget && tool === "refresh") {
    sendInOrder({ action: "refresh", id: widget.dataset.key });
  } else if (widget && tool === "hide") {
    const shown = allWidgets().filter(({ hidden }) => !hidden);
    (shown[shown.indexOf(widget) + 1] ?? shown.at(-2))?.querySelector("button")?.focus();
    widget.hidden = true;
    saveLayout(widget);
  } else if (widget && tool === "pin") {
    // The widget goes where the server will put it, so that the refresh does not take the focus from its button.
    widget.toggleAttribute("data-pinned");
    const lastPinned = allWidgets().findLast((other) => other !== widget && "pinned" in other.dataset);
    if (lastPinned) lastPinned.after(widget);
    else widget.parentElement?.prepend(widget);
    button?.focus();
    saveLayout(widget);
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { button, widget, tool } = sourceOf(event);
  const arrow = ARROWS[event.key];
  if (!widget || !arrow || (tool !== "move" && tool !== "resize")) return;
  event.preventDefault();
  const [right, down] = arrow;
  if (tool === "move") {
    const shown = allWidgets().filter(({ hidden }) => !hidden);
    move(widget, shown[shown.indexOf(widget) + right + down]);
    button?.focus();
  } else {
    resize(widget, Number(widget.dataset.columns) + right, Number(widget.dataset.rows) + down);
  }
  saveLayout(widget);
}

/** @param {PointerEvent} start */
function onPointerDown(start) {
  const { widget, tool } = sourceOf(start);
  if (!widget || start.button !== 0 || (tool !== "move" && tool !== "resize")) return;
  start.preventDefault();
  pauseRefresh();
  widget.toggleAttribute("data-dragged", true);
  const { width, height } = widget.getBoundingClientRect();
  const columns = Number(widget.dataset.columns);
  const rows = Number(widget.dataset.rows);
  /** @type {HTMLElement | null | undefined} */
  let lastUnder;

  const drag = new AbortController();
  const follow = (/** @type {PointerEvent} */ { clientX, clientY, pageX, pageY }) => {
    if (tool === "resize") {
      resize(widget, columns * (1 + (pageX - start.pageX) / width), rows * (1 + (pageY - start.pageY) / height));
      return;
    }
    // A widget that is still under the pointer after a move would otherwise swap back at once.
    const under = document.elementFromPoint(clientX, clientY)?.closest("section");
    if (under !== lastUnder) move(widget, under);
    lastUnder = under;
  };
  const end = () => {
    drag.abort();
    widget.toggleAttribute("data-dragged", false);
    saveLayout(widget);
  };
  document.addEventListener("pointermove", follow, { signal: drag.signal });
  document.addEventListener("pointerup", end, { signal: drag.signal });
  document.addEventListener("pointercancel", end, { signal: drag.signal });
}

export function arrangeWidgets() {
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  document.addEventListener("pointerdown", onPointerDown);
}
