// The timeline's state, and what the pointer and the keys do to it.

class Timeline {
  static SHORTEST_VIEW = 100;
  static REACH = 7; // pixels within which a click is on a mark

  constructor({ onOpen, onStep, onView }) {
    Object.assign(this, { onOpen, onStep, onView, selected: null, current: null, dragged: null, lanes: [] });
    this.element = byId("timeline");
    this.drawing = new Drawing(this);
    this.measure();
    this.listen();
  }

  /** `home` is the question's window, and `bounds` all that there is to see. */
  measure() {
    const timed = data.time.filter((time) => time !== null);
    const ends = data.lanes.flatMap((lane) => lane.bars.flatMap((bar) => [bar.from, bar.to]));
    const times = [timed[0], timed.at(-1), ...ends].filter((time) => time !== undefined).sort((one, other) => one - other);
    const [first, last] = [times[0] ?? data.window[0] ?? 0, times.at(-1) ?? data.window[1] ?? 0];
    const padded = (from, to, margin = Math.max(1000, (to - from) * 0.03)) => [from - margin, to + margin];
    this.hasTimes = times.length > 0;
    this.bounds = padded(first, last);
    this.home = padded(clamp(data.window[0] ?? first, first, last), clamp(data.window[1] ?? last, first, last));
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
    addEventListener("resize", () => drawing.draw());
  }

  get gutter() {
    return Math.min(290, this.element.clientWidth * 0.3);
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

  show(places, scaleSet) {
    this.scaleSet = scaleSet;
    for (const lane of data.lanes) Object.assign(lane, { places: [], isPod: ["runner", "job-pod"].includes(lane.kind) });
    for (const place of places) if (data.time[place] !== null) data.lanes[data.lane[place]].places.push(place);
    this.update();
  }

  /** A fleet has thousands of pods, so a pod has a lane only while its life is in view. */
  update() {
    this.lanes = data.lanes.filter(({ bars, places, scaleSet, isPod }) => {
      if (bars.length) return !this.scaleSet || !scaleSet || scaleSet === this.scaleSet;
      return places.length && (!isPod || (timeOf(places[0]) <= this.to && timeOf(places.at(-1)) >= this.from));
    });
    const [from, to] = [this.from, this.to].map((time) => stamp(time).slice(0, 19));
    const range = `${from} to ${from.slice(0, 10) === to.slice(0, 10) ? to.slice(11) : to} UTC`;
    byId("range").value = this.hasTimes ? range : "These lines state no time.";
    this.element.hidden = byId("timeline-help").hidden = !this.hasTimes;
    if (this.hasTimes) this.drawing.draw();
  }

  view(from, to) {
    const [least, most] = this.bounds;
    const length = clamp(to - from, Timeline.SHORTEST_VIEW, most - least);
    this.from = clamp((from + to - length) / 2, least, most - length);
    this.to = this.from + length;
    this.update();
    this.onView();
  }

  zoom(factor, centre = this.focusTime()) {
    this.view(centre - (centre - this.from) * factor, centre + (this.to - centre) * factor);
  }

  pan(share) {
    const shift = (this.to - this.from) * share;
    this.view(this.from + shift, this.to + shift);
  }

  focusTime() {
    const time = this.selected === null ? Infinity : timeOf(this.selected);
    return time >= this.from && time <= this.to ? time : (this.from + this.to) / 2;
  }

  /** Brings a line's mark into sight. */
  select(place) {
    this.selected = place;
    const time = data.time[place];
    if (time !== null && (time < this.from || time > this.to)) this.pan((time - this.from) / (this.to - this.from) - 0.5);
    this.enter(data.lanes[data.lane[place]]);
  }

  enter(lane) {
    const { element } = this;
    const top = this.lanes.indexOf(lane) * LANE;
    this.current = lane;
    if (top >= 0) element.scrollTop = clamp(element.scrollTop, top + LANE + AXIS - element.clientHeight, top);
    this.update();
  }

  /** What is under the pointer, as a title and the line that it opens. Of marks that overlap, the weightiest. */
  under({ offsetX: x, offsetY: y }) {
    const lane = y > AXIS && this.lanes[Math.floor((y - AXIS + this.element.scrollTop) / LANE)];
    if (!lane) return null;
    if (x < this.gutter - Timeline.REACH) {
      return { title: `${lane.name} ${lane.note}`, place: lane.places[0] ?? lane.bars[0]?.place };
    }
    const [early, time, late] = [-Timeline.REACH, 0, Timeline.REACH].map((offset) => this.timeAt(x + offset));
    const near = lane.places.slice(firstAt(lane.places, early), firstAt(lane.places, late));
    const most = near.reduce((weight, place) => Math.max(weight, weights[place]), 0);
    const place = nearest(near.filter((one) => weights[one] === most), time);
    if (place !== undefined) return { title: `${clock(data.time[place])} ${valueAt("brief", place)}`, place };
    const covers = ({ from, to }) => (from ?? -Infinity) <= time && time <= (to ?? Infinity);
    const bar = lane.bars.find(covers) ?? lane.bars.find(({ from, to }) => from <= late && early <= to);
    if (bar) return { title: `${lane.name}: ${bar.title}`, place: bar.place ?? nearest(everyPlace, bar.from) };
    const gap = data.gaps.find((one) => (one.from ?? one.to) !== null && covers(one));
    return gap ? { title: `Gap in ${gap.title}` } : null;
  }

  onMove(event) {
    if (this.dragged) {
      this.dragged.to = event.offsetX;
      this.drawing.draw();
    }
    const [tip, found] = [byId("tip"), this.dragged ? null : this.under(event)];
    tip.hidden = !found;
    this.drawing.canvas.style.cursor = Number.isInteger(found?.place) ? "pointer" : "";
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
    const place = this.under(event)?.place;
    if (Number.isInteger(place)) this.onOpen(place);
    else this.drawing.draw();
  }

  /** A plain wheel still scrolls the page. A pinch arrives as a wheel with Ctrl. */
  onWheel(event) {
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(event.deltaY / 250), this.timeAt(event.offsetX));
    else if (sideways) this.pan((event.deltaX || event.deltaY) / 1000);
    else return;
    event.preventDefault();
  }

  onKey(event) {
    const action = {
      ArrowLeft: () => (event.shiftKey ? this.pan(-0.25) : this.stepMark(-1)),
      ArrowRight: () => (event.shiftKey ? this.pan(0.25) : this.stepMark(1)),
      ArrowUp: () => this.stepLane(-1),
      ArrowDown: () => this.stepLane(1),
      Enter: () => this.selected !== null && this.onOpen(this.selected),
      "+": () => this.zoom(0.5),
      "=": () => this.zoom(0.5),
      "-": () => this.zoom(2),
      0: () => this.view(...this.home),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  stepMark(step) {
    const lane = this.current?.places.length ? this.current : this.lanes.find(({ places }) => places.length);
    if (lane) this.onStep(lane.places[clamp(lane.places.indexOf(this.selected) + step, 0, lane.places.length - 1)]);
  }

  stepLane(step) {
    const marked = this.lanes.filter(({ places }) => places.length);
    const lane = marked[clamp(marked.indexOf(this.current) + step, 0, marked.length - 1)];
    if (lane) this.onStep(nearest(lane.places, this.focusTime()));
  }
}
