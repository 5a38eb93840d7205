// Keeps the page in step with its address, and the reader's place at each step of the history.

const places = new Map(stored("sessionStorage", "places"));
const MOST_PLACES = 100;
let step, followed;

// Cards are built anew at each step, so an element is remembered by its position.
function pathTo(node) {
  const parent = node.parentElement;
  return parent ? [...pathTo(parent), [...parent.children].indexOf(node)] : [];
}

const atPath = (path) => path.reduce((node, index) => node?.children[index], document.documentElement);

function leave() {
  places.set(step, {
    cards: byId("exhibits").children.length,
    open: [...document.querySelectorAll("details[open]")].map(pathTo),
    large: [...document.querySelectorAll(".large > button")].map(pathTo),
    focus: pathTo(document.activeElement ?? document.body),
    top: scrollY,
  });
}

function comeBack({ cards, open, large, focus, top }) {
  show(cards);
  const opened = new Set(open.map(atPath));
  for (const each of document.querySelectorAll("details")) each.open = opened.has(each);
  for (const each of large.map(atPath)) if (each?.matches(".pictures button")) each.click();
  const focused = atPath(focus);
  if (focused === document.body) document.activeElement?.blur();
  else focused?.focus({ preventScroll: true });
  scrollTo(0, top);
}

function arrive() {
  show();
  const card = filter.has("id") && byId("exhibits").firstElementChild;
  const section = byId(location.hash.slice(1).split("?")[0])?.closest("section");
  section?.scrollIntoView();
  (card || section?.querySelector("h2"))?.focus({ preventScroll: true });
  if (card && card.getBoundingClientRect().bottom > innerHeight) card.scrollIntoView();
}

function record(method, address) {
  step = Math.random();
  history[method]({ step }, "", address);
  followed = location.hash;
}

// Changes the address. One that `continues` a step, as a further letter typed, adds no step.
function go(address, continues = false) {
  if (!continues) leave();
  record(continues || address === location.hash ? "replaceState" : "pushState", address);
}

function follow(place = places.get(history.state?.step)) {
  if (place) {
    [step, followed] = [history.state.step, location.hash];
    comeBack(place);
  } else {
    record("replaceState");
    arrive();
  }
}

history.scrollRestoration = "manual"; // the browser would scroll before the cards are back
addEventListener("popstate", () => {
  leave();
  follow();
});
addEventListener("hashchange", () => location.hash === followed || follow());
addEventListener("pagehide", () => {
  leave();
  stored("sessionStorage", "places", [...places].slice(-MOST_PLACES));
});
addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  link.focus({ preventScroll: true }); // not every browser does on a click
  go(link.getAttribute("href"));
  arrive();
});
if (addressedFilter().has("id")) follow(null);
else follow();
