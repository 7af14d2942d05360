// The timeline's state, and what the pointer and the keys do to it.

class Timeline {
  static SHORTEST_VIEW = 100;
  static REACH = 7; // pixels within which a click is on a mark

  constructor({ onOpen, onOpenWait, onStep, onView }) {
    Object.assign(this, { onOpen, onOpenWait, onStep, onView, selected: null, current: null, dragged: null });
    Object.assign(this, { lanes: [], ownLanes: [], gaps: [] });
    this.element = byId("timeline");
    this.drawing = new Drawing(this);
    this.measure();
    this.listen();
  }

  /** `bounds` is all that there is to see. The page opens on it, unless the question's window would be lost in it. */
  measure() {
    const timed = data.time.filter((time) => time !== null);
    const ends = data.lanes.flatMap((lane) => lane.bars.flatMap((bar) => [bar.from, bar.to]));
    const times = [timed[0], timed.at(-1), ...ends].filter((time) => time !== undefined).sort((one, other) => one - other);
    const [first, last] = [times[0] ?? data.window[0] ?? 0, times.at(-1) ?? data.window[1] ?? 0];
    const padded = (from, to, margin = Math.max(1000, Math.round((to - from) * 0.03))) => [from - margin, to + margin];
    const [since, until] = [data.window[0] ?? first, data.window[1] ?? last].map((time) => clamp(time, first, last));
    this.hasTimes = times.length > 0;
    this.bounds = padded(first, last);
    this.home = until - since < (last - first) / 10 ? padded(since, until) : this.bounds;
    [this.from, this.to] = this.home;
  }

