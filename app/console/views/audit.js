import { api, path } from "../lib/api.js";
import { fill, h, userText } from "../lib/dom.js";
import { exactMoment, figure } from "../lib/format.js";
import { isUnboundAdmin, session } from "../lib/session.js";
import { ACTIONS } from "../lib/words.js";
import { badge, empty } from "../parts/feedback.js";
import { field, select } from "../parts/forms.js";
import { page, table } from "../parts/page.js";
import { pagedList } from "../parts/pager.js";

const PAGE_SIZE = 25;
const SHORT_ID = 8;
const TONES = { match: "good", confirmed: "good", unknown: "warn", rejected: "bad" };
const OWN_KEYS = { environment: "FACEHULL_API_KEY", system: "The service" };

const shortId = (id) => h("code", { title: id }, id.slice(-SHORT_ID));

function detailValue(value) {
  if (typeof value === "number") return Number.isInteger(value) ? value.toLocaleString() : figure(value);
  return /^[0-9a-f-]{16,}$/.test(value) ? shortId(value) : String(value);
}

function details({ id, action, detail: { decision, verdict, ...rest } }) {
  const outcome = decision ?? verdict;
  const shown = { ...rest, ...(action === "identify" && { result_id: id }) }; // what a review refers to
  const pairs = Object.entries(shown).filter(([, value]) => value !== null);
  return h(
    "div.pairs",
    outcome && badge(TONES[outcome] ?? "plain", outcome.replaceAll("_", " ")),
    pairs.map(([name, value]) =>
      h("span", h("span.muted", `${name.replace(/_id$/, "").replaceAll("_", " ")} `), detailValue(value)),
    ),
  );
}

/** The log holds only ids, so that an erasure leaves no name behind. Those who are still enrolled are looked up. */
function subjectNames(signal) {
  const asked = new Map();
  return (id) => {
    if (!asked.has(id)) asked.set(id, api.get(path`/subjects/${id}`, { signal }));
    const cell = h("span", shortId(id));
    asked.get(id).then(
      ({ name }) => fill(cell, h("a", { href: `#/subjects/${id}` }, userText(name))),
      ({ code }) => code === "subject_not_found" && cell.append(h("small", " no longer enrolled")),
    );
    return cell;
  };
}

export function auditView({ signal }) {
  const keyNames = isUnboundAdmin()
    ? api.get("/keys", { signal }).then(
        ({ items }) => items,
        () => [],
      )
    : [];
  const onchange = () => list.restart();
  const action = select({ onchange }, [["", "Every action"], ...Object.entries(ACTIONS)]);
  const reach = select({ onchange }, [
    [session.galleryName, "This gallery"],
    ["", "The whole service"],
  ]);

  async function render({ items }, pageSignal) {
    if (!items.length)
      return empty(
        "audit",
        "Nothing is recorded",
        "Enrolments, decisions, reviews and changes appear here as they happen.",
      );
    const [keys, subjectName] = [await keyNames, subjectNames(pageSignal)];
    const keyName = (id) => OWN_KEYS[id] ?? keys.find((key) => key.id === id)?.name ?? shortId(id);
    const galleryName = (id) => session.galleries.find((gallery) => gallery.id === id)?.name ?? shortId(id);
    const row = (event) => [
      h("time", { datetime: event.at }, exactMoment(event.at)),
      [
        h("strong", ACTIONS[event.action] ?? event.action),
        !reach.value && event.gallery_id && h("small", " in ", userText(galleryName(event.gallery_id))),
      ],
      event.subject_id && subjectName(event.subject_id),
      details(event),
      h("small", userText(keyName(event.key_id))),
    ];
    return table(["Time", "Action", "Subject", "Details", "Key"], items.map(row));
  }

  const query = () => ({ gallery: reach.value, action: action.value });
  const list = pagedList(signal, { route: "/audit", pageSize: PAGE_SIZE, query, render });
  const filters = [isUnboundAdmin() && field("Show", reach), field("Action", action)];
  return page("Audit log", "Every decision, review and change, newest first.", filters, list.element);
}
