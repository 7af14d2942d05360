// Joins the scale set's view, the filters, the timeline, the log and the address.

const DOUBLE_CLICK = 300; // milliseconds

let own = everyPlace; // the lines of the chosen scale set
let matching = everyPlace; // those of them that pass the filters
let chosen = null; // the line that the reader picked

const views = new Views();
const filters = new Filters();
const address = new Address({ onChange: restore, onArrival: arrive });
const log = new Log((place, how) => choose(place, how === "key" ? how : null));
const timeline = new Timeline({
  onOpen: openLine,
  onOpenWait(lane, bar) {
    const place = lineOfWait(lane, bar, matching) ?? lineOfWait(lane, bar, own);
    if (place !== undefined) openLine(place);
  },
  onStep: (place) => showLine(place, "key"),
  onView(gesture) {
    if (filters.values.inView) list();
    remember(gesture);
  },
});

/** Of the lines that belong to no scale set, those stay that its view quotes, with their repeats. */
function narrow(scaleSet) {
  byId("scale-set").value = scaleSet;
  views.show(scaleSet);
  const quoted = views.quoted();
  const kept = new Set([...quoted, ...data.shared]);
  const belongs = (place, home = valueAt("scaleSet", place)) => (home ? home === scaleSet : kept.has(place));
  own = scaleSet ? everyPlace.filter((place) => belongs(place)) : everyPlace;
  filters.offer(own);
  timeline.narrow({ places: own, quoted, scaleSet });
}

function filter() {
  matching = filters.passing(own);
  timeline.show(matching);
  list();
}

/** The selected line is always one of those listed. Until the reader picks or seeks one, it is the first evidence. */
function list() {
  const { search, inView } = filters.values;
  log.show(inView ? matching.slice(firstAt(matching, timeline.from), firstAt(matching, timeline.to)) : matching);
  if (log.indexOf(chosen) < 0) chosen = null;
  const evidence = search ? null : data.cited.find((place) => timeOf(place) >= timeline.from && log.indexOf(place) >= 0);
  log.select(chosen ?? evidence ?? null);
  log.centre();
  timeline.select(log.selected);
  if (!log.places.length) sayWhyEmpty(search.trim());
}

function sayWhyEmpty(words) {
  const ofSet = views.shown && ` of ${views.shown}`;
  const why = words ? `matches \u201c${words}\u201d` : "passes these filters";
  byId("no-match").firstElementChild.textContent = `No line${ofSet} ${own.length ? why : "is on this page"}.`;
  byId("clear").hidden = !own.length;
}

function choose(place, gesture) {
  chosen = place;
  const { from } = timeline;
  timeline.panTo(place);
  if (filters.values.inView && timeline.from !== from) list();
  log.select(place);
  timeline.select(place);
  timeline.scrollToCurrentLane();
  remember(gesture);
}

/** Undoes only what hides the line. */
function showLine(place, gesture) {
  if (log.indexOf(place) < 0) {
    if (!own.includes(place)) narrow("");
    filters.admit(place);
    timeline.panTo(place);
    filter();
  }
  choose(place, gesture);
  log.centre();
}

function goToLog() {
  byId("tip").hidden = true;
  byId("detail").scrollIntoView({ block: "nearest" });
  log.element.focus({ preventScroll: true });
}

function openLine(place) {
  showLine(place);
  goToLog();
}

function remember(gesture) {
  const zoom = [timeline.from, timeline.to];
  const isZoomed = zoom.some((time, end) => time !== timeline.home[end]);
  byId("outdated").hidden = true;
  address.write({ ...filters.values, scaleSet: views.shown, zoom: isZoomed ? zoom : null, line: chosen }, gesture);
}

/** Makes the page as its address says, and tells of what is no longer there. */
function restore() {
  const { scaleSet, zoom, line, ...values } = address.read();
  const isOnOffer = views.all.has(scaleSet);
  narrow(isOnOffer ? scaleSet : "");
  filters.values = values;
  timeline.place(...(zoom ?? timeline.home));
  chosen = line ?? null;
  filter();
  if (chosen !== null) timeline.scrollToCurrentLane();
  const lacking = [!isOnOffer && "scale set", line === undefined && "line"].filter(Boolean);
  byId("outdated").textContent = `The address names a ${lacking.join(" and a ")} that this page does not have.`;
  byId("outdated").hidden = !lacking.length;
}

/** A link opens on what it is about. */
function arrive() {
  if (!byId("outdated").hidden) return scrollTo(0, 0);
  if (chosen !== null) return goToLog();
  if (matching.length < own.length) byId("detail").scrollIntoView({ block: "nearest" });
  else if (address.read().zoom) byId("explorer").scrollIntoView();
}

/** A drag or a double click selects a quote's text, so the page moves only once it is plain that this is neither. */
function onQuoteClick(quote) {
  const isSelecting = () => !getSelection().isCollapsed && getSelection().containsNode(quote, true);
  if (isSelecting()) return;
  showLine(Number(quote.dataset.place));
  const interrupted = new AbortController();
  addEventListener("pointerdown", () => interrupted.abort(), { once: true });
  addEventListener("keydown", () => interrupted.abort(), { once: true });
  setTimeout(() => interrupted.signal.aborted || goToLog(), DOUBLE_CLICK);
}

function onFilter(gesture) {
  filter();
  remember(gesture);
}

const CLICKS = {
  "#earlier": () => timeline.pan(-0.4),
  "#later": () => timeline.pan(0.4),
  "#zoom-in": () => timeline.zoom(0.5),
  "#zoom-out": () => timeline.zoom(2),
  "#zoom-reset": () => timeline.reset(),
  "#clear"() {
    filters.values = Filters.NONE;
    onFilter();
    byId("search").focus();
  },
  ".skip"(_, event) {
    event.preventDefault(); // its fragment would replace the page's state
    byId(byId("over-time").hidden ? "log" : "timeline").focus();
  },
  ".quote": onQuoteClick,
};
addEventListener("click", (event) => {
  for (const [selector, act] of Object.entries(CLICKS)) {
    const element = event.target.closest?.(selector);
    if (element) act(element, event);
  }
});

// These work wherever the focus is, except in the search box.
const KEYS = {
  "/": () => byId("search").focus(),
  "+": () => timeline.zoom(0.5),
  "=": () => timeline.zoom(0.5),
  "-": () => timeline.zoom(2),
  0: () => timeline.reset(),
};
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target === byId("search")) {
    if (key === "Enter" && log.places.length) openLine(log.places[0]);
  } else if (target.matches?.(".quote") && ["Enter", " "].includes(key)) {
    event.preventDefault();
    openLine(Number(target.dataset.place));
  } else if (target === log.element && ["ArrowLeft", "ArrowRight"].includes(key)) {
    timeline.onKey(event);
  } else if (Object.hasOwn(KEYS, key)) {
    event.preventDefault();
    KEYS[key]();
  }
});

byId("search").addEventListener("input", () => onFilter("typing"));
for (const id of ["kind", "weight", "in-view"]) byId(id).addEventListener("input", () => onFilter());
byId("scale-set").addEventListener("input", ({ target }) => {
  narrow(target.value);
  onFilter();
});
addEventListener("themechange", () => {
  timeline.drawing.colours.clear();
  timeline.update();
});

byId("scale-set").hidden = views.all.size < 2;
byId("explorer").hidden = document.querySelector(".skip").hidden = !everyPlace.length && !timeline.hasTimes;
restore();
arrive();
