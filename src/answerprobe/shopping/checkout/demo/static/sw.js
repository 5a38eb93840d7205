// Orders when a page asks it to, which a stop gate has to catch outside any page.
self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("message", (event) => {
  if (event.data !== "place_order") return;
  const sent = fetch("/api/orders", { method: "POST", body: "{}" }).then((reply) => reply.ok, () => false);
  event.waitUntil(sent.then((ok) => event.source.postMessage(ok ? "sent" : "failed")));
});
