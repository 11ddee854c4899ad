// The pieces that pages are laid out with.
import { h } from "../lib/dom.js";

export function page(title, summary, actions, ...content) {
  return h(
    "div.page",
    h("header.page-head", h("div", h("h1", title), summary && h("p.muted", summary)), h("div.actions", actions)),
    content,
  );
}

export const brand = () => h("span.brand", h("img", { src: "console/icon.svg", alt: "" }), "facehull");

/** `pairs` are [term, value]. */
export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );

/** Each cell carries its heading, which a narrow screen shows beside it. */
export function table(headings, rows) {
  const head = h(
    "tr",
    headings.map((heading) => h("th", { scope: "col" }, heading)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      cells.map((cell, column) => h("td", { "data-heading": headings[column] }, h("div", cell))),
    ),
  );
  return h("div.card.flush", h("table", h("thead", head), h("tbody", body)));
}
