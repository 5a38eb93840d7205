// Reports layout shifts and what a shopper does.
const CONTROLS = "a[href], button, input, select, textarea, label, summary, [role], [tabindex]";
const ROLES = {
  a: "link", button: "button", submit: "button", image: "button", select: "combobox",
  radio: "radio", checkbox: "checkbox", number: "spinbutton", search: "searchbox",
  input: "textbox", textarea: "textbox",
};
const shifts = [];
let answered = 0;
let firstInput = Infinity;
for (const type of ["pointerdown", "keydown", "input"]) {
  addEventListener(type, (event) => (firstInput = Math.min(firstInput, event.timeStamp)), true);
}

function take(entries) {
  for (const { hadRecentInput, sources, startTime, value } of entries) {
    // Chromium also takes the sizing of a new window for input.
    if (hadRecentInput && firstInput <= startTime) continue;
    shifts.push(sources);
    if (window === top) tell({ kind: "shift", page: performance.timeOrigin, at: startTime, value });
  }
}
const observer = new PerformanceObserver((list) => take(list.getEntries()));
observer.observe({ type: "layout-shift", buffered: true });

function offset(element, from) {
  take(observer.takeRecords());
  let [x, y] = [0, 0];
  for (const sources of shifts.slice(from)) {
    const moved = sources.find(({ node }) => node?.contains(element));
    if (!moved?.currentRect.height || !moved.previousRect.height) continue;
    x += moved.currentRect.x - moved.previousRect.x;
    y += moved.currentRect.y - moved.previousRect.y;
  }
  return [x, y];
}

function measure(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const sizes = { x, y, width, height, moved: Math.hypot(...offset(element, 0)) };
  return Object.fromEntries(Object.entries(sizes).map(([key, size]) => [key, Math.round(size)]));
}
Object.defineProperty(window, "__answerprobeMeasure", { value: measure, configurable: true });

function describe(element) {
  const role = element.getAttribute("role") || ROLES[element.type] || ROLES[element.localName];
  // A label that wraps a select box holds the text of its options too.
  const label = element.labels?.[0]?.innerText.replace(element.innerText, "");
  const texts = [element.ariaLabel, label, role && element.innerText];
  const name = texts.find((text) => text?.trim()) ?? (role === "button" ? element.value : "");
  return { role: role ?? "generic", name: name?.trim().replace(/\s+/g, " ").slice(0, 100) || null };
}

// The control that lay under a click until the page shifted, since the click before.
function missed({ clientX, clientY, target }) {
  take(observer.takeRecords());
  if (answered === shifts.length) return null;
  const control = [...document.querySelectorAll("a[href], button, input, select")].find((each) => {
    const [x, y] = offset(each, answered);
    const { left, right, top, bottom } = each.getBoundingClientRect();
    const was = left <= clientX + x && clientX + x <= right && top <= clientY + y && clientY + y <= bottom;
    return (x || y) && was && !each.contains(target);
  });
  answered = shifts.length;
  return control ? describe(control) : null;
}

// A page may act as soon as the button goes down.
let pressedAt = 0;
addEventListener("pointerdown", () => (pressedAt = now()), true);

function act(verb, element, { value = null, shifted = null, at = now() } = {}) {
  const action = { do: verb, ...describe(element), value };
  tell({ kind: "action", at, action, target: measure(element), shifted, ...snapshot() });
}

// A page that came of a link or a form is no step of its own.
const arrival = performance.getEntriesByType("navigation")[0]?.type;
if (window === top && location.protocol.startsWith("http") && !(document.referrer && arrival === "navigate")) {
  const action = arrival === "back_forward" ? { do: "back" } : { do: "goto", value: location.href };
  tell({ kind: "action", at: performance.timeOrigin, action, arrived: true });
}

addEventListener("click", (event) => {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return;
  const element = first.closest(CONTROLS) ?? first;
  // A click on a label comes a second time, on its control.
  if (element.control) return;
  const verb = ["radio", "checkbox"].includes(describe(element).role) ? "check" : "click";
  act(verb, element, event.detail ? { shifted: missed(event), at: pressedAt || now() } : {});
}, true);

// Enter in a field may send its form with no click.
addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.localName === "input") act("press", target, { value: key });
}, true);

addEventListener("input", (event) => {
  if (event.composedPath()[0].type === "password") tell({ kind: "password" });
}, true);

addEventListener("change", ({ target }) => {
  if (target.localName === "select") act("select", target, { value: target.selectedOptions[0]?.label ?? "" });
  else if (["radio", "checkbox"].includes(target.type) || target.value === undefined) return;
  else act("fill", target, { value: target.type === "password" ? "(a password)" : String(target.value) });
}, true);
