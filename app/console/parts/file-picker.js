import { latest } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { currentGallery } from "../lib/session.js";
import { empty } from "./feedback.js";
import { button } from "./forms.js";
import { icon } from "./icons.js";
import { filePreview } from "./pictures.js";
import { openWebcam } from "./webcam.js";

const PREVIEWS = 24;

/** What to show in place of a picker, where the gallery takes no pictures. */
export function vectorsOnly() {
  if (currentGallery()?.features !== "vectors") return null;
  return empty(
    "galleries",
    "This gallery takes embeddings",
    "Send it vectors through the API, or choose a gallery of pictures.",
  );
}

/** Gathers files by drop, dialog or webcam. With `replaces`, new ones take the place of the old. */
export function filePicker(signal, { hint, replaces = false, onChange }) {
  let files = [];
  const nextPreviews = latest(signal);
  const tray = h("div.tray");
  const input = h("input", { type: "file", multiple: true, hidden: true, accept: "image/*,video/*,.heic,.pgm,.mkv" });
  const browse = button("Choose files", () => input.click());
  const zone = h(
    "div.dropzone",
    icon("upload"),
    h("div.prompt", h("strong", "Drop photos or a clip here"), h("small", hint)),
    h(
      "div.actions",
      browse,
      button([icon("camera"), "Use webcam"], () => openWebcam(add)),
    ),
    input,
    tray,
  );

  function add(more) {
    if (more.length) show(replaces ? [...more] : [...files, ...more]);
  }

  function keep(kept) {
    show(kept);
    browse.focus();
  }

  function show(chosen) {
    files = chosen;
    const previews = nextPreviews();
    const item = (file) => {
      const onclick = () => keep(files.filter((other) => other !== file));
      const remove = h(
        "button.remove",
        { type: "button", "aria-label": `Remove ${file.name}`, onclick },
        icon("cross"),
      );
      return h("li", { title: file.name }, filePreview(file, previews), remove);
    };
    const summary = [h("span.muted", count(files.length, "file")), button("Clear", () => keep([]), "quiet")];
    fill(tray, files.length > 0 && [h("ul", files.slice(0, PREVIEWS).map(item)), h("div.actions", summary)]);
    onChange(files);
  }

  input.addEventListener("change", () => {
    add(input.files);
    input.value = "";
  });
  zone.addEventListener("dragover", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("over");
    add(event.dataTransfer.files);
  });
  return { element: zone, files: () => files, clear: () => show([]) };
}
