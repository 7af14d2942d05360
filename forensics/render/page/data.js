// The page's data. A line is known by its place: its number in every column, in order of time.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const valueAt = (column, place) => data[column].values[data[column].rows[place]];
const laneOf = (place) => data.lanes[data.lane[place]];
const citation = (place) => valueAt("source", place) + (data.line[place] === null ? "" : `:${data.line[place]}`);
const everyPlace = data.text.map((_, place) => place);
for (const lane of data.lanes) Object.assign(lane, { places: [], isPod: ["runner", "job-pod"].includes(lane.kind) });

const onPhone = matchMedia("(max-width: 640px)"); // as in page.css

// How much a line matters. The names are also those of its colour and its row's class.
const WEIGHTS = ["other", "fact", "error", "cited"];
const weights = Uint8Array.from(everyPlace, (place) => {
  if (["ERROR", "FATAL"].includes(valueAt("level", place))) return WEIGHTS.indexOf("error");
  return WEIGHTS.indexOf(valueAt("signal", place) ? "fact" : "other");
});
for (const place of data.cited) weights[place] = WEIGHTS.indexOf("cited");

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const stamp = (time) => new Date(time).toISOString().replace("T", " ").slice(0, 23);
const clock = (time) => (time === null ? "" : stamp(time).slice(11));
const timeOf = (place) => data.time[place] ?? Infinity;

/** The index of the first item that has `reached` some point, in a list that is sorted so. */
function firstThat(items, reached) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (reached(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

const firstAt = (places, time) => firstThat(places, (place) => timeOf(place) >= time);

function nearest(places, time) {
  const after = firstAt(places, time);
  const distance = (place) => Math.abs(timeOf(place) - time);
  return places.slice(Math.max(0, after - 1), after + 1).sort((one, other) => distance(one) - distance(other))[0];
}

/** The line that best tells of a stretch of a job's wait: one of its runner, or else of its scale set. */
function lineOfWait(lane, bar, places) {
  const tellsOfIt = (place) => {
    if (valueAt("scaleSet", place) !== lane.scaleSet) return false;
    if (laneOf(place).kind === "job") return data.text[place].includes(lane.job);
    return lane.scaleSet && !(laneOf(place).isPod && lane.runner && !valueAt("actor", place).startsWith(lane.runner));
  };
  const own = places.filter(tellsOfIt);
  const during = own.slice(firstAt(own, bar.from), firstAt(own, bar.to + 1));
  return during.find((place) => weights[place] > 0) ?? during[0] ?? nearest(own, bar.from);
}
