// A printout holds every card that is counted, unfolded, up to a length that a printer can take.

const MOST_PRINTED_CARDS = 200;
const MOST_PRINTED_ROWS = 100;

addEventListener("beforeprint", () => {
  const cards = byId("exhibits").children.length;
  showUpTo(MOST_PRINTED_CARDS);
  const closed = [...document.querySelectorAll("details:not([open])")];
  const short = closed.filter((each) => each.querySelectorAll("tbody tr").length <= MOST_PRINTED_ROWS);
  for (const each of short) each.open = true;
  for (const image of document.images) image.loading = "eager";

  function undo() {
    for (const each of short) each.open = false;
    for (const each of [...byId("exhibits").children].slice(cards)) each.remove();
    showUpTo(cards);
  }
  addEventListener("afterprint", undo, { once: true });
});
