// Reports the shop's messages as they appear and its storage as it changes, and takes snapshots.
const UNNAMED = ["", "generic", "none", "presentation", "LabelText"];
const said = new WeakMap();
let stored = { local: {}, session: {} };
let changedAt = now();

const squeezed = (text) => text.replace(/\s+/g, " ").trim();

function tellMessages() {
  if (document.readyState === "loading") return;
  for (const element of document.querySelectorAll(settings.messages)) {
    const isShown = element.checkVisibility({ visibilityProperty: true });
    const text = isShown ? squeezed(element.innerText ?? "") : "";
    if (text && text !== said.get(element)) tell({ kind: "message", text });
    said.set(element, text);
  }
}

// An agent's own context ends with the agent, and takes its storage along.
function tellStorage() {
  if (window !== top) return;
  const found = { local: { ...localStorage }, session: { ...sessionStorage } };
  const differs = (one, other) => Object.keys({ ...one, ...other }).some((key) => one[key] !== other[key]);
  if (differs(found.local, stored.local) || differs(found.session, stored.session)) {
    tell({ kind: "storage", origin: location.origin, ...(stored = found) });
  }
}

function lookAround() {
  for (const look of [tellMessages, tellStorage]) {
    try {
      look();
    } catch {
      // The selector is not plain CSS, or this page may have no storage.
    }
  }
}
new MutationObserver((changes) => {
  if (changes.some(({ type }) => type !== "attributes")) changedAt = now();
  lookAround();
}).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
for (const type of ["DOMContentLoaded", "pagehide", "click"]) addEventListener(type, lookAround, true);
setInterval(lookAround, 200);

// Chromium's own roles and names, laid out like Playwright's tree.
function* outline(node, indent, name = "") {
  if (node instanceof Text) {
    const text = squeezed(node.data);
    if (text && !name.includes(text)) yield `${indent}- text: ${text}`;
  }
  if (!(node instanceof Element) || node.ariaHidden === "true") return;
  const isBoxless = node.matches("option") || getComputedStyle(node).display === "contents";
  if (!isBoxless && !node.checkVisibility({ visibilityProperty: true })) return;
  const role = node.matches(":is(html, body, div, span):not([role])") ? "" : node.computedRole ?? "";
  if (!UNNAMED.includes(role)) {
    name = squeezed(node.computedName ?? "");
    const states = ["checked", "disabled", "selected", "pressed", "expanded"]
      .filter((state) => node[state] === true || node.getAttribute(`aria-${state}`) === "true");
    const isField = node.matches("textarea, input:not([type=password], [type=radio], [type=checkbox])");
    const parts = [role, name && JSON.stringify(name), ...states.map((state) => `[${state}]`)];
    yield `${indent}- ${parts.filter(Boolean).join(" ")}${isField && node.value ? `: ${squeezed(node.value)}` : ""}`;
    indent += "  ";
  }
  const slotted = node.assignedNodes?.() ?? [];
  for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes) {
    yield* outline(child, indent, name);
  }
}

// Taken in the page, since an outside agent does not wait for the harness to look.
function snapshot() {
  if (window !== top || !settings.snapshots) return {};
  const root = document.documentElement;
  const tree = [...outline(root, "")].join("\n");
  return { page: { url: location.href, title: document.title, dom: root.outerHTML, tree, changedAt } };
}
