// Strings only ever become text nodes or attribute values, so nothing that a user wrote is parsed as markup.

const shown = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** h("a.button.primary", { href, onclick }, "Text"). The attributes are optional; empty children are skipped. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...shown(children));
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...shown(children));
  return element;
}

/** For a result that replaces the control which had the focus. */
export function focusOn(element) {
  element.tabIndex = -1;
  element.focus();
}

/** Isolated, so that a right-to-left name cannot reorder the sentence around it. */
export const userText = (text) => h("bdi", text);

export const quoted = (text) => ["“", userText(text), "”"];

export const percentOf = (part, whole) => `${(100 * part) / (whole || 1)}%`;
