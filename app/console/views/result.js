// One person's answer: their frames beside the best candidates, and its review.
import { api, path } from "../lib/api.js";
import { fill, focusOn, h, percentOf, userText } from "../lib/dom.js";
import { count, figure, percent, seconds } from "../lib/format.js";
import { may } from "../lib/session.js";
import { UNKNOWN_REASONS } from "../lib/words.js";
import { badge } from "../parts/feedback.js";
import { attempt, button } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { storedCrop } from "../parts/pictures.js";

const ENROLLED_FACES = 3;
const HEADROOM = 1.08;

const bar = (width, ...marks) => h("span.bar", { "aria-hidden": "true" }, h("span.level", { style: { width } }), marks);

function frameList(frames) {
  const heaviest = Math.max(...frames.map(({ weight }) => Math.abs(weight)));
  const item = ({ crop, weight, time, file }) => {
    const source = time === null ? `photo ${file + 1}` : seconds(time);
    const picture = h("span.picture", crop ? h("img", { src: crop, alt: `Face in ${source}` }) : icon("person"));
    const caption = h("small.spread", h("span", source), h("strong.weight", weight.toFixed(2)));
    return h(weight < 0 ? "li.negative" : "li", picture, bar(percentOf(Math.abs(weight), heaviest)), caption);
  };
  return h("ul.face-grid", frames.map(item));
}

function enrolledFaces(candidate, signal) {
  if (!may("enrol")) return null;
  const strip = h("div.enrolled", storedCrop(null));
  const show = ({ items }) => {
    const routes = items.flatMap(({ crops }) => crops).slice(0, ENROLLED_FACES);
    if (routes.length)
      fill(
        strip,
        routes.map((route) => storedCrop(route, `Enrolled face of ${candidate.subject}`, signal)),
      );
  };
  api.get(path`/subjects/${candidate.subject_id}/sets`, { signal }).then(show, () => {}); // the ranking stands without them
  return strip;
}

function candidateList({ ranking, threshold, subject_id }, signal, onPick) {
  const scale = [0, threshold ?? 0, ...ranking.map(({ score }) => score)];
  const [lowest, highest] = [Math.min(...scale), Math.max(...scale)];
  const along = (score) => percentOf(score - lowest, (highest - lowest) * HEADROOM);
  const largestResidual = Math.max(...ranking.map(({ residual }) => residual));
  const measure = (label, value, gauge) =>
    h(`div.measure.${label.toLowerCase()}`, h("small", label), gauge, h("span", figure(value)));

  const item = (candidate) => {
    const isNamed = candidate.subject_id === subject_id;
    const mark = threshold !== null && h("span.threshold", { style: { left: along(threshold) } });
    const pick =
      !isNamed &&
      h(
        "button.pick",
        { type: "button", "aria-label": `Confirm instead: ${candidate.subject}`, onclick: () => onPick(candidate) },
        "Confirm instead",
      );
    const who = h(
      "span",
      h("strong", userText(candidate.subject)),
      candidate.external_id && h("small", " ", userText(candidate.external_id)),
    );
    const measures = [
      measure("Score", candidate.score, bar(along(candidate.score), mark)),
      measure("Residual", candidate.residual, bar(percentOf(candidate.residual, largestResidual * HEADROOM))),
    ];
    return h(
      isNamed ? "li.named" : "li",
      enrolledFaces(candidate, signal),
      h("div.standing", h("div.spread", who, pick), measures),
    );
  };
  return h("ol.candidates", ranking.map(item));
}

function reviewControls(result) {
  const [controls, errors] = [h("div.actions"), h("div.stack")];
  const noun = result.decision === "match" ? "match" : "unknown";

  function offer() {
    const confirm = button(
      [icon("check"), `Confirm ${noun}`],
      () => record("confirmed"),
      noun === "match" && "primary",
    );
    fill(
      controls,
      confirm,
      button([icon("cross"), "Reject"], () => record("rejected")),
    );
  }

  function reopen() {
    offer();
    controls.firstChild.focus();
  }

  function record(verdict, candidate) {
    return attempt(controls, errors, async () => {
      await api.post("/reviews", { json: { result_id: result.id, verdict, subject_id: candidate?.subject_id } });
      const words =
        verdict === "confirmed" ? ["Confirmed", candidate && [" as ", userText(candidate.subject)]] : "Rejected";
      const outcome = badge(verdict === "confirmed" ? "good" : "bad", h("span", words, ", in the audit log"));
      fill(controls, outcome, button("Change", reopen, "quiet"));
      focusOn(outcome);
    });
  }

  offer();
  return { controls, errors, record };
}

function legend({ threshold, false_match_rate }) {
  const reading = "A higher score and a lower residual are closer.";
  if (threshold === null) return h("small", reading);
  const rule = ` Threshold ${figure(threshold)}: the score that at most ${percent(false_match_rate)} of strangers reach.`;
  return h("small", h("span.threshold"), rule, h("br"), reading);
}

export function resultCard(result, label, signal) {
  const review = reviewControls(result);
  const isMatch = result.decision === "match";
  const span = result.start === null ? "" : `, ${seconds(result.start)} to ${seconds(result.end)}`;
  const verdict = h(
    "div",
    h(
      "div.verdict",
      h("h2", isMatch ? userText(result.subject) : "Unknown"),
      isMatch ? badge("good", "Match") : badge("warn", "No match"),
    ),
    h("p.muted", `Seen in ${count(result.seen, "frame")}${span}. `, UNKNOWN_REASONS[result.reason] ?? result.reason),
  );
  const frames = h("section.stack.tight", h("h3", "Frames and their weights"), frameList(result.frames));
  const candidates =
    result.ranking.length > 0 &&
    h(
      "section.stack.tight",
      h("h3", "Closest subjects"),
      candidateList(result, signal, (candidate) => review.record("confirmed", candidate)),
      legend(result),
    );
  return h(
    "article.card.stack.result",
    { "aria-label": label },
    h("header.spread", verdict, review.controls),
    review.errors,
    h("div.evidence", frames, candidates),
  );
}
