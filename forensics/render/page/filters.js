// The log's filters. Their controls hold their state.

class Filters {
  static NONE = { search: "", kind: "", weight: "0", inView: false };
  static SEARCHED = ["brief", "actor", "level", "source", "scaleSet", "signal", "repeats"];

  constructor() {
    this.options = { kind: [...byId("kind").options], weight: [...byId("weight").options] };
    this.stamps = [];
  }

  get values() {
    const [search, kind, weight] = ["search", "kind", "weight"].map((id) => byId(id).value);
    return { search, kind, weight, inView: byId("in-view").checked };
  }

  /** A value that is not on offer is no filter. */
  set values({ search, kind, weight, inView }) {
    for (const [id, value] of Object.entries({ search, kind, weight })) {
      byId(id).value = value;
      if (byId(id).selectedIndex < 0) byId(id).selectedIndex = 0;
    }
    byId("in-view").checked = inView && !byId("in-view").parentElement.hidden;
  }

  /** Offers only the choices that some of `places` fit. */
  offer(places) {
    const { values } = this;
    const kinds = new Set(places.map((place) => laneOf(place).kind));
    const heaviest = places.reduce((most, place) => Math.max(most, weights[place]), 0);
    const holds = { kind: (kind) => kinds.size > 1 && kinds.has(kind), weight: (weight) => weight <= heaviest };
    for (const [id, [everything, ...others]] of Object.entries(this.options)) {
      byId(id).replaceChildren(everything, ...others.filter((option) => holds[id](option.value)));
      byId(id).hidden = byId(id).length < 2;
    }
    byId("in-view").parentElement.hidden = !places.some((place) => data.time[place] !== null);
    this.values = values;
  }

  /** For each filter but the time in view, whether a line passes it. */
  tests() {
    const { search, kind, weight } = this.values;
    const words = search.split(/\s+/).filter(Boolean).map((word) => this.finder(word));
    return {
      weight: (place) => weights[place] >= weight,
      kind: (place) => !kind || laneOf(place).kind === kind,
      search: (place) => words.every((isIn) => isIn(place)),
    };
  }

  /** A word is text, never a pattern. A bare number is not sought in times, where "403" would find milliseconds. */
  finder(word) {
    const pattern = new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
    const columns = Filters.SEARCHED.map((name) => [data[name].rows, data[name].values.map((value) => pattern.test(value))]);
    const [isTime, isCitation] = [/^\d*[:.-][\d:.-]*$|^UTC$/i.test(word), word.includes(":")];
    const when = (place) => (this.stamps[place] ??= data.time[place] === null ? "" : `${stamp(data.time[place])} UTC`);
    return (place) =>
      columns.some(([rows, found]) => found[rows[place]]) ||
      pattern.test(data.text[place]) ||
      (isTime && pattern.test(when(place))) ||
      (isCitation && pattern.test(citation(place)));
  }

  passing(places) {
    const tests = Object.values(this.tests());
    return places.filter((place) => tests.every((passes) => passes(place)));
  }

  /** Clears those that hide the line, and no others. */
  admit(place) {
    const hiding = Object.entries(this.tests()).filter(([, passes]) => !passes(place));
    const { values } = this;
    for (const [name] of hiding) values[name] = Filters.NONE[name];
    this.values = { ...values, inView: values.inView && data.time[place] !== null };
  }
}
