// Joins the filters, the timeline and the log, and works the page's buttons.

const FILTERS = { search: "", kind: "", "scale-set": "", weight: "0" };
let matching = everyPlace;

const log = new Log((place) => timeline.select(place));
const timeline = new Timeline({ onOpen: openLine, onStep: showLine, onView: () => byId("in-view").checked && showLog() });

/** Every word must be in the line, its pod's name or its source. Words are text, never patterns. */
function filter() {
  const literal = (word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  const words = byId("search").value.split(/\s+/).filter(Boolean).map(literal);
  const [kind, scaleSet, weight] = [byId("kind").value, byId("scale-set").value, Number(byId("weight").value)];
  const has = (place, word) =>
    word.test(data.text[place]) || word.test(valueAt("actor", place)) || word.test(valueAt("source", place));
  matching = everyPlace.filter(
    (place) =>
      weights[place] >= weight &&
      (!kind || data.lanes[data.lane[place]].kind === kind) &&
      (!scaleSet || valueAt("scaleSet", place) === scaleSet) &&
      words.every((word) => has(place, word)),
  );
  timeline.show(matching, scaleSet);
  showLog();
}

function showLog() {
  const inView = () => matching.slice(firstAt(matching, timeline.from), firstAt(matching, timeline.to));
  log.show(byId("in-view").checked ? inView() : matching);
}

/** Clears the filters if they hide the line. */
function showLine(place) {
  if (log.indexOf(place) < 0) {
    for (const [id, value] of Object.entries(FILTERS)) byId(id).value = value;
    byId("in-view").checked = false;
    filter();
  }
  log.select(place);
  log.centre();
}

function openLine(place) {
  showLine(place);
  byId("tip").hidden = true;
  byId("detail").scrollIntoView({ block: "nearest" });
  log.element.focus({ preventScroll: true });
}

function repaint() {
  timeline.drawing.colours.clear();
  timeline.update();
}

addEventListener("themechange", repaint);

const BUTTONS = {
  "#earlier": () => timeline.pan(-0.4),
  "#later": () => timeline.pan(0.4),
  "#zoom-in": () => timeline.zoom(0.5),
  "#zoom-out": () => timeline.zoom(2),
  "#zoom-reset": () => timeline.view(...timeline.home),
};
for (const [selector, act] of Object.entries(BUTTONS)) {
  for (const button of document.querySelectorAll(selector)) button.addEventListener("click", () => act(button));
}
for (const quote of document.querySelectorAll(".quote")) {
  const open = () => openLine(Number(quote.dataset.place));
  quote.addEventListener("click", () => getSelection().containsNode(quote, true) && String(getSelection()) || open());
  quote.addEventListener("keydown", (event) => event.key === "Enter" && open());
}
for (const id of [...Object.keys(FILTERS), "in-view"]) byId(id).addEventListener("input", filter);
byId("search").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && log.places.length) openLine(log.places[0]);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
});

const scaleSets = data.scaleSet.values.filter(Boolean).sort();
byId("scale-set").append(...scaleSets.map((name) => new Option(name, name)));
byId("scale-set").hidden = scaleSets.length < 2;
byId("explorer").hidden = !everyPlace.length && !timeline.hasTimes;
filter();
const firstEvidence = data.cited.find((place) => timeOf(place) >= timeline.from);
if (firstEvidence !== undefined) showLine(firstEvidence);
timeline.element.scrollTop = 0;
