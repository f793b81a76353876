// Fetches the page again from time to time, and changes only what differs, so that typing and scrolling go on.

import { notify } from "./send.js";

const INTERVAL_MS = 30_000;
const PENDING_INTERVAL_MS = 1000;
const UNREACHABLE = "chime does not answer, so these figures may be old. Start it again with “chime dashboard”.";

let timer = 0;
/** The number of the latest refresh. The page of an earlier one may be out of date when it arrives. */
let latest = 0;
let isUnreachable = false;

/** Drops any page that is on its way, and pauses until the next call of `refresh`. */
export function pauseRefresh() {
  clearTimeout(timer);
  latest += 1;
}

export async function refresh() {
  pauseRefresh();
  const number = latest;
  const main = document.querySelector("main");
  if (!main?.querySelector("[data-refreshes]") || document.hidden) return;
  const fresh = await fetchMain();
  if (number !== latest) return;
  if (fresh) updateChildren(main, fresh);
  if (isUnreachable || !fresh) notify(fresh ? "" : UNREACHABLE);
  isUnreachable = !fresh;
  schedule();
}

function schedule() {
  const isPending = !isUnreachable && document.querySelector("[data-pending]");
  timer = setTimeout(refresh, isPending ? PENDING_INTERVAL_MS : INTERVAL_MS);
}

async function fetchMain() {
  try {
    const response = await fetch(location.href);
    return response.ok
      ? new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main")
      : null;
  } catch {
    return null;
  }
}

/**
 * Returns what two nodes must share for one to be the next version of the other.
 * @param {Node} node
 */
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${node.getAttribute("id")} ${node.getAttribute("data-key")}`;
}

/**
 * Returns whether an item has a half-typed comment or an action's answer, for which it stays after it has left the list.
 * @param {Node} node
 */
function isInUse(node) {
  if (!(node instanceof Element)) return false;
  const fields = [...node.querySelectorAll("textarea"), ...node.querySelectorAll("output")];
  return fields.some((field) => field.value !== "");
}

/** @param {Element} item */
function markAsGone(item) {
  item.querySelectorAll("button").forEach((button) => (button.disabled = true));
  const output = item.querySelector("output");
  if (output) output.textContent ||= "This no longer waits. It was decided elsewhere.";
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (old.isEqualNode(fresh) || old instanceof HTMLFormElement) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  updateChildren(old, fresh);
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function updateChildren(old, fresh) {
  const unmatched = Map.groupBy(old.childNodes, identity);
  const wanted = [...fresh.childNodes].map((node) => {
    const match = unmatched.get(identity(node))?.shift();
    if (match) update(match, node);
    return match ?? node;
  });
  const leftovers = [...unmatched.values()].flat();
  for (const node of leftovers) {
    if (!isInUse(node)) node.remove();
    else if (node instanceof Element && node.matches("[data-item]")) markAsGone(node);
  }

  // An element that is moved loses its focus and its scroll position, so one that is in order stays where it is.
  const places = new Map([...old.childNodes].map((node, index) => [node, index]));
  /** @type {ChildNode | undefined} */
  let previous;
  let lastPlace = -1;
  for (const node of wanted) {
    const place = places.get(node) ?? -1;
    if (node instanceof Element && place > lastPlace) lastPlace = place;
    else if (previous && previous.nextSibling !== node) previous.after(node);
    else if (!previous && old.firstChild !== node) old.prepend(node);
    previous = node;
  }
}

document.addEventListener("visibilitychange", refresh);
schedule();
