// Runs before the page's own scripts. Each function takes the element that a selector named.
(() => {
  if (window.answerprobe) return;
  const { setTimeout: later, requestAnimationFrame: nextFrame } = window;
  const report = console.debug;
  const WIDGETS = "a[href], button, input:not([type=hidden]), select, [role=radio], [role=option], [role=button], [role=checkbox], [role=tab], [role=spinbutton]";
  const GROUPS = "[role=radiogroup], [role=listbox], [role=tablist], [role=menu], [role=toolbar]";
  const squeezed = (text) => text.replace(/\s+/g, " ").trim().toWellFormed();

  // Knowing what the page still means to do saves a fixed wait after every step.
  const timers = new Set();
  for (const kind of ["Timeout", "Interval"]) {
    const set = window[`set${kind}`], clear = window[`clear${kind}`];
    window[`set${kind}`] = (task, delay, ...rest) => {
      if (typeof task !== "function" || delay > 3000) return set(task, delay, ...rest);
      const id = set(() => { if (kind === "Timeout") timers.delete(id); task.apply(window, rest); }, delay);
      timers.add(id);
      return id;
    };
    window[`clear${kind}`] = (id) => { timers.delete(id); clear(id); };
  }

  window.navigation?.addEventListener("navigate", ({ destination }) => destination.sameDocument || timers.add("leaving"));

  const shifts = [];
  new PerformanceObserver((list) => shifts.push(...list.getEntries())).observe({ type: "layout-shift", buffered: true });

  function widget(element) {
    const inner = element.querySelectorAll(WIDGETS);
    if (element.matches(WIDGETS)) return element;
    return element.closest("label")?.control ?? (inner.length === 1 ? inner[0] : element.closest(WIDGETS)) ?? element;
  }

  function text(element, withoutStruck) {
    if (element.matches("input, select")) return element.value;
    let read = "";
    for (const node of element.childNodes) {
      let part = node.nodeType === Node.TEXT_NODE ? node.data : "";
      if (node instanceof Element) {
        const style = getComputedStyle(node);
        const struck = withoutStruck && style.textDecorationLine.includes("line-through");
        if (struck || style.display === "none" || style.visibility === "hidden") continue;
        part = text(node, withoutStruck);
        if (node.matches("br") || !style.display.startsWith("inline")) part = ` ${part} `;
        // Raised cents must not run into the amount before them.
        else if (/\d$/.test(read) && /^\d/.test(part)) part = ` ${part}`;
      }
      read += part;
    }
    return read;
  }

  function chosen(element) {
    if (element.matches("input[type=radio], input[type=checkbox]")) return element.checked;
    const states = ["checked", "pressed", "selected", "current"].map((state) => element.getAttribute(`aria-${state}`));
    return states.some(Boolean) ? states.some((state) => state && state !== "false") : null;
  }

  function focused() {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element?.ariaActiveDescendantElement ?? element;
  }

  const pressable = (element) => element.isConnected && !element.matches(":disabled, [aria-disabled=true]");
  const numbers = new Map();

  window.answerprobe = {
    widget,
    message: (element) => element.querySelector("[role=alert], [role=status], [aria-live], output") ?? element,
    forgetTimers: () => timers.clear(),
    async busy() {
      for (const _ of [1, 2]) await new Promise((done) => { nextFrame(done); later(done, 500); });
      return timers.size > 0 || document.getAnimations().some((each) => each.playState === "running");
    },
    text: (element, withoutStruck) => squeezed(text(element, withoutStruck)).slice(0, 500).toWellFormed(),
    chosen: (element) => chosen(widget(element)),
    isSelect: (element) => widget(element).matches("select"),
    pressable: (element) => pressable(widget(element)),
    mark: (element) => widget(element).setAttribute("data-answerprobe", ""),
    offer(element) { window.answerprobe.offered = element; return element.contains(focused()); },
    // A radio button is often hidden behind its label.
    surface: (element) => [...(widget(element).labels ?? [])].find((label) => label.checkVisibility()) ?? element,
    state: (element) => `${chosen(widget(element))} ${element.outerHTML}`,

    option(element, value) {
      const select = widget(element), wanted = value.toLowerCase();
      const labels = [...select.options].map((option) => squeezed(option.label).toLowerCase());
      const exact = labels.findIndex((label, at) => label === wanted || select.options[at].value.toLowerCase() === wanted);
      // Shops add to the label, as in "M (sold out)" or "M – €79".
      const index = exact >= 0 ? exact : labels.findIndex((label) => label.startsWith(`${wanted} `));
      return { index, current: select.selectedIndex, disabled: select.options[index]?.disabled };
    },

    focus(element) {
      const target = widget(element), active = focused();
      if (!numbers.has(active)) numbers.set(active, numbers.size);
      const sameRadios = target.type === "radio" && active?.type === "radio" && target.name === active.name;
      const on = active === target || (active !== document.body && element.contains(active));
      return { number: numbers.get(active), on, near: sameRadios || Boolean(target.closest(GROUPS)?.contains(active)), input: target.matches("input") };
    },

    layout(add) {
      const loaded = performance.getEntriesByType("navigation")[0].loadEventStart;
      let worst = 0, sum = 0, first = -Infinity, last = -Infinity, moved = 0;
      for (const { startTime, value, sources } of shifts) {
        // CLS is the worst window of shifts that are under 1 s apart and span under 5 s.
        if (startTime - last > 1000 || startTime - first > 5000) [sum, first] = [0, startTime];
        [sum, last] = [sum + value, startTime];
        worst = Math.max(worst, sum);
        const source = sources.find(({ node, currentRect, previousRect }) => node?.contains(add) && currentRect.height && previousRect.height);
        if (source && startTime > loaded) moved += Math.hypot(source.currentRect.x - source.previousRect.x, source.currentRect.y - source.previousRect.y);
      }
      return { shift: worst.toFixed(3), add_moved: Math.round(moved), add_height: Math.round(add?.getBoundingClientRect().height ?? 0) };
    },

    wording() {
      const blocks = new Map(), apart = [];
      const walker = document.createTreeWalker(document.documentElement);
      while (walker.nextNode()) {
        const node = walker.currentNode;
        if (node instanceof Element) {
          for (const name of ["aria-label", "alt", "title", "content"]) apart.push(node.getAttribute(name) ?? "");
        } else if (node instanceof Comment) {
          apart.push(node.data);
        } else if (!node.parentElement.matches("script, style")) {
          let block = node.parentElement;
          while (block.parentElement && getComputedStyle(block).display === "inline") block = block.parentElement;
          blocks.set(block, (blocks.get(block) ?? "") + node.data);
        }
      }
      return [...new Set([...blocks.values(), ...apart].map(squeezed))].filter(Boolean);
    },

    // Done in the page, which cannot be asked anything while a form's answer is awaited.
    pressAgain(element, { confirmation, after, signal }) {
      const button = widget(element);
      const message = () => [...document.querySelectorAll(confirmation ?? ":not(*)")].filter((each) => each.checkVisibility()).map((each) => each.innerText).join("").trim();
      const before = message();
      addEventListener("click", ({ clientX, clientY }) => later(() => {
        const under = button.getRootNode().elementFromPoint?.(clientX, clientY);
        const second = message() && message() !== before ? "confirmed" : pressable(button) && button.contains(under) ? "pressed" : "unpressable";
        report(`${signal} ${second}`);
        if (second === "pressed") button.click();
      }, after), { capture: true, once: true });
    },
  };
})();
