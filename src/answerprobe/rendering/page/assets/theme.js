// The theme follows the system until the reader switches it, and again once they switch back.

// A browser may refuse storage to a file or a frame. The page then only forgets more.
function stored(storage, key, value) {
  try {
    if (value !== undefined) window[storage].setItem(`answerprobe ${key}`, JSON.stringify(value));
    return JSON.parse(window[storage].getItem(`answerprobe ${key}`));
  } catch {
    return null;
  }
}

{
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (system.matches ? "dark" : "light");
  let chosen = stored("localStorage", "theme");

  function showTheme() {
    document.documentElement.dataset.theme = chosen ?? "system";
    button.setAttribute("aria-pressed", (chosen ?? systemTheme()) === "dark");
  }

  button.addEventListener("click", () => {
    const other = (chosen ?? systemTheme()) === "dark" ? "light" : "dark";
    chosen = other === systemTheme() ? null : other;
    stored("localStorage", "theme", chosen);
    showTheme();
  });
  system.addEventListener("change", showTheme);
  button.hidden = false;
  showTheme();
}