  listen() {
    const { element, drawing } = this;
    element.addEventListener("scroll", () => drawing.draw());
    element.addEventListener("keydown", (event) => this.onKey(event));
    element.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    drawing.canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.dragged = { from: event.offsetX, to: event.offsetX };
      drawing.canvas.setPointerCapture(event.pointerId);
    });
    drawing.canvas.addEventListener("pointermove", (event) => this.onMove(event));
    drawing.canvas.addEventListener("pointerup", (event) => this.onRelease(event));
    drawing.canvas.addEventListener("pointercancel", () => (this.dragged = null));
    drawing.canvas.addEventListener("pointerleave", () => (byId("tip").hidden = true));
    addEventListener("resize", () => this.update());
  }

  get gutter() {
    return onPhone.matches ? 8 : Math.min(this.drawing.widestLabel, this.element.clientWidth * 0.4);
  }

  get pixelsPerMillisecond() {
    return (this.element.clientWidth - this.gutter) / (this.to - this.from);
  }

  x(time) {
    return this.gutter + (time - this.from) * this.pixelsPerMillisecond;
  }

  timeAt(x) {
    return this.from + (x - this.gutter) / this.pixelsPerMillisecond;
  }

  placesInView(lane) {
    return lane.places.slice(firstAt(lane.places, this.from), firstAt(lane.places, this.to));
  }

  /** The lanes and gaps of what is chosen. They set the height, so that no zoom or search moves the page. */
  narrow({ places, quoted, scaleSet }) {
    const used = new Set(places.filter((place) => data.time[place] !== null).map(laneOf));
    const belongs = (lane) =>
      !scaleSet || (lane.scaleSet ? lane.scaleSet === scaleSet : lane.isShared || quoted.has(lane.bars[0].place));
    this.ownLanes = data.lanes.filter((lane) => (lane.bars.length ? belongs(lane) : used.has(lane)));
    this.gaps = data.gaps.filter((gap) => !scaleSet || !gap.scaleSet || gap.scaleSet === scaleSet);
    const keys = new Set([...places.map((place) => WEIGHTS[weights[place]]), ...this.ownLanes.map((lane) => lane.state)]);
    if (this.gaps.length) keys.add("gap");
    for (const key of byId("keys").children) key.hidden = !keys.has(key.dataset.key);
    byId("over-time").hidden = !this.ownLanes.length;
    this.element.scrollTop = 0;
  }

  show(places) {
    for (const lane of data.lanes) lane.places = [];
    for (const place of places) if (data.time[place] !== null) laneOf(place).places.push(place);
    this.update();
  }

  /** A fleet has thousands of pods, so a pod has a lane only while its life is in view. */
  update() {
    const isInView = (places) => timeOf(places[0]) <= this.to && timeOf(places.at(-1)) >= this.from;
    this.lanes = this.ownLanes.filter(({ bars, places, isPod }) => bars.length || (places.length && (!isPod || isInView(places))));
    const [from, to] = [this.from, this.to].map((time) => stamp(time).slice(0, this.to - this.from < 2000 ? 23 : 19));
    byId("range").value = `${from} to ${from.slice(0, 10) === to.slice(0, 10) ? to.slice(11) : to} UTC`;
    this.drawing.draw();
  }

  /** Sets the time in view, and tells nobody. */
  place(from, to) {
    const [least, most] = this.bounds;
    const length = Math.round(clamp(to - from, Timeline.SHORTEST_VIEW, most - least));
    this.from = Math.round(clamp((from + to - length) / 2, least, most - length));
    this.to = this.from + length;
    this.update();
  }

  /** `gesture` names a movement that comes in many small steps. */
  view(from, to, gesture) {
    this.place(from, to);
    this.onView(gesture);
  }

  reset() {
    this.element.scrollTop = 0;
    this.view(...this.bounds);
  }

  zoom(factor, centre = this.focusTime(), gesture = undefined) {
    this.view(centre - (centre - this.from) * factor, centre + (this.to - centre) * factor, gesture);
  }

  pan(share, gesture) {
    const shift = (this.to - this.from) * share;
    this.view(this.from + shift, this.to + shift, gesture);
  }

  focusTime() {
    const time = this.selected === null ? Infinity : timeOf(this.selected);
    return time >= this.from && time <= this.to ? time : (this.from + this.to) / 2;
  }

  select(place) {
    this.selected = place;
    this.current = place === null ? null : laneOf(place);
    this.drawing.draw();
  }

  panTo(place) {
    const [time, half] = [data.time[place], (this.to - this.from) / 2];
    if (time !== null && (time < this.from || time > this.to)) this.place(time - half, time + half);
  }

  scrollToCurrentLane() {
    const { element } = this;
    const top = this.lanes.indexOf(this.current) * LANE;
    if (top >= 0) element.scrollTop = clamp(element.scrollTop, top + LANE + AXIS - element.clientHeight, top);
  }

  /** What is under the pointer, as a title and what a click does. Of marks that overlap, the weightiest. */
  under({ offsetX: x, offsetY: y }) {
    const lane = y > AXIS && this.lanes[Math.floor((y - AXIS + this.element.scrollTop) / LANE)];
    if (!lane) return null;
    const line = (place) => (Number.isInteger(place) ? () => this.onOpen(place) : null);
    const ofBar = (bar) => (lane.kind === "wait" ? () => this.onOpenWait(lane, bar) : line(bar.place));
    if (x < this.gutter - Timeline.REACH) {
      return { title: `${lane.name} ${lane.note}`, open: lane.bars.length ? ofBar(lane.bars[0]) : line(lane.places[0]) };
    }
    const [early, time, late] = [-Timeline.REACH, 0, Timeline.REACH].map((offset) => this.timeAt(x + offset));
    const near = lane.places.slice(firstAt(lane.places, early), firstAt(lane.places, late));
    const most = near.reduce((weight, place) => Math.max(weight, weights[place]), 0);
    const place = nearest(near.filter((one) => weights[one] === most), time);
    if (place !== undefined) return { title: `${clock(data.time[place])} ${valueAt("brief", place)}`, open: line(place) };
    const covers = ({ from, to }) => (from ?? -Infinity) <= time && time <= (to ?? Infinity);
    const bar = lane.bars.find(covers) ?? lane.bars.find(({ from, to }) => from <= late && early <= to);
    if (bar) return { title: `${lane.name}: ${bar.title}`, open: ofBar(bar) };
    const gap = this.gaps.find((one) => (one.from ?? one.to) !== null && covers(one));
    return gap ? { title: `Gap in ${gap.title}` } : null;
  }

  onMove(event) {
    if (this.dragged) {
      this.dragged.to = event.offsetX;
      this.drawing.draw();
    }
    const [tip, found] = [byId("tip"), this.dragged ? null : this.under(event)];
    tip.hidden = !found;
    this.drawing.canvas.style.cursor = found?.open ? "pointer" : "";
    if (!found) return;
    tip.textContent = found.title.slice(0, 300);
    tip.style.left = `${clamp(event.clientX + 12, 0, innerWidth - 540)}px`;
    tip.style.top = `${event.clientY + 16}px`;
  }

  onRelease(event) {
    if (!this.dragged) return;
    const [left, right] = [this.dragged.from, event.offsetX].sort((one, other) => one - other);
    this.dragged = null;
    if (right - left > Timeline.REACH) return this.view(this.timeAt(left), this.timeAt(right));
    this.under(event)?.open?.();
    this.drawing.draw();
  }

  /** A plain wheel still scrolls the page. A pinch arrives as a wheel with Ctrl. */
  onWheel(event) {
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(event.deltaY / 250), this.timeAt(event.offsetX), "wheel");
    else if (sideways) this.pan((event.deltaX || event.deltaY) / 1000, "wheel");
    else return;
    event.preventDefault();
  }

  onKey(event) {
    const action = {
      ArrowLeft: () => (event.shiftKey ? this.pan(-0.25, "key") : this.stepMark(-1)),
      ArrowRight: () => (event.shiftKey ? this.pan(0.25, "key") : this.stepMark(1)),
      ArrowUp: () => this.stepLane(-1),
      ArrowDown: () => this.stepLane(1),
      Enter: () => this.selected !== null && this.onOpen(this.selected),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  stepMark(step) {
    const lane = this.lanes.includes(this.current) && this.current.places.length ? this.current : this.lanes.find(({ places }) => places.length);
    if (lane) this.onStep(lane.places[clamp(lane.places.indexOf(this.selected) + step, 0, lane.places.length - 1)]);
  }

  stepLane(step) {
    const marked = this.lanes.filter(({ places }) => places.length);
    const lane = marked[clamp(marked.indexOf(this.current) + step, 0, marked.length - 1)];
    if (lane) this.onStep(nearest(lane.places, this.focusTime()));
  }
}
