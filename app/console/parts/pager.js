import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { region } from "./feedback.js";
import { button } from "./forms.js";

/**
 * One page of a cursor-paged route at a time, so a list's length costs the browser nothing.
 * `cursors` is the trail to the page that is shown; a caller who keeps it can come back to that page.
 */
export function pagedList(signal, { route, pageSize, query, render, cursors = [] }) {
  let nextCursor = null;
  const place = h("span.muted", { role: "status" });
  const previous = button("Previous", () => turn(() => cursors.pop()));
  const next = button("Next", () => turn(() => cursors.push(nextCursor)));
  const pager = h("nav.pager", { "aria-label": "Pages", hidden: true }, place, previous, next);

  const list = region(signal, "Loading", async (pageSignal) => {
    const asked = { ...query(), limit: pageSize, cursor: cursors.at(-1) };
    const reply = await api.get(route, { query: asked, signal: pageSignal }).catch((error) => {
      if (!pageSignal.aborted) pager.hidden = true; // it still describes the page before
      throw error;
    });
    if (!reply.items.length && cursors.pop()) return list.reload(); // its last items have been erased
    const before = cursors.length * pageSize;
    const range = `${(before + 1).toLocaleString()}–${(before + reply.items.length).toLocaleString()}`;
    place.textContent = reply.total ? `${range} of ${reply.total.toLocaleString()}` : range;
    nextCursor = reply.next_cursor;
    previous.disabled = !cursors.length;
    next.disabled = !nextCursor;
    pager.hidden = previous.disabled && next.disabled;
    return render(reply, pageSignal);
  });

  async function turn(move) {
    if (list.element.inert) return;
    move();
    await list.reload();
    if (list.element.getBoundingClientRect().top < 0) scrollTo(0, 0);
  }

  function restart() {
    cursors.length = 0;
    list.reload();
  }

  list.reload();
  return { element: h("div.stack", list.element, pager), restart };
}
