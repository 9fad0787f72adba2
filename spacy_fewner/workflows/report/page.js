"use strict";

const AT_ONCE = 100;
const data = JSON.parse(document.getElementById("data").textContent);
const select = (selector) => document.querySelector(selector);
const toSpan = ([start, end, label, score, id]) => ({ start, end, label, score, id });
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// Strings become text nodes, so nothing in the data is ever read as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const counts = new Map();
for (const passage of data.passages) {
  // Offsets count code points, and JavaScript's strings do not.
  const characters = passage.spans.length ? Array.from(passage.text) : [];
  passage.spans = passage.spans.map(toSpan);
  for (const span of passage.spans) {
    span.name = characters.slice(span.start, span.end).join("").replace(/\s+/g, " ");
    span.key = folded(`${span.name} ${span.id}`);
    counts.set(span.label, (counts.get(span.label) ?? 0) + 1);
  }
}
for (const mistake of data.mistakes ?? []) {
  mistake.gold = mistake.gold.map(toSpan);
  mistake.predicted = mistake.predicted.map(toSpan);
  for (const { label } of mistake.gold) counts.set(label, counts.get(label) ?? 0);
}
const labels = [...counts.keys()].sort();
const state = { view: "texts", labels: new Set(labels), score: 0, query: "" };
const passes = (span) => state.labels.has(span.label) && (span.score ?? 1) >= state.score;

function coloured(element, label) {
  // Steps of the golden angle keep neighbouring labels apart, however many there are.
  element.style.setProperty("--hue", (30 + labels.indexOf(label) * 137.5) % 360);
  return element;
}

function highlighted(text, spans) {
  const characters = Array.from(text);
  const outerLast = (a, b) => b.start - a.start || a.end - b.end;
  const waiting = [...spans].sort(outerLast);

  // Fills an element with the text up to `end`, and returns how many levels it holds.
  function fill(element, position, end) {
    let levels = 0;
    while (waiting.length && waiting.at(-1).start < end) {
      const span = waiting.pop();
      if (span.end > end) {
        // A span that crosses another is drawn in two parts.
        waiting.push({ ...span, start: end });
        waiting.sort(outerLast);
      }
      const title = [span.label, span.score?.toFixed(2), span.id].filter(Boolean).join(" · ");
      const mark = coloured(make("mark", { title }), span.label);
      mark.dataset.label = span.label;
      element.append(characters.slice(position, span.start).join(""), mark);
      position = Math.min(span.end, end);
      const own = 1 + fill(mark, span.start, position);
      mark.style.setProperty("--levels", own);
      levels = Math.max(levels, own);
    }
    element.append(characters.slice(position, end).join(""));
    return levels;
  }

  const paragraph = make("p", { className: "text", dir: "auto" });
  paragraph.style.setProperty("--levels", fill(paragraph, 0, characters.length));
  return paragraph;
}

function article(title, ...children) {
  return make("article", {}, make("bdi", { className: "source" }, title), ...children);
}

// A large corpus would take minutes to lay out all at once.
function paged(items, draw) {
  const more = make("button", { className: "more" });
  const list = make("div", {}, items.length ? "" : "Nothing passes the filters.", more);
  let shown = 0;
  more.onclick = () => {
    more.before(...items.slice(shown, (shown += AT_ONCE)).map(draw));
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    more.hidden = shown >= items.length;
  };
  more.onclick();
  return list;
}

function folding(heading, draw) {
  const details = make("details", {}, make("summary", {}, ...heading));
  details.addEventListener("toggle", () => details.append(draw()), { once: true });
  return details;
}

function textsView(found) {
  const isFiltered = state.query || state.labels.size < labels.length;
  const shown = isFiltered ? found.filter(({ spans }) => spans.length) : found;
  return [paged(shown, ({ title, text, spans }) => article(title, highlighted(text, spans)))];
}

function inContext({ passage, span }) {
  const start = Math.max(span.start - data.context, 0);
  const text = Array.from(passage.text).slice(start, span.end + data.context).join("");
  const moved = { ...span, start: span.start - start, end: span.end - start };
  return article(passage.title, highlighted(text, [moved]));
}

