// Filters and searches the exhibits. The filter lives in the address, so it can be shared.

const PAGE = 20;
const PREFIX = "#evidence?";
const WORDS = "search";
const MOST_PRINTED_ROWS = 100;

const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const plain = (text) => text.normalize("NFKC").toLowerCase();

async function unpacked(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const data = await unpacked(byId("data").textContent);
const menus = new Map();
let filter = new URLSearchParams();
let matching = [];

const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
const label = (tag, value) => own(own(data.labels, tag) ?? {}, value) ?? value;
const tagsOf = (exhibit, tag) => own(exhibit.tags, tag) ?? [];

function searchable(exhibit) {
  const links = exhibit.links.flatMap((list) => list.links.map((link) => link.url));
  exhibit.words ??= plain([exhibit.id, exhibit.title, exhibit.text, ...links].join("\n"));
  return exhibit.words;
}

function pickedTags() {
  const tags = [...new Set(filter.keys())].filter((tag) => tag !== WORDS);
  return tags.map((tag) => [tag, filter.getAll(tag)]);
}

function pick(tag, value) {
  if (value) filter.set(tag, value);
  else filter.delete(tag);
  history.replaceState(null, "", PREFIX + filter);
  show();
}

function show() {
  const picked = pickedTags();
  const words = plain(filter.get(WORDS) ?? "").split(/\s+/).filter(Boolean);
  matching = data.exhibits.filter(
    (exhibit) =>
      picked.every(([tag, values]) => tagsOf(exhibit, tag).some((has) => values.includes(has))) &&
      words.every((word) => searchable(exhibit).includes(word)),
  );
  for (const [tag, menu] of menus) {
    menu.value = filter.getAll(tag).length === 1 ? filter.get(tag) : "";
  }
  byId("picked").replaceChildren(...picked.map(([tag, values]) => chip(tag, values)));
  byId("count").textContent = countText();
  byId("exhibits").replaceChildren();
  showMore();
}

function countText() {
  const counts = new Map();
  for (const { status } of matching) counts.set(status, (counts.get(status) ?? 0) + 1);
  const parts = [...counts].sort((a, b) => b[1] - a[1]).map(([is, n]) => `${number(n)} ${is}`);
  const whole = `${number(matching.length)} of ${number(data.exhibits.length)} ${data.noun}`;
  return parts.length ? `${whole}: ${parts.join(", ")}` : whole;
}

function showMore() {
  const shown = byId("exhibits").children.length;
  const cards = matching.slice(shown, shown + PAGE).map((each) => card(each, data, pickedTags()));
  byId("exhibits").append(...cards);
  byId("more").hidden = shown + PAGE >= matching.length;
  return cards[0];
}

function chip(tag, values) {
  const words = `${tag.replaceAll("_", " ")}: ${values.map((value) => label(tag, value)).join(" or ")}`;
  const attributes = { type: "button", "aria-label": `Remove the filter ${words}` };
  const button = element("button", attributes, isolated(words), " ×");
  button.addEventListener("click", () => {
    pick(tag, "");
    byId("evidence").querySelector("h2").focus({ preventScroll: true });
  });
  return button;
}

function addMenu(tag) {
  const values = new Set(data.exhibits.flatMap((exhibit) => tagsOf(exhibit, tag)));
  if (values.size < 2) return;
  const name = tag[0].toUpperCase() + tag.slice(1);
  const menu = element("select", { "aria-label": name }, element("option", { value: "" }, "all"));
  for (const value of values) menu.append(element("option", { value }, label(tag, value)));
  menu.addEventListener("change", () => pick(tag, menu.value));
  menus.set(tag, menu);
  byId("controls").append(element("label", {}, name, menu));
}

function followAddress() {
  if (!location.hash.startsWith(PREFIX)) return false;
  filter = new URLSearchParams(location.hash.slice(PREFIX.length));
  byId("words").value = filter.get(WORDS) ?? "";
  show();
  byId("evidence").scrollIntoView();
  byId("evidence").querySelector("h2").focus({ preventScroll: true });
  return true;
}

data.menus.forEach(addMenu);
byId("controls").hidden = false;
byId("words").addEventListener("input", (event) => pick(WORDS, event.target.value));
byId("more").addEventListener("click", () => showMore().focus());
addEventListener("hashchange", followAddress);
// A link to the address that is already showing changes no hash, and must still lead there.
addEventListener("click", (event) => {
  if (event.target.closest("a")?.getAttribute("href") === location.hash) followAddress();
});
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("section > details:not([open])")];
  const short = closed.filter((each) => each.querySelectorAll("tr").length <= MOST_PRINTED_ROWS);
  const setOpen = (open) => short.forEach((each) => (each.open = open));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});
if (!followAddress()) show();
