// Says in words how many exhibits a filter picks, and what they add up to in a figure.

const number = (count) => count.toLocaleString("en");
const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
const tagsOf = (exhibit, tag) => own(exhibit.tags, tag) ?? [];
// Rounded, so that six sixths make one.
const sum = (numbers) => Number(numbers.reduce((sum, each) => sum + each, 0).toFixed(6));

// The noun is the first word in the plural: "asked facts", "tasks with several passes".
function singular(plural) {
  return plural.replace(/ies\b|(?<=ss|ch|sh|x)es\b|(?<=\w\w[^s ])s\b/, (end) => (end === "ies" ? "y" : ""));
}

const counted = (count, plural) => `${number(count)} ${count === 1 ? singular(plural) : plural}`;
const share = (some, all, plural) => `${number(some)} of ${counted(all, plural)}`;

function statusCount(exhibits, among, noun) {
  const counts = new Map();
  for (const { status } of exhibits) counts.set(status, (counts.get(status) ?? 0) + 1);
  const parts = [...counts].sort((a, b) => b[1] - a[1]).map(([is, n]) => `${number(n)} ${is}`);
  const whole = share(exhibits.length, among, noun);
  return parts.length ? `${whole}: ${parts.join(", ")}` : whole;
}

// The counts that many figures share travel once, and are handed down when one is first picked.
function inherit(exhibits, key, figure) {
  const isHeir = (each) => figure.sides?.some((side) => tagsOf(each, figure.by).includes(side)) ?? true;
  for (const { counts = {} } of exhibits.filter(isHeir)) {
    if (!Object.hasOwn(counts, key)) counts[key] = own(counts, figure.inherits);
  }
  delete figure.inherits;
}

function figureCount(exhibits, { key, unit, hit }, noun) {
  const counts = exhibits.map((exhibit) => exhibit.counts[key]);
  const hits = sum(counts.map(([hits]) => hits));
  const total = sum(counts.map(([, total]) => total));
  if (!hit) {
    const all = counted(counts.length, noun);
    return { hits, total, words: unit === noun ? all : `${counted(total, unit)} in ${all}` };
  }
  let words = `${share(hits, total, unit)} ${hit}`;
  if (unit !== noun) {
    words += `, in ${share(counts.filter(([hits]) => hits).length, counts.length, noun)}`;
  }
  return { hits, total, words };
}

// One line for each value of the figure's `by`, since their sum is no figure of the report.
function sideCounts(exhibits, figure, noun, label) {
  const values = new Set(exhibits.flatMap((exhibit) => tagsOf(exhibit, figure.by)).sort());
  return [...values].map((value) => {
    const side = exhibits.filter((exhibit) => tagsOf(exhibit, figure.by).includes(value));
    const { hits, total, words } = figureCount(side, figure, noun);
    const attributes = { "data-value": value, "data-hits": hits, "data-total": total };
    return element("span", attributes, isolated(label(figure.by, value)), `: ${words}. `);
  });
}

function hitBadge(exhibit, { key, unit, hit }) {
  const [hits, total] = exhibit.counts[key];
  let words = hits ? `Counts as “${hit}”` : `Does not count as “${hit}”`;
  if (total > 1 || (hits && hits !== total)) words = `${share(hits, total, unit)} ${hit}`;
  if (!hits && !total) words = "Counts neither way";
  if (!hit) words = `Counted: ${counted(total, unit)}`;
  const attributes = { class: hits ? "tally hit" : "tally", "data-hits": hits, "data-total": total };
  return element("p", attributes, `${hits ? "●" : "○"} ${words}`);
}
