// Finds words and "quoted phrases" in all that a card shows, whatever their case and accents.

const QUOTES = '"“”„‟«»「」『』＂';
const TERM = new RegExp(`[${QUOTES}]([^${QUOTES}]*)[${QUOTES}]?|‘(.*?)’(?!\\p{L})|[^\\s${QUOTES}]+`, "gu");
// Letters that Unicode does not take apart, or that people type for one another.
const SPELLINGS = {
  ß: "ss", ı: "i", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", ς: "σ",
  "ٱ": "ا", "ى": "ي", "ی": "ي", "ک": "ك", "‘": "'", "’": "'", "‐": "-", "–": "-",
};
const FOLDS = [
  // A mark is an accent only in some scripts. On kana or in Indic scripts it makes another letter.
  [/([\p{sc=Latin}\p{sc=Greek}\p{scx=Arabic}\p{sc=Hebrew}])\p{Mn}+/gu, "$1"],
  [/(\p{sc=Cyrillic})[\u0300\u0301]|(е)\u0308/gu, "$1$2"],
  [new RegExp(`[${Object.keys(SPELLINGS).join("")}]`, "g"), (letter) => SPELLINGS[letter]],
  [/[٠-٩۰-۹]/g, (digit) => digit.charCodeAt(0) % 16],
  [new RegExp(`[\\p{Default_Ignorable_Code_Point}\u0640${QUOTES}]`, "gu"), ""],
  [/(?<=[a-z\d])_(?=[a-z\d])/g, " "], // timed_out is shown as "timed out"
  [/[_`]|~~|(?<!\d)\*|\*(?!\d)/g, ""], // Markdown's emphasis
  [/\s{2,}|[^\S ]/g, " "],
  [/([\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]) (?=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}])/gu, "$1"],
];

function comparable(text) {
  let result = text.normalize("NFKD").toLowerCase();
  for (const [pattern, replacement] of FOLDS) result = result.replace(pattern, replacement);
  return result.normalize("NFC"); // or か would be found in が, and 하 in 한
}

function termsOf(search) {
  const terms = [...search.matchAll(TERM)].map(([word, double, single]) => double ?? single ?? word);
  return terms.map((term) => comparable(term).trim()).filter(Boolean);
}

function shownTexts(exhibit) {
  const { id, title, about, status, text, marks, links, fields } = exhibit;
  const { remarks = [], spellings = [], pairs = [], pictures = [] } = exhibit;
  const values = (fields) => fields.map(([, value]) => value);
  return [
    [id, title, about, status, text, values(fields), remarks, spellings],
    marks.map((mark) => [mark.quote, mark.ruling, values(mark.fields)]),
    links.map((list) => [list.title, list.links.map((link) => [link.url, link.note])]),
    pairs.map((pair) => [pair.ruling, pair.url, pair.statement, pair.passages, pair.note]),
    pictures.map((picture) => [picture.title, values(picture.fields)]),
  ].flat(Infinity);
}

// Of the tags, only those with a menu count: the others hold words that no reader is shown.
function searchable(exhibit, menus, label) {
  const named = () => menus.flatMap((tag) => tagsOf(exhibit, tag).flatMap((has) => [has, label(tag, has)]));
  // No phrase can run from one text into the next across this character.
  exhibit.words ??= comparable([...shownTexts(exhibit), ...named()].join("\0"));
  return exhibit.words;
}
