// The log. Only the rows in sight exist, so its speed does not depend on its length.

class Log {
  static get ROW() {
    return onPhone.matches ? 40 : 22;
  }

  constructor(onSelect) {
    this.element = byId("log");
    this.onSelect = onSelect;
    this.places = [];
    this.selected = null;
    const saysOnlyText = (place) => data.time[place] === null && laneOf(place).kind === "unknown" && !valueAt("level", place);
    this.element.classList.toggle("bare", everyPlace.every(saysOnlyText));
    this.element.addEventListener("scroll", () => this.draw());
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.element.addEventListener("click", (event) => {
      const row = event.target.closest(".row");
      if (row) this.onSelect(Number(row.dataset.place), "click");
    });
    new ResizeObserver(() => this.draw()).observe(this.element);
    onPhone.addEventListener("change", () => this.show(this.places));
  }

  show(places) {
    this.places = places;
    byId("rows").style.height = `${places.length * Log.ROW}px`;
    byId("count").value = `${places.length.toLocaleString("en")} of ${everyPlace.length.toLocaleString("en")} lines`;
    byId("no-match").hidden = places.length > 0;
    this.centre();
  }

  indexOf(place) {
    const index = firstThat(this.places, (one) => one >= place);
    return this.places[index] === place ? index : -1;
  }

  centre() {
    this.element.scrollTop = (this.indexOf(this.selected) + 0.5) * Log.ROW - this.element.clientHeight / 2;
    this.draw();
  }

  /** With null, no line is selected. */
  select(place) {
    this.selected = place;
    const hint = this.places.length ? "Choose a line to see all of it." : "";
    byId("detail-facts").textContent = place === null ? hint : this.facts(place);
    byId("detail-text").textContent = data.text[place] ?? "";
    this.draw();
  }

  facts(place) {
    const when = data.time[place] === null ? "" : `${stamp(data.time[place])} UTC`;
    const others = ["scaleSet", "signal", "repeats"].map((column) => valueAt(column, place));
    return [when, citation(place), ...others].filter(Boolean).join(" \u00b7 ");
  }

  onKey(event) {
    const page = Math.floor(this.element.clientHeight / Log.ROW) - 1;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[event.key];
    if (step === undefined || !this.places.length) return;
    event.preventDefault();
    const index = clamp(this.indexOf(this.selected) + step, 0, this.places.length - 1);
    const top = index * Log.ROW;
    this.element.scrollTop = clamp(this.element.scrollTop, top + Log.ROW - this.element.clientHeight, top);
    this.onSelect(this.places[index], "key");
  }

  draw() {
    const first = Math.max(0, Math.floor(this.element.scrollTop / Log.ROW) - 10);
    const inSight = this.places.slice(first, first + Math.ceil(this.element.clientHeight / Log.ROW) + 20);
    byId("rows").replaceChildren(...inSight.map((place, offset) => this.row(place, first + offset)));
    if (inSight.includes(this.selected)) this.element.setAttribute("aria-activedescendant", `line-${this.selected}`);
    else this.element.removeAttribute("aria-activedescendant");
  }

  row(place, index) {
    const row = Object.assign(document.createElement("div"), {
      id: `line-${place}`,
      className: `row ${WEIGHTS[weights[place]]}`,
      role: "option",
      ariaSelected: String(place === this.selected),
      ariaPosInSet: index + 1,
      ariaSetSize: this.places.length,
    });
    row.dataset.place = place;
    row.style.top = `${index * Log.ROW}px`;
    for (const text of [clock(data.time[place]), ...["actor", "level", "brief"].map((one) => valueAt(one, place))]) {
      row.appendChild(document.createElement("span")).textContent = text.slice(0, 400);
    }
    return row;
  }
}