function namesView(found) {
  const index = new Map();
  for (const passage of found) {
    for (const span of passage.spans) {
      const key = JSON.stringify([span.name, span.label]);
      if (!index.has(key)) index.set(key, { ...span, places: [] });
      index.get(key).places.push({ passage, span });
    }
  }
  const byName = new Intl.Collator().compare;
  const names = [...index.values()].sort(
    (a, b) => b.places.length - a.places.length || byName(a.name, b.name),
  );
  const draw = ({ name, label, places }) => {
    const ids = new Set(places.map(({ span }) => span.id).filter(Boolean));
    const heading = [
      make("bdi", {}, make("b", {}, name)),
      coloured(make("bdi", { className: "chip" }, label), label),
      make("span", { className: "muted" }, plural(places.length, "mention")),
      make("bdi", { className: "muted" }, [...ids].join(", ")),
    ];
    return folding(heading, () => paged(places, inContext));
  };
  return [paged(names, draw)];
}

function scoreTable(scores) {
  const row = ([title, { p, r, f, gold, predicted }]) => {
    const cells = [p.toFixed(1), r.toFixed(1), f.toFixed(1), gold, predicted];
    return make("tr", {}, make("th", {}, title), ...cells.map((x) => make("td", {}, x)));
  };
  const headings = ["", "Precision", "Recall", "F1", "Gold", "Found"];
  const totals = [["All spans", scores], ["Inner spans", scores.inner], ["Outer spans", scores.outer]];
  const own = Object.entries(scores.labels).filter(([label]) => state.labels.has(label));
  return make(
    "table",
    {},
    make("thead", {}, make("tr", {}, ...headings.map((x) => make("th", {}, x)))),
    make("tbody", {}, ...[...totals, ...own].map(row)),
  );
}

function scoresView() {
  const side = (name, text, spans) =>
    make("div", { className: "side" }, make("span", { className: "muted" }, name), highlighted(text, spans));
  const draw = ({ title, text, gold, predicted }) =>
    article(title, side("Gold", text, gold), side("Found", text, predicted));
  const shown = data.mistakes.filter(
    ({ text, gold, predicted }) =>
      [...gold, ...predicted].some(({ label }) => state.labels.has(label)) &&
      folded(text).includes(state.query),
  );
  const kinds = data.kinds.map((kind) => {
    const own = shown.filter((mistake) => mistake.kind === kind);
    const count = make("span", { className: "muted" }, plural(own.length, "error"));
    return folding([make("b", {}, kind), count], () => paged(own, draw));
  });
  const { unjudged } = data.scores;
  const caveat = unjudged ? `Not counted, in partly marked text: ${plural(unjudged, "span")}.` : "";
  return [
    make("h2", {}, "Exact matches, at the model's threshold"),
    scoreTable(data.scores),
    make("p", { className: "muted" }, caveat),
    make("h2", {}, "Errors"),
    ...kinds,
  ];
}

function render() {
  const found = data.passages.map((passage) => ({
    ...passage,
    spans: passage.spans.filter((span) => passes(span) && span.key.includes(state.query)),
  }));
  const total = found.reduce((sum, { spans }) => sum + spans.length, 0);
  select("#summary").textContent = `${plural(total, "mention")} in ${plural(found.length, "passage")}`;
  select("output").textContent = state.score.toFixed(2);
  select("#score").disabled = state.view === "scores";
  for (const button of document.querySelectorAll("nav button")) {
    button.setAttribute("aria-pressed", button.dataset.view === state.view);
  }
  const view = { texts: textsView, names: namesView, scores: scoresView }[state.view];
  select("main").replaceChildren(...view(found));
}

function update(change) {
  Object.assign(state, change);
  render();
}

document.title = select("h1").textContent = data.title;
select('[data-view="scores"]').hidden = !data.scores;
select("#by-score").hidden = !data.passages.some(({ spans }) => spans.some((x) => x.score !== null));
for (const label of labels) {
  const box = make("input", { type: "checkbox", checked: true, value: label });
  box.onchange = () => {
    state.labels[box.checked ? "add" : "delete"](label);
    render();
  };
  const count = ` ${counts.get(label).toLocaleString("en")}`;
  const chip = make("label", { className: "chip" }, box, " ", make("bdi", {}, label), count);
  select("#labels").append(coloured(chip, label));
}
select("#toggle").onclick = () => {
  const checked = state.labels.size < labels.length;
  for (const box of document.querySelectorAll("#labels input")) box.checked = checked;
  update({ labels: new Set(checked ? labels : []) });
};
for (const button of document.querySelectorAll("nav button")) {
  button.onclick = () => update({ view: button.dataset.view });
}
select("#score").oninput = ({ target }) => update({ score: Number(target.value) });
select("#search").oninput = ({ target }) => update({ query: folded(target.value.trim()) });
render();
