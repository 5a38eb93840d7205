// Builds the card of one exhibit. Its words only ever become text nodes, never markup.

function element(name, attributes, ...children) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

const isolated = (text) => element("bdi", {}, text);

function badge(tone, words) {
  return element("span", { class: `badge ${tone}` }, words);
}

// Only a whole web address becomes a link, and the link shows the address that it leads to.
// A file of evidence is a link too, which works in an unpacked bundle.
function addressOrText(text) {
  if (/^archive\.evidence\/[0-9a-f]{64}\.(png|pdf|mp4|txt)$/.test(text)) {
    return element("a", { href: text, target: "_blank" }, text);
  }
  if (!/^https?:\/\/[^\s\p{C}]+$/iu.test(text)) return isolated(text);
  return element("a", { href: text, rel: "noreferrer nofollow", target: "_blank", dir: "ltr" }, text);
}

function fieldList(fields) {
  const pairs = fields.map(([name, text]) => [
    element("dt", {}, name),
    element("dd", {}, addressOrText(text)),
  ]);
  return element("dl", {}, ...pairs.flat());
}

// Offsets count code points, and marks may overlap, so the text is cut at every end of one.
function markedText({ text, marks }, signs) {
  const points = Array.from(text);
  const ends = new Set([0, points.length, ...marks.flatMap((mark) => [mark.start, mark.end])]);
  const cuts = [...ends].filter((cut) => cut <= points.length).sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const piece = points.slice(cuts[index], end).join("");
    const over = marks.filter((mark) => mark.start < end && end <= mark.end);
    if (!over.length) return piece;
    const title = over.map((mark) => mark.ruling).join(", ");
    const made = element("mark", { class: over.at(-1).tone, title }, piece);
    const closing = over.filter((mark) => mark.end === end);
    const numbers = closing.map((mark) => `${signs[mark.tone]}${marks.indexOf(mark) + 1}`);
    if (numbers.length) made.dataset.sign = numbers.join(" ");
    return made;
  });
}

function markList(exhibit, signs) {
  const items = exhibit.marks.map((mark, index) =>
    element(
      "li",
      { class: mark.tone },
      badge(mark.tone, `${signs[mark.tone]}${index + 1} ${mark.ruling}`),
      element("bdi", { lang: exhibit.language }, mark.quote),
      fieldList(mark.fields),
    ),
  );
  return element("ol", { class: "marks" }, ...items);
}

function folded(title, content) {
  return element("details", {}, element("summary", {}, title), content);
}

function linkList({ title, links }) {
  if (!links.length) return element("p", { class: "none" }, title);
  const items = links.map(({ url, note }) =>
    element("li", {}, addressOrText(url), element("small", {}, isolated(note))),
  );
  return folded(title, element("ul", {}, ...items));
}

// Where the filter is about pairs, those that it picks are shown and the others are folded.
function pairLists({ pairs, language: lang }, signs, picked) {
  const item = ({ tone, ruling, url, statement, passages, note }) =>
    element(
      "li",
      { class: tone },
      element("p", {}, badge(tone, `${signs[tone]} ${ruling}`), addressOrText(url)),
      element("div", {}, element("small", {}, "The answer"), quotation(statement, { lang })),
      element(
        "div",
        {},
        element("small", {}, "The page"),
        ...passages.map((passage) => quotation(passage, {})),
        element("p", { class: "none" }, isolated(note)),
      ),
    );
  const list = (some) => element("ol", { class: "pairs" }, ...some.map(item));
  const about = picked.filter(([tag]) => pairs.some((pair) => Object.hasOwn(pair.tags, tag)));
  const fits = (pair) => about.every(([tag, values]) => values.includes(pair.tags[tag]));
  const others = pairs.filter((pair) => !fits(pair));
  const rest = others.length ? [folded(`Other citations: ${others.length}`, list(others))] : [];
  return [list(pairs.filter(fits)), ...rest];
}

function quotation(text, attributes) {
  return text ? element("blockquote", { dir: "auto", ...attributes }, text) : "";
}

function timeline(pictures, images) {
  const items = pictures.map(({ title, image, fields, file }) => {
    const item = element("li", {}, element("b", {}, isolated(title)));
    if (Object.hasOwn(images, image)) {
      const shown = element("img", { src: images[image], alt: title, loading: "lazy" });
      const button = element("button", { type: "button", "aria-expanded": false }, shown);
      button.addEventListener("click", () => {
        button.setAttribute("aria-expanded", item.classList.toggle("large"));
        item.scrollIntoView({ block: "nearest" });
      });
      item.append(button);
    }
    if (file) {
      const [name, key] = file;
      item.append(element("div", {}, element("a", { download: name, href: images[key] }, `Save ${name}`)));
    }
    item.append(fieldList(fields));
    return item;
  });
  return element("ol", { class: "pictures" }, ...items);
}

function ownLink(id, noun) {
  const href = `#evidence?${new URLSearchParams({ id })}`;
  const link = element("a", { href }, `Link to this ${singular(noun)}`);
  const button = element("button", { type: "button", "aria-live": "polite" }, "Copy link");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(link.href);
      button.textContent = "Copied";
    } catch {
      link.click(); // without a clipboard, the address bar holds the link
    }
  });
  button.addEventListener("blur", () => (button.textContent = "Copy link"));
  return element("p", { class: "share" }, link, button);
}

function card(exhibit, { signs, images, noun }, picked, figure) {
  const { language: lang, direction: dir } = exhibit;
  const body = element("div", { class: "body" });
  if (exhibit.text) {
    const attributes = { class: "text", lang, dir: exhibit.text_direction };
    body.append(element("div", attributes, ...markedText(exhibit, signs)));
  }
  if (exhibit.marks.length) body.append(markList(exhibit, signs));
  const status = badge(exhibit.tone, `${signs[exhibit.tone]} ${exhibit.status}`);
  const record = folded("Record", fieldList(exhibit.fields));
  return element(
    "article",
    { "data-id": exhibit.id, tabindex: -1 },
    figure ? hitBadge(exhibit, figure) : "",
    element("p", { class: "about" }, status, isolated(exhibit.about)),
    element("h3", { lang, dir }, exhibit.title),
    body,
    exhibit.remarks ? element("div", { class: "remarks" }, fieldList(exhibit.remarks)) : "",
    ...(exhibit.pairs?.length ? pairLists(exhibit, signs, picked) : []),
    exhibit.pictures?.length ? timeline(exhibit.pictures, images) : "",
    element("footer", {}, ...exhibit.links.map(linkList), record, ownLink(exhibit.id, noun)),
  );
}
