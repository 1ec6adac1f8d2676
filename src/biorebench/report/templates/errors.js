"use strict";
// The data is report/errors.py's. Its text reaches the page through textContent alone.
const AT_A_TIME = 30, OUT_OF_REACH = -1;
const byId = (id) => document.getElementById(id);

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

const wrongSeeds = (pair, cell) => {
  const votes = Math.max(0, cell.votes[pair.number]);
  return pair.isGold ? cell.seeds - votes : votes;
};
const wrongShare = (pair, cell) => wrongSeeds(pair, cell) / cell.seeds;
const change = (pair, from, to) =>
  from && to && wrongShare(pair, from) > 0.5 && wrongShare(pair, to) < 0.5
    ? wrongShare(pair, from) - wrongShare(pair, to)
    : 0;
// Each gives a pair's weight, which is 0 for one that is not of the kind.
const KINDS = {
  "all errors": wrongShare,
  "false positives": (pair, cell) => (pair.isGold ? 0 : wrongShare(pair, cell)),
  "false negatives": (pair, cell) => (pair.isGold ? wrongShare(pair, cell) : 0),
  fixed: (pair, cell) => change(pair, cell.baseline, cell),
  broken: (pair, cell) => change(pair, cell, cell.baseline),
};

const spansOf = (pair, role) => pair.doc.spans.get(pair[role]) ?? [];

function wordsOf(pair, role) {
  const [span] = spansOf(pair, role);
  // Offsets count code points, and a JavaScript string does not.
  return span ? [...pair.doc.text].slice(...span).join("") : pair[role];
}

function passage(pair, level) {
  const letters = [...pair.doc.text], roles = ["head", "tail"];
  const marked = roles.flatMap((role) => spansOf(pair, role));
  const holding = pair.doc.sentences.filter(([from, to]) => marked.some(([start, end]) => start < to && end > from));
  const [first, last] = level === "mention" && holding.length ? [holding[0][0], holding.at(-1)[1]] : [0, letters.length];
  const cuts = [...new Set([first, last, ...marked.flat(), ...holding.flat()])].sort((a, b) => a - b);
  const text = element("p");
  cuts.slice(1).forEach((end, place) => {
    const start = cuts[place], within = (spans) => spans.some(([from, to]) => from <= start && end <= to);
    const its = roles.filter((role) => within(spansOf(pair, role))), words = letters.slice(start, end).join("");
    text.append(its.length ? element("mark", words, its.join(" ")) : element("span", words, within(holding) ? "" : "aside"));
  });
  return text;
}

function verdict(pair, cell) {
  const votes = cell.votes[pair.number];
  return `${cell.name}: ${votes === OUT_OF_REACH ? "out of the method's reach" : `predicted by ${votes} of ${cell.seeds} seeds`}`;
}

function card(pair, cell, level) {
  const heading = element("h2"), article = element("article");
  const error = pair.isGold ? "false negative" : "false positive";
  heading.append(
    `${byId("kind").value === "fixed" ? "Was a" : "A"} ${error}: `,
    element("mark", wordsOf(pair, "head"), "head"), ` ${pair.label} `, element("mark", wordsOf(pair, "tail"), "tail"),
  );
  const facts = [`Document ${pair.doc.id}, ${pair.head} and ${pair.tail}`, ...[cell, cell.baseline].filter(Boolean).map((each) => verdict(pair, each))];
  article.append(heading, element("p", `${facts.join(". ")}.`, "small"), passage(pair, level));
  return article;
}

async function load() {
  const packed = await fetch(`data:application/gzip;base64,${byId("data").textContent}`);
  const data = await new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).json();
  for (const doc of data.documents) doc.spans = new Map(doc.spans);
  for (const cell of data.cells) cell.baseline = data.cells[cell.baseline];
  data.pairs = data.relations.map(([doc, head, tail, label, isGold], number) => (
    { doc: data.documents[doc], head, tail, label, isGold, number }
  ));
  return data;
}

function start({ cells, pairs, level }) {
  const list = document.querySelector("main"), form = document.querySelector("form");
  byId("cell").append(...cells.map((cell, place) => new Option(cell.name, place)));
  byId("kind").append(...Object.keys(KINDS).map((kind) => new Option(kind, kind)));
  byId("relation").append(...[...new Set(pairs.map((pair) => pair.label))].sort().map((label) => new Option(label, label)));
  let cell, found;

  function showMore() {
    const shown = list.childElementCount;
    list.append(...found.slice(shown, shown + AT_A_TIME).map((pair) => card(pair, cell, level)));
    byId("count").textContent = `Showing ${list.childElementCount} of ${found.length}.`;
    byId("more").hidden = list.childElementCount === found.length;
  }

  function filter() {
    cell = cells[byId("cell").value];
    const label = byId("relation").value, sought = byId("search").value.trim().toLowerCase();
    const named = (pair) => [pair.doc.id, pair.head, pair.tail, wordsOf(pair, "head"), wordsOf(pair, "tail")];
    const chosen = pairs.filter((pair) => (!label || pair.label === label)
      && (!sought || named(pair).some((name) => name.toLowerCase().includes(sought))));
    for (const option of byId("kind").options) {
      const isChange = ["fixed", "broken"].includes(option.value);
      const against = isChange && cell.baseline ? ` against ${cell.baseline.name}` : "";
      option.disabled = isChange && !cell.baseline;
      option.text = `${option.value}${against} (${chosen.filter((pair) => KINDS[option.value](pair, cell)).length})`;
    }
    if (byId("kind").selectedOptions[0].disabled) byId("kind").selectedIndex = 0;
    const weight = (pair) => KINDS[byId("kind").value](pair, cell);
    found = chosen.filter(weight).sort((one, other) => weight(other) - weight(one));
    list.replaceChildren();
    showMore();
  }

  for (const choice of form.querySelectorAll("select")) choice.addEventListener("change", filter);
  byId("search").addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", showMore);
  filter();
}

load().then(start);
