// Who is signed in, the galleries that they can see, and the one that they work in.
import { api, Problem } from "./api.js";
import { forgetKey, saveKey } from "./key.js";

const GALLERY_ITEM = "facehull.gallery";
const DEFAULT_GALLERY = "default";
let [refreshesStarted, newestApplied] = [0, 0];

export const session = { me: null, health: null, galleries: [], galleryName: DEFAULT_GALLERY };

/** Fires "refreshed" when the galleries have been read again, and "switched" when another is chosen. */
export const sessionEvents = new EventTarget();

export const may = (scope) => session.me.scopes.some((held) => held === scope || held === "admin");
export const isUnboundAdmin = () => may("admin") && !session.me.gallery;

/** Undefined for `default` before its first enrolment. */
export const currentGallery = () => session.galleries.find(({ name }) => name === session.galleryName);

export function galleryNames() {
  if (session.me.gallery) return [session.me.gallery];
  return [...new Set([...session.galleries.map(({ name }) => name), DEFAULT_GALLERY])];
}

export const standingNotices = () =>
  [...new Set([...session.health.notices, currentGallery()?.notice])].filter(Boolean);

export function chooseGallery(name) {
  sessionStorage.setItem(GALLERY_ITEM, name);
  if (name === session.galleryName) return;
  session.galleryName = name;
  sessionEvents.dispatchEvent(new Event("switched"));
}

export async function refreshSession() {
  const number = ++refreshesStarted;
  const [health, galleries] = await Promise.all([api.get("/health"), api.get("/galleries")]);
  if (number <= newestApplied) return;
  newestApplied = number;
  Object.assign(session, { health, galleries: galleries.items });
  const [names, wanted] = [galleryNames(), sessionStorage.getItem(GALLERY_ITEM)];
  const fallback = galleries.items.some(({ name }) => name === DEFAULT_GALLERY) ? DEFAULT_GALLERY : names[0];
  chooseGallery(names.includes(wanted) ? wanted : fallback);
  sessionEvents.dispatchEvent(new Event("refreshed"));
}

/** For when the page has its own request under way, which will show any failure. */
export function refreshQuietly() {
  return refreshSession().catch((error) => {
    if (!(error instanceof Problem)) throw error;
  });
}

export async function signIn(key) {
  if (/[^ -~]/.test(key)) throw new Problem({ code: "key_invalid", detail: "This is not a key. Copy it again." });
  session.me = await api.get("/me", { key });
  saveKey(key);
  await refreshSession();
}

export function signOut() {
  newestApplied = refreshesStarted;
  forgetKey();
  sessionStorage.removeItem(GALLERY_ITEM);
}
