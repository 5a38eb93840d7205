const byId = (id) => document.getElementById(id);
const form = byId("buy");
const variants = JSON.parse(byId("variants").textContent);
const chosen = () => variants[`${form.colour.value} ${form.size.value}`];
let adding = false;

function warn(message) {
  byId("refused")?.remove();
  const alert = { id: "refused", role: "alert", textContent: message };
  if (message) byId("added").after(Object.assign(document.createElement("p"), alert));
}

function show() {
  const variant = chosen();
  for (const field of ["sku", "price", "stock"]) byId(field).textContent = variant[field];
  byId("former-price").textContent = variant.former;
  byId("was").hidden = !variant.former;
  byId("add").disabled = !variant.available;
  warn(variant.available ? "" : `${variant.name} is sold out.`);
  document.querySelector(".jacket").setAttribute("class", `jacket ${form.colour.value}`);
}

async function add() {
  const body = new URLSearchParams({
    sku: chosen().sku,
    quantity: form.quantity.value,
    ended: form.ended.value,
    key: crypto.randomUUID(),
  });
  const reply = await fetch(form.action, { method: "POST", body });
  const { message } = await reply.json();
  if (!reply.ok) throw new Error(message);
  return message;
}

form.addEventListener("change", show);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (adding) return;
  // Without the guard, nothing shows that the first press was taken, and a second one counts.
  adding = "guarded" in form.dataset;
  byId("add").ariaBusy = adding;
  byId("added").textContent = "";
  warn("");
  try {
    byId("added").textContent = await add();
  } catch ({ message }) {
    warn(message);
  }
  byId("add").ariaBusy = adding = false;
});

// Counted from a painted frame, so that even a slow machine shows the page without it first.
const showBanner = () => setTimeout(() => (byId("banner").hidden = false), 400);
if (byId("banner")) addEventListener("load", () => requestAnimationFrame(showBanner));
