// Where an enrolment shows several people, the operator points at the right one.
import { fill, h, percentOf } from "../lib/dom.js";
import { loading } from "../parts/feedback.js";
import { button } from "../parts/forms.js";
import { isClip, mediaOf } from "../parts/pictures.js";

const SAME_PLACE = 0.5; // the overlap at which the service takes a face for the one in `box`

function overlap([x1, y1, width1, height1], [x2, y2, width2, height2]) {
  const width = Math.max(0, Math.min(x1 + width1, x2 + width2) - Math.max(x1, x2));
  const height = Math.max(0, Math.min(y1 + height1, y2 + height2) - Math.max(y1, y2));
  return (width * height) / (width1 * height1 + width2 * height2 - width * height);
}

function picture(file, faces, signal, pick) {
  const label = (face) => `Person ${face.person + 1}${isClip(file) ? `, from frame ${face.index}` : ""}`;
  const listed = (some) =>
    h(
      "div.actions",
      some.map((face) => button(`${label(face)} at ${face.box[0]}, ${face.box[1]}`, () => pick(face))),
    );
  // Only a clip's first frame is shown, where a later face's box could lie over someone else.
  const isOnShow = (face) => !isClip(file) || face.index === 0;

  function boxed(media) {
    const [width, height] = [media.naturalWidth ?? media.videoWidth, media.naturalHeight ?? media.videoHeight];
    const [onShow, later] = [faces.filter(isOnShow), faces.filter((face) => !isOnShow(face))];
    const boxes = onShow.map((face) => {
      const [x, y, w, tall] = face.box;
      const style = {
        left: percentOf(x, width),
        top: percentOf(y, height),
        width: percentOf(w, width),
        height: percentOf(tall, height),
      };
      const attributes = {
        type: "button",
        style,
        title: label(face),
        "aria-label": `${label(face)} in ${file.name}`,
        onclick: () => pick(face),
      };
      return h("button.face-box", attributes, h("span", face.person + 1));
    });
    return h("div.stack.tight", h("div.boxed", media, boxes), listed(later));
  }

  const stage = h("div", loading("Loading"));
  // The service reads formats that browsers cannot show.
  mediaOf(file, file.name, signal)
    .then(boxed, () => listed(faces))
    .then((content) => fill(stage, content));
  return h("figure", stage, h("figcaption", h("small", file.name)));
}

/** One box applies to every file of a request, so `onPick(files, box)` gets only those with that person in that place. */
export function faceChoice(faces, files, signal, onPick) {
  function pick({ person, box }) {
    const there = faces.filter((face) => face.person === person && overlap(face.box, box) > SAME_PLACE);
    onPick(
      files.filter((_, number) => there.some((face) => face.file === number)),
      box,
    );
  }

  const pictures = files.map((file, number) => {
    const own = faces.filter((face) => face.file === number);
    const firstSightings = own.filter((face) => face === own.find(({ person }) => person === face.person));
    return own.length > 0 && picture(file, firstSightings, signal, pick);
  });
  return h(
    "section.card.stack",
    h(
      "div",
      h("h2", "Which person is it?"),
      h("p.muted", "Several people appear, so nothing is enrolled yet. Pick the face to enrol."),
    ),
    h("div.choices", pictures),
  );
}
