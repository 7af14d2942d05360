// Keeps the fleet's page up to date. It fetches the page again and swaps the parts that changed.

const REFRESH_MS = 3000;
const PATIENCE_MS = 40000;
const CONTROLS = "a, button, summary";
const stale = document.getElementById("stale");
const served = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
let updatedAt = new Date();

/** Names each element by what it belongs to and its place there, which outlasts a change of order. */
function byName(part, selector) {
  const named = new Map();
  for (const element of part.querySelectorAll(selector)) {
    const owner = element.closest("[data-key]");
    const place = owner ? [...owner.querySelectorAll(selector)].indexOf(element) : element.getAttribute("href");
    named.set(`${owner?.dataset.key} ${place}`, element);
  }
  return named;
}

/** What the reader has opened stays open, and the focus stays where it was. */
function swap(part, fresh) {
  const folds = byName(part, "details");
  const [focused] = [...byName(part, CONTROLS)].find(([, one]) => one === document.activeElement) ?? [];
  served.set(part.id, fresh.innerHTML);
  for (const [name, fold] of byName(fresh, "details")) fold.open = folds.get(name)?.open ?? fold.open;
  part.replaceChildren(...fresh.childNodes);
  byName(part, CONTROLS).get(focused)?.focus({ preventScroll: true });
}

/** A selection holds its part still while it is being copied, but one that was left there does not. */
let selectedAt = 0;
document.addEventListener("selectionchange", () => (selectedAt = Date.now()));
const isBeingCopied = (part) =>
  Date.now() - selectedAt < PATIENCE_MS && !getSelection().isCollapsed && getSelection().containsNode(part, true);

async function refresh() {
  const response = await fetch("/", { redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  if (!response?.ok) throw new Error(response ? "Reload it; you may have to sign in again." : "The server does not answer.");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (fresh.innerHTML !== served.get(part.id) && !isBeingCopied(part)) swap(part, fresh);
  }
  document.title = page.title;
}

async function keepRefreshing() {
  try {
    if (!document.hidden) {
      await refresh();
      updatedAt = new Date();
      stale.hidden = true;
    }
  } catch (error) {
    stale.textContent = `This page has not been updated since ${updatedAt.toISOString().slice(11, 19)}. ${error.message}`;
    stale.hidden = false;
  }
  setTimeout(keepRefreshing, REFRESH_MS);
}

setTimeout(keepRefreshing, REFRESH_MS);
