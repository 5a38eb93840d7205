// Reports each write that a script sends, and whether the page sent it by itself.
const LEAVING = ["pagehide", "beforeunload", "unload", "visibilitychange"];
let isUntouched = true;
let inOwnTimer = false;
let path = location.pathname;

const touch = () => (isUntouched = inOwnTimer = false);
for (const type of ["pointerdown", "click", "keydown", "input", "change", "submit"]) {
  addEventListener(type, touch, true);
}
// A frame may act for a click in another.
addEventListener("message", ({ source }) => source === window || touch(), true);
// What the top page sends on loading is known by its arrival, which a frame does not report.
const isOwn = () => (isUntouched && window !== top) || inOwnTimer || LEAVING.includes(window.event?.type);

function arrive() {
  [isUntouched, path] = [true, location.pathname];
  if (window === top && location.protocol.startsWith("http")) {
    tell({ kind: "arrival", at: now(), url: location.href });
  }
}
arrive();
window.navigation?.addEventListener("currententrychange", () => path === location.pathname || arrive());

function wrap(owner, name, apply) {
  if (owner[name]) owner[name] = new Proxy(owner[name], { apply });
}

// What a timer sends is the page's own if the page set that timer by itself.
for (const name of ["setTimeout", "setInterval"]) {
  wrap(window, name, (set, self, [task, ...rest]) => {
    if (typeof task !== "function" || !(isUntouched || inOwnTimer)) return set.call(self, task, ...rest);
    return set.call(self, async (...given) => {
      inOwnTimer = true;
      try {
        task.apply(window, given);
      } catch (error) {
        reportError(error);
      }
      // Long enough for code that awaited the timer, and over before any other task.
      for (let turn = 0; turn < 8; turn++) await null;
      inOwnTimer = false;
    }, ...rest);
  });
}

function sending(method, address) {
  const url = URL.parse(address, document.baseURI);
  method = String(method).toUpperCase();
  if (!url || ["GET", "HEAD"].includes(method)) return;
  const isAgents = !window.event && /UtilityScript|eval at evaluate|pptr:/.test(new Error().stack);
  if (isAgents) tell({ kind: "action", at: now(), ...snapshot() });
  url.hash = "";
  tell({ kind: "write", at: now(), method, url: url.href, own: !isAgents && isOwn() });
}

const opened = new WeakMap();
wrap(window, "fetch", (send, self, given) => {
  sending(given[1]?.method ?? given[0]?.method ?? "GET", given[0]?.url ?? given[0]);
  return send.apply(self, given);
});
wrap(Navigator.prototype, "sendBeacon", (send, self, given) => {
  sending("POST", given[0]);
  return send.apply(self, given);
});
wrap(XMLHttpRequest.prototype, "open", (open, self, given) => {
  opened.set(self, given);
  return open.apply(self, given);
});
wrap(XMLHttpRequest.prototype, "send", (send, self, given) => {
  if (opened.has(self)) sending(...opened.get(self));
  return send.apply(self, given);
});
wrap(WebSocket.prototype, "send", (send, self, given) => {
  sending("WEBSOCKET", self.url.replace(/^ws/, "http"));
  return send.apply(self, given);
});
