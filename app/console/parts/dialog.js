import { h } from "../lib/dom.js";
import { button, form } from "./forms.js";

/** `content({ close, signal })` makes the body; the signal aborts when the dialog closes. */
export function openDialog(title, content) {
  const lifetime = new AbortController();
  const heading = h("h2", title);
  const dialog = h("dialog", { "aria-label": heading.textContent }, heading);
  dialog.addEventListener("close", () => {
    lifetime.abort();
    dialog.remove();
  });
  dialog.append(content({ close: () => dialog.close(), signal: lifetime.signal }));
  document.body.append(dialog);
  dialog.showModal();
}

/** Stays open, with the reason, if `submit` fails. `fields` may be a function of the dialog's signal. */
export function formDialog({ title, fields, action, danger = false, submit, done }) {
  openDialog(title, ({ close, signal }) => {
    const buttons = [button("Cancel", close), h(danger ? "button.destroy" : "button.primary", action)];
    return form(typeof fields === "function" ? fields(signal) : fields, buttons, async (...values) => {
      const reply = await submit(...values);
      close();
      done(reply);
    });
  });
}

export function confirmDialog({ text, ...rest }) {
  formDialog({ fields: h("p", text), danger: true, ...rest });
}
