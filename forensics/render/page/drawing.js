// Paints a timeline's state on its canvas: only the lanes in sight, and at most one mark of a kind a pixel.

const AXIS = 24;
const LANE = 20;
const TICK_SECONDS = [0.01, 0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 10800, 21600, 43200, 86400];

class Drawing {
  constructor(timeline) {
    this.timeline = timeline;
    this.canvas = timeline.element.querySelector("canvas");
    this.pen = this.canvas.getContext("2d");
    this.colours = new Map();
  }

  /** A canvas can't read light-dark(), so the browser resolves each colour through the element's own style. */
  colour(name) {
    if (!this.colours.has(name)) {
      this.canvas.style.color = `var(--${name})`;
      this.colours.set(name, getComputedStyle(this.canvas).color);
    }
    return this.colours.get(name);
  }

  draw() {
    const { timeline, canvas, pen } = this;
    const { element, lanes } = timeline;
    if (!element.clientWidth) return;
    byId("lanes").style.height = `${AXIS + Math.max(1, lanes.length) * LANE}px`;
    this.width = element.clientWidth;
    this.height = Math.min(element.clientHeight, byId("lanes").clientHeight);
    canvas.style.height = `${this.height}px`;
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${getComputedStyle(element).fontFamily}`;
    pen.textBaseline = "middle";

    const first = Math.floor(element.scrollTop / LANE);
    const inSight = lanes.slice(first, first + Math.ceil(this.height / LANE));
    const top = (offset) => AXIS + (first + offset) * LANE - element.scrollTop;
    inSight.forEach((lane, offset) => this.label(lane, top(offset), (first + offset) % 2));
    this.within(timeline.gutter - 6, this.width, () => {
      for (const time of this.ticks()) this.box("rule", timeline.x(time), 0, 1, this.height);
      for (const gap of data.gaps) this.gap(gap);
      inSight.forEach((lane, offset) => this.lane(lane, top(offset)));
      const { dragged } = timeline;
      if (dragged) this.faintly(() => this.box("accent", dragged.from, 0, dragged.to - dragged.from, this.height));
    });
    this.axis();
  }

  box(colour, x, y, width, height) {
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillRect(x, y, width, height);
  }

  text(colour, text, x, y) {
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillText(text, x, y);
  }

  within(left, right, paint) {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(left, 0, right - left, this.height);
    this.pen.clip();
    paint();
    this.pen.restore();
  }

  faintly(paint) {
    this.pen.globalAlpha = 0.25;
    paint();
    this.pen.globalAlpha = 1;
  }

  /** The left and right of a stretch of time, kept near the canvas however far it is zoomed in. */
  edges(from, to) {
    return [from ?? -Infinity, to ?? Infinity].map((time) => clamp(this.timeline.x(time), 0, this.width));
  }

  ticks() {
    const { from, to, gutter } = this.timeline;
    const shortest = ((to - from) / 1000 / (this.width - gutter)) * 90;
    this.step = 1000 * (TICK_SECONDS.find((step) => step >= shortest) ?? Math.ceil(shortest / 86400) * 86400);
    const first = Math.ceil(from / this.step);
    return Array.from({ length: Math.floor(to / this.step) - first + 1 }, (_, number) => (first + number) * this.step);
  }

  axis() {
    this.box("card", 0, 0, this.width, AXIS);
    this.box("rule", 0, AXIS - 1, this.width, 1);
    for (const time of this.ticks()) {
      const label = this.step >= 10800e3 ? stamp(time).slice(5, 16) : clock(time).slice(0, this.step < 1000 ? 11 : 8);
      const [x, half] = [this.timeline.x(time), this.pen.measureText(label).width / 2];
      if (x + half < this.width) this.text("soft", label, x - half, AXIS / 2);
    }
  }

  label(lane, top, striped) {
    const { gutter, current } = this.timeline;
    if (lane === current || striped) this.box(lane === current ? "chosen" : "well", 0, top, this.width, LANE);
    const note = this.fitted(lane.note, gutter / 3);
    const noteWidth = this.pen.measureText(note).width;
    const colour = lane.kind === "incident" ? "bad" : "ink";
    this.text(colour, this.fitted(lane.name, gutter - noteWidth - 28), 8, top + LANE / 2);
    this.text("soft", note, gutter - noteWidth - 14, top + LANE / 2);
  }

  /** Names differ at their ends, so the start is what goes. */
  fitted(text, width) {
    let kept = text.slice(-60);
    while (kept && this.pen.measureText(kept).width > width) kept = kept.slice(1);
    return kept === text ? text : `\u2026${kept.slice(2)}`;
  }

  gap(gap) {
    if (gap.from === null && gap.to === null) return;
    const { pen, height } = this;
    const [left, right] = this.edges(gap.from, gap.to);
    this.within(left, Math.max(right, left + 2), () => {
      pen.strokeStyle = this.colour("gap");
      pen.beginPath();
      for (let x = left; x < right + height; x += 7) {
        pen.moveTo(x, 0);
        pen.lineTo(x - height, height);
      }
      pen.stroke();
    });
  }

  lane(lane, top) {
    const { timeline } = this;
    for (const bar of lane.bars) this.bar(bar, top);
    if (lane.isPod && lane.places.length) {
      const [left, right] = this.edges(timeOf(lane.places[0]), timeOf(lane.places.at(-1)));
      this.faintly(() => this.box("fact", left, top + 7, right - left, LANE - 14));
    }
    const columns = WEIGHTS.map(() => new Set());
    for (const place of timeline.placesInView(lane)) columns[weights[place]].add(Math.round(timeline.x(timeOf(place))));
    columns.forEach((xs, weight) => xs.forEach((x) => this.mark(WEIGHTS[weight], x, top + LANE / 2)));
    if (timeline.selected !== null && data.lanes[data.lane[timeline.selected]] === lane) {
      this.pen.strokeStyle = this.colour("ink");
      this.pen.strokeRect(Math.round(timeline.x(timeOf(timeline.selected))) - 7.5, top + 1.5, 15, LANE - 3);
    }
  }

  bar(bar, top) {
    const [left, right] = this.edges(bar.from, bar.to);
    this.box(bar.colour, left, top + 2, Math.max(2, right - left), LANE - 4);
    const start = Math.max(left, this.timeline.gutter) + 6;
    if (this.pen.measureText(bar.title).width < right - start - 4) {
      this.text(bar.colour === "incident" ? "ink" : "on-stage", bar.title, start, top + LANE / 2);
    }
  }

  /** Each weight has its own shape, so none depends on colour. */
  mark(weight, x, y) {
    const { pen } = this;
    if (weight === "other") return this.box(weight, x - 1, y - 3, 2, 6);
    if (weight === "fact") return this.box(weight, x - 1, y - 6, 2, 12);
    pen.fillStyle = this.colour(weight);
    pen.beginPath();
    if (weight === "error") pen.arc(x, y, 4, 0, 2 * Math.PI);
    else for (const [across, down] of [[0, -6], [6, 0], [0, 6], [-6, 0]]) pen.lineTo(x + across, y + down);
    pen.fill();
  }
}
