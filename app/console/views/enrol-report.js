import { path } from "../lib/api.js";
import { h, userText } from "../lib/dom.js";
import { count, figure, seconds } from "../lib/format.js";
import { currentGallery } from "../lib/session.js";
import { badge, callout, replyNotices } from "../parts/feedback.js";
import { icon } from "../parts/icons.js";
import { filePreview, rejectedList, storedCrop } from "../parts/pictures.js";

const subjectLink = ({ subject, subject_id }) => h("a", { href: `#/subjects/${subject_id}` }, userText(subject));

function lookalike(match) {
  const advice = ` (score ${figure(match.score)}). If they are one person, merge the two.`;
  return callout("warn", ["This face also matches ", subjectLink(match), advice]);
}

/** `files` were sent; `skipped` were left out when the operator picked a face. */
export function enrolReport(reply, files, skipped, signal) {
  const usedFace = (frame, position) => {
    const file = files[frame.file];
    const picture = currentGallery()?.keep_crops
      ? storedCrop(path`/sets/${reply.set_id}/crops/${position}`, `Face from ${file.name}`, signal)
      : filePreview(file, signal);
    const source = h("small", { title: file.name }, frame.time === null ? file.name : seconds(frame.time));
    return h("li", picture, source, frame.quality !== null && h("small", `quality ${frame.quality.toFixed(2)}`));
  };
  const notPicked = skipped.map((_, position) => ({ file: files.length + position, index: 0, reason: "not_picked" }));
  return h(
    "section.card.stack",
    h(
      "header.spread",
      h("h2", subjectLink(reply)),
      badge("good", icon("check"), reply.created ? "Enrolled" : "Set added"),
    ),
    reply.also_matches.map(lookalike),
    replyNotices(reply),
    h(
      "section.stack.tight",
      h("h3", `${count(reply.frames.length, "face")} used`),
      h("ul.face-grid", reply.frames.map(usedFace)),
    ),
    rejectedList([...reply.rejected, ...notPicked], [...files, ...skipped], signal),
  );
}
