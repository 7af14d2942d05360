// Paints a timeline's state on its canvas: only the lanes in sight, and at most one mark of a kind a pixel.

const AXIS = 24;
const BAND = 20; // the part of a lane that holds its marks. On a phone, its label is above that.
let LANE = BAND;
const STATE_COLOURS = { ongoing: "bad", recovered: "good", unknown: "wary" };
const TICK_SECONDS = [0.01, 0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 10800, 21600, 43200, 86400];

class Drawing {
  constructor(timeline) {
    this.timeline = timeline;
    this.canvas = timeline.element.querySelector("canvas");
    this.pen = this.canvas.getContext("2d");
    this.colours = new Map();
    this.font = `12px ${getComputedStyle(timeline.element).fontFamily}`;
    this.pen.font = this.font;
    this.widestLabel = data.lanes.reduce((most, lane) => Math.max(most, this.widthOf(lane.name + lane.note) + 36), 120);
  }

  widthOf(text) {
    return this.pen.measureText(text).width;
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
    LANE = onPhone.matches ? BAND + 16 : BAND;
    element.style.height = `${AXIS + timeline.ownLanes.length * LANE + 2}px`;
    if (!element.clientWidth) return;
    byId("lanes").style.height = `${Math.max(element.clientHeight, AXIS + lanes.length * LANE)}px`;
    this.width = element.clientWidth;
    this.height = element.clientHeight;
    canvas.style.height = `${this.height}px`;
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = this.font;
    pen.textBaseline = "middle";

    const first = Math.floor(element.scrollTop / LANE);
    const inSight = lanes.slice(first, first + Math.ceil(this.height / LANE));
    const top = (offset) => AXIS + (first + offset) * LANE - element.scrollTop;
    inSight.forEach((lane, offset) => this.stripe(lane, top(offset), (first + offset) % 2));
    this.within(timeline.gutter - 6, this.width, () => {
      for (const time of this.ticks()) this.box("rule", timeline.x(time), 0, 1, this.height);
      for (const gap of timeline.gaps) this.gap(gap);
      inSight.forEach((lane, offset) => this.lane(lane, top(offset) + LANE - BAND));
      const { dragged } = timeline;
      if (dragged) this.faintly(() => this.box("accent", dragged.from, 0, dragged.to - dragged.from, this.height));
    });
    inSight.forEach((lane, offset) => this.label(lane, top(offset)));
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
      const [x, half] = [this.timeline.x(time), this.widthOf(label) / 2];
      if (x > half && x + half < this.width) this.text("soft", label, x - half, AXIS / 2);
    }
  }

  stripe(lane, top, isStriped) {
    const isCurrent = lane === this.timeline.current;
    if (isCurrent || isStriped) this.box(isCurrent ? "chosen" : "well", 0, top, this.width, LANE);
  }

  label(lane, top) {
    const right = onPhone.matches ? this.width - 8 : this.timeline.gutter - 14;
    const room = right - 8 - 12;
    const note = this.fitted(lane.note, Math.max(room * 0.4, room - this.widthOf(lane.name)));
    this.text(STATE_COLOURS[lane.state] ?? "ink", this.fitted(lane.name, room - this.widthOf(note)), 8, top + BAND / 2);
    this.text("soft", note, right - this.widthOf(note), top + BAND / 2);
  }

  /** A name's start says what it is, and its end tells it from its like, so the middle is what goes. */
  fitted(text, width) {
    let shown = text;
    for (let kept = Math.min(40, text.length >> 1); kept > 0 && this.widthOf(shown) > width; kept--) {
      shown = `${text.slice(0, kept)}\u2026${text.slice(-kept)}`;
    }
    return shown;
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
    for (const bar of lane.bars.filter(({ from, to }) => from <= timeline.to && to >= timeline.from)) {
      if (lane.kind === "incident") this.incident(bar, lane.state, top);
      else this.stage(bar, top);
    }
    if (lane.isPod && lane.places.length) {
      const [left, right] = this.edges(timeOf(lane.places[0]), timeOf(lane.places.at(-1)));
      this.faintly(() => this.box("fact", left, top + 7, right - left, BAND - 14));
    }
    const columns = WEIGHTS.map(() => new Set());
    for (const place of timeline.placesInView(lane)) columns[weights[place]].add(Math.round(timeline.x(timeOf(place))));
    columns.forEach((xs, weight) => xs.forEach((x) => this.mark(WEIGHTS[weight], x, top + BAND / 2)));
    if (timeline.selected !== null && timeline.current === lane) {
      this.pen.strokeStyle = this.colour("ink");
      this.pen.strokeRect(Math.round(timeline.x(timeOf(timeline.selected))) - 7.5, top + 1.5, 15, BAND - 3);
    }
  }

  stage(bar, top) {
    const [left, right] = this.edges(bar.from, bar.to);
    this.box(bar.colour, left, top + 2, Math.max(2, right - left), BAND - 4);
    this.caption("on-stage", [bar.title], left, right, top);
  }

  /** Only an ongoing one is filled, and a dashed one may not be over, so that none depends on colour. */
  incident(bar, state, top) {
    const { pen } = this;
    const [left, right] = this.edges(bar.from, bar.to);
    const shape = [left, top + 2.5, Math.max(2, right - left), BAND - 5];
    if (state === "ongoing") this.box("incident", ...shape);
    pen.strokeStyle = this.colour(STATE_COLOURS[state]);
    pen.setLineDash(state === "unknown" ? [3, 3] : []);
    pen.strokeRect(...shape);
    pen.setLineDash([]);
    const titles = state === "unknown" ? [bar.title] : [bar.title, state];
    if (!this.caption("ink", titles, left, right, top)) this.caption("soft", titles.slice(-1), right, this.width, top);
  }

  /** Writes the first of `titles` that fits, and says whether one did. */
  caption(colour, titles, left, right, top) {
    const start = Math.max(left, this.timeline.gutter) + 6;
    const title = titles.find((one) => this.widthOf(one) < right - start - 4);
    if (title) this.text(colour, title, start, top + BAND / 2);
    return Boolean(title);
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
