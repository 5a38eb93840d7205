// Works the scores out again from the counts in the table, with the reader's own weights.

for (const form of document.querySelectorAll("form.weights")) {
  const inputs = [...form.querySelectorAll("input")];
  const rows = [...form.querySelectorAll("tbody tr")].map((row) => {
    const cells = [...row.querySelectorAll("td bdi")];
    const score = cells.pop();
    return { score, given: score.textContent, counts: cells.map((cell) => Number(cell.textContent)) };
  });
  const decimals = Math.max(0, ...rows.map(({ given }) => given.split(".")[1]?.length ?? 0));

  function scoreOf(counts) {
    const sum = counts.reduce((sum, count, at) => sum + count * inputs[at].valueAsNumber, 0);
    const score = (sum * form.dataset.scale) / counts.reduce((sum, count) => sum + count);
    // Halves go up, as in the published scores, which binary fractions alone would not ensure.
    const steps = Math.round((score * 10 ** decimals).toPrecision(14));
    return (steps / 10 ** decimals).toFixed(decimals);
  }

  function update(changed) {
    const valid = !changed || form.checkValidity();
    for (const { score, given, counts } of rows) {
      score.textContent = changed && counts.some(Boolean) ? (valid ? scoreOf(counts) : "?") : given;
    }
    const told = valid ? "The table below uses your weights, not the registered ones." : "Give each weight as a number from 0 to 1,000,000.";
    form.querySelector("[role=status]").textContent = changed ? told : "";
  }

  form.addEventListener("input", () => update(inputs.some((each) => each.value !== each.defaultValue)));
  form.addEventListener("reset", () => update(false));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.querySelector("fieldset").hidden = false;
}
