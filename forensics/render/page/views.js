// Swaps in what the page says of one scale set, or of all. The words are in the page's templates, not here.

class Views {
  constructor() {
    this.header = document.querySelector("header");
    this.parts = [...document.querySelectorAll("[data-part]")];
    this.causes = [document, byId("other-chains").content].flatMap((root) => [...root.querySelectorAll(".cause")]);
    this.all = new Map([["", this.read(document, { verdict: this.header.className, title: document.title })]]);
    for (const { content, dataset } of document.querySelectorAll("template[data-scale-set]")) {
      this.all.set(dataset.scaleSet, this.read(content, dataset));
    }
    this.shown = "";
  }

  read(root, { verdict, title }) {
    return { verdict, title, contents: [...root.querySelectorAll("[data-part]")].map((part) => [...part.childNodes]) };
  }

  show(scaleSet) {
    if (scaleSet === this.shown) return;
    this.shown = scaleSet;
    const { verdict, title, contents } = this.all.get(scaleSet);
    this.header.className = verdict;
    document.title = title;
    this.parts.forEach((part, number) => part.replaceChildren(...contents[number]));
    for (const list of document.querySelectorAll("[data-chains]")) {
      const causes = list.dataset.chains.split(" ").map((number) => this.causes[number]);
      causes.forEach((cause, number) => (cause.open = number === 0 && list.matches("#causes:not(.many)")));
      list.append(...causes);
    }
    const headline = this.header.querySelector("h1").textContent;
    for (const lead of document.querySelectorAll(".lead")) lead.hidden = headline.includes(lead.textContent);
  }

  /** The places of the lines that the page now quotes. */
  quoted() {
    return new Set([...document.querySelectorAll(".quote")].map((quote) => Number(quote.dataset.place)));
  }
}
