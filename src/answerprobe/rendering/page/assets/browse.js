// Filters and searches the exhibits. The filter lives in the address, so it can be shared.

const PAGE = 20;
const PREFIX = "#evidence?";
const WORDS = "search";
const MOST_PRINTED_ROWS = 100;

const byId = (id) => document.getElementById(id);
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

const label = (tag, value) =>
  (tag === "figure" ? own(data.figures, value)?.title : own(own(data.labels, tag) ?? {}, value)) ?? value;
const byDefault = data.exhibits.filter((each) => !tagsOf(each, "listed").includes("on request"));

function pickedFigure() {
  const key = filter.get("figure");
  const figure = own(data.figures, key);
  if (figure?.inherits) inherit(data.exhibits, key, figure);
  return figure && { ...figure, key };
}

function searchable(exhibit) {
  const links = exhibit.links.flatMap((list) => list.links.map((link) => link.url));
  exhibit.words ??= plain([exhibit.id, exhibit.title, exhibit.text, ...links].join("\n"));
  return exhibit.words;
}

function pickedTags() {
  const tags = [...new Set(filter.keys())].filter((tag) => ![WORDS, "figure", "hits", "id"].includes(tag));
  return tags.map((tag) => [tag, filter.getAll(tag)]);
}

function pick(tag, value) {
  if (value) filter.set(tag, value);
  else filter.delete(tag);
  history.replaceState(null, "", PREFIX + filter);
  show();
}

function show() {
  const [picked, figure] = [pickedTags(), pickedFigure()];
  const words = plain(filter.get(WORDS) ?? "").split(/\s+/).filter(Boolean);
  const requested = ["figure", "id", "plan", "round"].some((tag) => filter.has(tag));
  const among = requested ? data.exhibits : byDefault;
  matching = among.filter(
    (exhibit) =>
      (!filter.has("id") || exhibit.id === filter.get("id")) &&
      (!filter.has("figure") || (figure && own(exhibit.counts ?? {}, figure.key))) &&
      picked.every(([tag, values]) => tagsOf(exhibit, tag).some((has) => values.includes(has))) &&
      words.every((word) => searchable(exhibit).includes(word)),
  );
  for (const [tag, menu] of menus) {
    menu.value = filter.getAll(tag).length === 1 ? filter.get(tag) : "";
  }
  const chips = ["figure", "id"].filter((tag) => filter.has(tag)).map((tag) => [tag, [filter.get(tag)]]);
  byId("picked").replaceChildren(...[...chips, ...picked].map(([tag, values]) => chip(tag, values)));
  showCount(figure, among);
  byId("hits").parentElement.hidden = !figure?.hit;
  byId("hits").checked = filter.has("hits");
  if (figure) {
    const isHit = (exhibit) => exhibit.counts[figure.key][0] > 0;
    const rest = filter.has("hits") ? [] : matching.filter((each) => !isHit(each));
    matching = [...matching.filter(isHit), ...rest];
    byId("hits").nextElementSibling.textContent = `Only those counted as ${figure.hit}`;
  }
  byId("exhibits").replaceChildren();
  showMore();
}

function showCount(figure, among) {
  const count = byId("count");
  delete count.dataset.hits;
  delete count.dataset.total;
  if (figure) {
    const { hits, total, words } = figureCount(matching, figure, data.noun);
    const sides = figure.by ? sideCounts(matching, figure, data.noun, label) : [];
    count.replaceChildren(...(sides.length ? sides : [words]));
    Object.assign(count.dataset, { hits, total });
  } else {
    count.replaceChildren(statusCount(matching, among.length, data.noun));
  }
  if (data.sampled_from) {
    const held = share(byDefault.length, data.sampled_from, data.noun);
    count.append(element("small", {}, ` Counted in this page's sample of ${held}. The figures count them all.`));
  }
}

function showMore() {
  const shown = byId("exhibits").children.length;
  const cards = matching.slice(shown, shown + PAGE).map((each) => card(each, data, pickedTags(), pickedFigure()));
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
byId("hits").addEventListener("change", (event) => pick("hits", event.target.checked && "only"));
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
