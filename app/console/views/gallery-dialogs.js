import { api, path } from "../lib/api.js";
import { h, userText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { session } from "../lib/session.js";
import { methodChoices, TRAINED_METHODS } from "../lib/words.js";
import { formDialog } from "../parts/dialog.js";
import { choice, field, refusal, select, textInput } from "../parts/forms.js";
import { startTraining } from "../parts/job.js";

const LONGEST_RETENTION_DAYS = 36_500;
const PICTURE_FEATURES = ["sface", "lbp", "pixels"];

function retentionField(days) {
  const input = h("input", {
    name: "days",
    type: "number",
    min: 0,
    max: LONGEST_RETENTION_DAYS,
    step: "any",
    value: days,
  });
  return field(
    "Retention in days",
    input,
    "Each set is erased this long after its enrolment. Leave it empty to keep them.",
  );
}

const retentionOf = (days) => (days === "" ? null : Number(days));

/** Free text with suggestions, since a model folder's name is valid too and the API does not list those. */
function featuresField(suggestions, attributes, hint) {
  const list = h(
    "datalist",
    { id: "features" },
    suggestions.map((value) => h("option", { value })),
  );
  return [field("Features", textInput("features", { list: list.id, ...attributes }), hint), list];
}

export function createDialog(done) {
  const hint = "sface, lbp, pixels, vectors for your own embeddings, or a model folder's name.";
  formDialog({
    title: "New gallery",
    fields: [
      field("Name", textInput("name", { required: true })),
      featuresField([...PICTURE_FEATURES, "vectors"], { placeholder: session.health.default_features }, hint),
      field("Method", select({ name: "method" }, methodChoices())),
      retentionField(),
      choice(
        { type: "checkbox", name: "crops", checked: true },
        "Keep face crops",
        "Needed to review matches by eye, and to re-embed.",
      ),
    ],
    action: "Create gallery",
    submit({ name, features, method, days, crops }) {
      const json = {
        name,
        method,
        features: features || null,
        retention_days: retentionOf(days),
        keep_crops: Boolean(crops),
      };
      return api.post("/galleries", { json });
    },
    done,
  });
}

export function retentionDialog(gallery, done) {
  formDialog({
    title: ["Retention of ", userText(gallery.name)],
    fields: [
      h("p", "Sets that are already older are erased at once, and a subject goes with their last set."),
      retentionField(gallery.retention_days),
    ],
    action: "Save",
    submit: ({ days }) => api.patch(path`/galleries/${gallery.name}`, { retention_days: retentionOf(days) }),
    done,
  });
}

export function trainDialog(gallery, done) {
  formDialog({
    title: ["Train ", userText(gallery.name)],
    fields: [
      h("p", "Only these methods need training. It runs in the background, and any erasure discards the result."),
      field("Method", select({ name: "method" }, methodChoices(TRAINED_METHODS), gallery.method)),
    ],
    action: "Start training",
    submit: ({ method }) => startTraining(gallery.name, method),
    done,
  });
}

export function reembedDialog(gallery, done) {
  formDialog({
    title: ["Re-embed ", userText(gallery.name)],
    fields: [
      h(
        "p",
        `The stored crops are embedded anew. The gallery answers with ${gallery.features} until that is done, and then loses its training and its own calibration.`,
      ),
      featuresField(
        PICTURE_FEATURES,
        { value: "sface", required: true },
        "sface, lbp, pixels, or a model folder's name.",
      ),
    ],
    action: "Start re-embedding",
    submit: (json) => api.post(path`/galleries/${gallery.name}/reembed`, { json }),
    done,
  });
}

export function eraseDialog(gallery, done) {
  formDialog({
    title: ["Erase ", userText(gallery.name), "?"],
    fields: [
      h("p", `Its ${count(gallery.subjects, "subject")} and the keys that are bound to it will be erased for good.`),
      field("Type the gallery's name to confirm", textInput("name", { required: true })),
    ],
    action: "Erase gallery",
    danger: true,
    submit({ name }) {
      if (name.trim().normalize() !== gallery.name) throw refusal("That is not the gallery's name.");
      return api.delete(path`/galleries/${gallery.name}`);
    },
    done,
  });
}
