// Reports the shop's messages as they appear and its storage as it changes, and takes snapshots.
const PARTS = {
  h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
  main: "main", nav: "navigation", dialog: "dialog", fieldset: "group", ul: "list", ol: "list",
  li: "listitem", p: "paragraph", table: "table", tr: "row", img: "img", option: "option", iframe: "iframe",
};
const NAMED_BY_TEXT = ["heading", "option", "link", "button", "radio", "checkbox", "switch", "tab", "menuitem"];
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

// The harness cannot copy IndexedDB. A worker's use of it shows only in the list of databases.
let hasDatabase = false;
function noteDatabase() {
  if (!hasDatabase && window === top) tell({ kind: "database" });
  hasDatabase = true;
}
IDBFactory.prototype.open = new Proxy(IDBFactory.prototype.open, {
  apply: (open, self, given) => (noteDatabase(), open.apply(self, given)),
});
setInterval(async () => {
  try {
    if (!hasDatabase && window === top && (await indexedDB.databases()).length) noteDatabase();
  } catch {
    // This page may have no storage.
  }
}, 200);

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

// Roles and names by the markup, laid out like Playwright's tree. Chromium's own `computedRole`
// builds its whole tree anew for each element, and would hold a long page up for minutes.
function* outline(node, indent, name = "") {
  if (node instanceof Text) {
    const text = squeezed(node.data);
    if (text && !name.includes(text)) yield `${indent}- text: ${text}`;
  }
  if (!(node instanceof Element) || node.ariaHidden === "true") return;
  const isBoxless = node.matches("option") || getComputedStyle(node).display === "contents";
  if (!isBoxless && !node.checkVisibility({ visibilityProperty: true })) return;
  const role = node.getAttribute("role") || PARTS[node.localName] || ROLES[node.type] || ROLES[node.localName];
  if (role && !["none", "presentation"].includes(role)) {
    const text = NAMED_BY_TEXT.includes(role) ? node.innerText : node.getAttribute("alt");
    name = squeezed((node.labels && describe(node).name) || node.ariaLabel || text || "");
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
  try {
    const root = document.documentElement;
    const tree = [...outline(root, "")].join("\n");
    return { page: { url: location.href, title: document.title, dom: root.outerHTML, tree, changedAt } };
  } catch {
    return {}; // The step must be reported even so.
  }
}
