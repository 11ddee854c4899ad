import { api, uploadForm } from "../lib/api.js";
import { fill, h, quoted } from "../lib/dom.js";
import { currentGallery, may, session } from "../lib/session.js";
import { methodChoices } from "../lib/words.js";
import { callout, empty, region, replyNotices } from "../parts/feedback.js";
import { filePicker, vectorsOnly } from "../parts/file-picker.js";
import { attempt, button, field, select } from "../parts/forms.js";
import { jobProgress, startTraining } from "../parts/job.js";
import { page } from "../parts/page.js";
import { rejectedList } from "../parts/pictures.js";
import { resultCard } from "./result.js";

const CANDIDATES = 3;

function trainingOffer(gallery, method, signal, onTrained) {
  const why = `${method} learns from the gallery's subjects, and is not trained yet.`;
  if (!may("admin")) return callout("warn", `${why} Ask someone with an admin key to train it.`);
  const errors = h("div.stack");
  const train = () =>
    attempt(offer, errors, async () => {
      const { job } = await startTraining(gallery, method);
      fill(offer, h("div.card", jobProgress(job, signal, onTrained)));
    });
  const offer = h("div.stack", callout("warn", why, button(`Train ${method}`, train, "primary")), errors);
  return offer;
}

function findings(reply, files, signal) {
  const cards = reply.results.map((result, position) => resultCard(result, `Person ${position + 1}`, signal));
  const rejected = rejectedList(reply.rejected, files, signal);
  return [
    replyNotices(reply),
    cards.length ? cards : empty("search", "No face was found", "Try clearer, closer or upright pictures."),
    rejected && h("div.card", rejected),
  ];
}

export function identifyView({ signal }) {
  const gallery = session.galleryName;
  const summary = ["Match a set of photos or a clip against ", quoted(gallery), "."];
  if (vectorsOnly()) return page("Identify", summary, null, vectorsOnly());

  const announcement = h("p.offscreen", { role: "status" });
  const method = select({ onchange: ask }, methodChoices(), currentGallery()?.method);
  const picker = filePicker(signal, { hint: "They are compared, and never stored.", replaces: true, onChange: ask });

  const results = region(signal, "Identifying", async (shown) => {
    const files = picker.files();
    if (!files.length)
      return empty(
        "identify",
        "Results appear here",
        "Each person who is seen gets one answer, from all of their frames together.",
      );
    const form = uploadForm(files, { gallery, method: method.value, top_k: CANDIDATES, return_crops: true });
    try {
      const reply = await api.post("/identify", { form, signal: shown });
      announcement.textContent = `Found: ${reply.results.map(({ subject }) => subject ?? "unknown").join(", ") || "no face"}.`;
      return findings(reply, files, shown);
    } catch (error) {
      if (error.code !== "not_trained") throw error;
      return trainingOffer(gallery, method.value, shown, ask);
    }
  });

  function ask() {
    fill(results.element); // an old answer must not stand beside new pictures
    results.reload();
  }

  ask();
  return page("Identify", summary, field("Method", method), picker.element, results.element, announcement);
}
