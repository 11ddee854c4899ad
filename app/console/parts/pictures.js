// Stored face crops, and previews of the operator's own files.
import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { REJECTIONS } from "../lib/words.js";
import { icon } from "./icons.js";

const LISTED_REJECTIONS = 24;
const whenSeen = new WeakMap();
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      whenSeen.get(target)();
    }
  },
  { rootMargin: "200px" },
);

function lazyFrame(placeholder, signal, load) {
  const frame = h("span.picture", icon(placeholder));
  // A picture that cannot be had or shown keeps its placeholder.
  whenSeen.set(frame, () =>
    load().then(
      (media) => fill(frame, media),
      () => {},
    ),
  );
  watcher.observe(frame);
  signal.addEventListener("abort", () => watcher.unobserve(frame));
  return frame;
}

export const isClip = (file) => file.type.startsWith("video/");

/** Resolves to an image or video element once it can be drawn. Its address lasts as long as `signal`. */
export function mediaOf(blob, label, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const src = URL.createObjectURL(blob);
    const ready = () => resolve(media);
    const media = isClip(blob)
      ? h("video", {
          src,
          "aria-label": label,
          playsinline: true,
          preload: "auto",
          onloadeddata: ready,
          onerror: reject,
        })
      : h("img", { src, alt: label, onload: ready, onerror: reject });
    signal.addEventListener("abort", () => {
      media.removeAttribute("src");
      URL.revokeObjectURL(src);
    });
  });
}

/** An <img> cannot send the key, so the crop is fetched, once it is nearly in view. */
export function storedCrop(route, label, signal) {
  if (!route) return h("span.picture", icon("person"));
  return lazyFrame("person", signal, async () => mediaOf(await api.get(route, { as: "blob", signal }), label, signal));
}

export const filePreview = (file, signal) => lazyFrame("file", signal, () => mediaOf(file, file.name, signal));

export function rejectedList(rejected, files, signal) {
  if (!rejected?.length) return null;
  const item = ({ file, index, reason, detail }) => {
    const source = isClip(files[file]) && !detail ? `${files[file].name}, frame ${index}` : files[file].name;
    return h(
      "li",
      filePreview(files[file], signal),
      h("div", h("strong", REJECTIONS[reason] ?? reason), h("small", source), detail && h("small", detail)),
    );
  };
  const unlisted = rejected.length - LISTED_REJECTIONS;
  return h(
    "section.stack.tight",
    h("h3", "Not used"),
    h("ul.rejected", rejected.slice(0, LISTED_REJECTIONS).map(item)),
    unlisted > 0 && h("p.muted", `And ${unlisted.toLocaleString()} more.`),
  );
}
