// The frame around every page: navigation, the choice of gallery, and standing notices.
import { keyEvents, latest } from "../lib/api.js";
import { fill, focusOn, h } from "../lib/dom.js";
import * as state from "../lib/session.js";
import { notices } from "../parts/feedback.js";
import { button, field, options } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { brand } from "../parts/page.js";
import { auditView } from "./audit.js";
import { enrolView } from "./enrol.js";
import { galleriesView } from "./galleries.js";
import { identifyView } from "./identify.js";
import { keysView } from "./keys.js";
import { subjectView } from "./subject.js";
import { subjectsView } from "./subjects.js";

const { session, sessionEvents, may } = state;

// A page lives at #/id, and its `itemView` at #/id/item.
const PAGES = [
  { id: "identify", title: "Identify", view: identifyView, allowed: () => may("identify") },
  { id: "enrol", title: "Enrol", view: enrolView, itemView: enrolView, allowed: () => may("enrol") },
  { id: "subjects", title: "Subjects", view: subjectsView, itemView: subjectView, allowed: () => may("enrol") },
  { id: "galleries", title: "Galleries", view: galleriesView, allowed: () => may("admin"), spansGalleries: true },
  { id: "keys", title: "Keys", view: keysView, allowed: state.isUnboundAdmin, spansGalleries: true },
  { id: "audit", title: "Audit log", view: auditView, allowed: () => may("admin") },
];

export function shell(signal, onSignOut) {
  const pages = PAGES.filter((page) => page.allowed());
  const links = new Map(pages.map((page) => [page, h("a", { href: `#/${page.id}` }, icon(page.id), page.title)]));
  const chooser = h("select", { onchange: switchGallery });
  const [standing, outlet] = [h("div.stack"), h("div")];
  const nextPage = latest(signal);
  const memory = {}; // what pages keep between visits, until signing out

  function route() {
    const [, id, item] = location.hash.split("/");
    const page = pages.find((candidate) => candidate.id === id);
    const home =
      pages.find((candidate) => candidate.id === "subjects" && !state.currentGallery()?.subjects) ?? pages[0];
    return page ? { page, item: page.itemView && item } : { page: home };
  }

  function showPage() {
    const { page, item } = route();
    history.replaceState(null, "", item ? `#/${page.id}/${item}` : `#/${page.id}`);
    for (const [other, link] of links) link.ariaCurrent = other === page ? "page" : null;
    document.title = `${page.title} · facehull`;
    fill(outlet, (item ? page.itemView : page.view)({ signal: nextPage(), item, memory }));
  }

  function showGalleries() {
    const names = state.galleryNames();
    if (names.join("\n") !== [...chooser.options].map(({ value }) => value).join("\n")) {
      fill(chooser, options(names.map((name) => [name, name])));
    }
    chooser.value = session.galleryName;
    chooser.disabled = Boolean(session.me.gallery);
    fill(standing, notices(state.standingNotices()));
  }

  function switchGallery() {
    history.replaceState(null, "", `#/${route().page.id}`); // the item on show belongs to the old gallery
    state.chooseGallery(chooser.value);
  }

  function gallerySwitched() {
    showGalleries();
    if (!route().page.spansGalleries) showPage();
  }

  function navigated() {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    showPage();
    focusOn(outlet);
    scrollTo(0, 0);
    if (route().page.id !== "galleries") state.refreshQuietly(); // that page reads them itself
  }

  addEventListener("hashchange", navigated, { signal });
  sessionEvents.addEventListener("refreshed", showGalleries, { signal });
  sessionEvents.addEventListener("switched", gallerySwitched, { signal });
  keyEvents.addEventListener("refused", ({ detail }) => onSignOut(detail), { signal });
  showGalleries();
  showPage();

  const about = h("small", `${session.me.scopes.join(", ")} key`, h("br"), `version ${session.health.version}`);
  return h(
    "div.shell",
    button("Skip to content", () => focusOn(outlet), "skip"),
    h(
      "header.sidebar",
      brand(),
      field("Gallery", chooser),
      h("nav", { "aria-label": "Main" }, [...links.values()]),
      h(
        "div.account",
        about,
        button("Sign out", () => onSignOut(), "quiet"),
      ),
    ),
    h("main.stack", standing, outlet),
  );
}
