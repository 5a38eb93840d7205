// Lists the exhibits that the address picks. Controls change the address, so a list can be shared.

const PAGE = 20;
const PREFIX = "#evidence?";
const NOT_TAGS = ["figure", "hits", "id", "search"];
const REQUESTS = ["figure", "id", "plan", "round"];

const byId = (id) => document.getElementById(id);

async function unpacked(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const data = await unpacked(byId("data").textContent);
const byDefault = data.exhibits.filter((each) => !tagsOf(each, "listed").includes("on request"));
const menus = new Map();
let filter, listed;
let typingAt; // the step of the history that the search being typed has made

function label(tag, value) {
  if (tag === "figure") return own(data.figures, value)?.title ?? value;
  return own(own(data.labels, tag) ?? {}, value) ?? value;
}

function addressedFilter() {
  return new URLSearchParams(location.hash.startsWith(PREFIX) ? location.hash.slice(PREFIX.length) : "");
}

function pickedTags() {
  const tags = [...new Set(filter.keys())].filter((tag) => !NOT_TAGS.includes(tag));
  return tags.map((tag) => [tag, filter.getAll(tag)]);
}

function pickedFigure() {
  const key = filter.get("figure");
  const figure = own(data.figures, key);
  if (figure?.inherits) inherit(data.exhibits, key, figure);
  return figure && { ...figure, key };
}

function pick(tag, value, continues) {
  const next = addressedFilter();
  next.delete("id"); // whoever filters wants more than the one card
  if (value) next.set(tag, value);
  else next.delete(tag);
  if (!next.has("figure")) next.delete("hits");
  go(next.size ? PREFIX + next : "#evidence", continues);
  show();
}

function matches(among, figure) {
  const [picked, id, terms] = [pickedTags(), filter.get("id"), termsOf(filter.get("search") ?? "")];
  if (filter.has("figure") && !figure) return [];
  return among.filter(
    (exhibit) =>
      (id === null || exhibit.id === id) &&
      (!figure || own(exhibit.counts ?? {}, figure.key)) &&
      picked.every(([tag, values]) => tagsOf(exhibit, tag).some((has) => values.includes(has))) &&
      terms.every((term) => searchable(exhibit, data.menus, label).includes(term)),
  );
}

function show(cards = PAGE) {
  filter = addressedFilter();
  const figure = pickedFigure();
  const among = REQUESTS.some((tag) => filter.has(tag)) ? data.exhibits : byDefault;
  const matching = matches(among, figure);
  listed = matching;
  if (figure) {
    const isHit = (exhibit) => exhibit.counts[figure.key][0] > 0;
    const others = filter.has("hits") ? [] : matching.filter((each) => !isHit(each));
    listed = [...matching.filter(isHit), ...others];
  }
  showControls(figure);
  showCount(matching, among, figure);
  byId("exhibits").replaceChildren();
  showUpTo(cards);
}

function showControls(figure) {
  const search = filter.get("search") ?? "";
  if (byId("words").value !== search) byId("words").value = search;
  for (const [tag, menu] of menus) {
    menu.value = filter.getAll(tag).length === 1 ? filter.get(tag) : "";
  }
  const tags = [...new Set(filter.keys())].filter((tag) => tag !== "hits");
  byId("picked").replaceChildren(...tags.map(chip));
  byId("hits").parentElement.hidden = !figure?.hit;
  byId("hits").checked = filter.has("hits");
  byId("hits").nextElementSibling.textContent = figure ? `Only the hits (${figure.hit})` : "";
}

function showCount(matching, among, figure) {
  const count = byId("count");
  const note = (words) => count.append(element("small", {}, ` ${words}`));
  delete count.dataset.hits;
  delete count.dataset.total;
  if (figure) {
    const { hits, total, words } = figureCount(matching, figure, data.noun);
    const sides = figure.by ? sideCounts(matching, figure, data.noun, label) : [];
    count.replaceChildren(...(sides.length ? sides : [words]));
    Object.assign(count.dataset, { hits, total });
    if (filter.has("search")) note("Only what the search finds is counted here.");
    if (listed.length < matching.length) note(`Only the hits are listed: ${counted(listed.length, data.noun)}.`);
  } else {
    count.replaceChildren(statusCount(matching, among.length, data.noun));
  }
  if (filter.has("id") && !matching.length) note(`This page holds no ${singular(data.noun)} with that id.`);
  if (data.sampled_from) {
    const held = share(byDefault.length, data.sampled_from, data.noun);
    note(`Counted in this page's sample of ${held}. The figures count them all.`);
  }
}

function showUpTo(cards) {
  const [list, picked, figure] = [byId("exhibits"), pickedTags(), pickedFigure()];
  list.append(...listed.slice(list.children.length, cards).map((each) => card(each, data, picked, figure)));
  const rest = listed.length - list.children.length;
  byId("more").hidden = !rest;
  byId("more").textContent = `Show more (${number(rest)} left)`;
  const stop =
    `To limit its length, this printout stops after the first ${share(list.children.length, listed.length, data.noun)}` +
    ` and leaves out ${number(rest)}. To print those, narrow the filter or use “Show more” first.`;
  for (const each of document.querySelectorAll(".stop")) each.textContent = rest ? stop : "";
}

function chip(tag) {
  const values = filter.getAll(tag).map((value) => label(tag, value));
  const words = `${tag.replaceAll("_", " ")}: ${values.join(" or ")}`;
  const attributes = { type: "button", "aria-label": `Remove the filter ${words}` };
  const button = element("button", attributes, isolated(words), element("span", { class: "hint" }, " ×"));
  button.addEventListener("click", () => {
    pick(tag, "");
    byId("evidence").querySelector("h2").focus({ preventScroll: true });
  });
  return button;
}

function addMenu(tag) {
  const among = REQUESTS.includes(tag) ? data.exhibits : byDefault;
  const values = new Set(among.flatMap((exhibit) => tagsOf(exhibit, tag)));
  if (values.size < 2) return;
  const name = tag[0].toUpperCase() + tag.slice(1);
  const menu = element("select", { "aria-label": name }, element("option", { value: "" }, "all"));
  for (const value of values) menu.append(element("option", { value }, label(tag, value)));
  menu.addEventListener("change", () => pick(tag, menu.value));
  menus.set(tag, menu);
  byId("controls").append(element("label", {}, name, menu));
}

data.menus.forEach(addMenu);
byId("controls").hidden = false;
byId("words").addEventListener("input", (event) => {
  pick("search", event.target.value, typingAt === step);
  typingAt = step;
});
for (const ending of ["change", "blur"]) byId("words").addEventListener(ending, () => (typingAt = null));
addEventListener("popstate", () => (typingAt = null));
byId("hits").addEventListener("change", (event) => pick("hits", event.target.checked ? "only" : ""));
byId("more").addEventListener("click", () => {
  const cards = byId("exhibits").children.length;
  showUpTo(cards + PAGE);
  byId("exhibits").children[cards].focus();
});
