// The page's state in its address, after the "#", so that a link, a reload, Back and Forward all keep it.

class Address {
  static PAUSE = 1000; // milliseconds after which a gesture is a new one
  static BURST = 40; // writes within ten seconds. Browsers refuse many more.
  static OURS = "written by the page"; // an entry without this was typed, or is a link that was followed

  constructor({ onChange, onArrival }) {
    Object.assign(this, { gesture: null, lastAt: 0, burstAt: 0, writes: 0, timer: null });
    addEventListener("popstate", ({ state }) => {
      clearTimeout(this.timer);
      this.gesture = null;
      onChange();
      if (state !== Address.OURS) onArrival();
    });
  }

  /** What cannot be read is left out. `line` is undefined where the address names one that the page lacks. */
  read() {
    const given = new URLSearchParams(location.hash.slice(1));
    const [from, to] = [given.get("from"), given.get("to")].map(Date.parse);
    return {
      scaleSet: given.get("scale-set") ?? "",
      search: given.get("search") ?? "",
      kind: given.get("component") ?? "",
      weight: String(Math.max(0, WEIGHTS.indexOf(given.get("show")))),
      inView: given.has("in-view"),
      zoom: from < to ? [from, to] : null,
      line: given.has("line") ? this.namesakes(given.get("line"), given.get("at"))[Number(given.get("nth"))] : null,
    };
  }

  /** A line is named by its source and time, since its place changes when a served page gains lines. */
  namesakes(cited, time) {
    const at = time === null ? null : Date.parse(time);
    return everyPlace.filter((place) => data.time[place] === at && citation(place) === cited);
  }

  fragment({ scaleSet, search, kind, weight, inView, zoom, line }) {
    const iso = (time) => (Number.isFinite(time) ? new Date(time).toISOString() : null);
    const [cited, at] = line === null ? [] : [citation(line), iso(data.time[line])];
    const pairs = Object.entries({
      "scale-set": scaleSet,
      search,
      component: kind,
      show: weight !== "0" && WEIGHTS[weight],
      "in-view": inView && 1,
      from: iso(zoom?.[0]),
      to: iso(zoom?.[1]),
      line: cited,
      at,
      nth: cited && this.namesakes(cited, at).indexOf(line),
    });
    return String(new URLSearchParams(pairs.filter(([, value]) => value))).replace(/%2F|%3A/g, decodeURIComponent);
  }

  /** The steps of one `gesture`, such as the letters of a word, make one entry in the history. */
  write(state, gesture = null) {
    const address = Object.assign(new URL(location.href), { hash: this.fragment(state) }).href;
    const now = performance.now();
    const goesOn = gesture !== null && gesture === this.gesture && now - this.lastAt < Address.PAUSE;
    clearTimeout(this.timer);
    if (address === location.href) return;
    Object.assign(this, { gesture, lastAt: now });
    if (now - this.burstAt > 10_000) Object.assign(this, { burstAt: now, writes: 0 });
    if (!goesOn) history.pushState(Address.OURS, "", address);
    else if (this.writes++ < Address.BURST) history.replaceState(Address.OURS, "", address);
    else this.timer = setTimeout(() => history.replaceState(Address.OURS, "", address), 250);
  }
}
