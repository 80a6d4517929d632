// Making elements. Text is only ever added as text: nothing here parses HTML.

export const byId = (id) => document.getElementById(id);

/** An attribute that is false or null is left out, and so is such a child. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** Give `parent` these children, but keep the elements it has, with their focus and scrolling. */
export function update(parent, children) {
  const old = [...parent.childNodes];
  children.forEach((child, at) => {
    if (!old[at]) parent.append(child);
    else if (old[at].nodeName !== child.nodeName) old[at].replaceWith(child);
    else if (child.nodeType === Node.TEXT_NODE) old[at].data = child.data;
    else updateElement(old[at], child);
  });
  for (const extra of old.slice(children.length)) extra.remove();
}

function updateElement(old, fresh) {
  const isTypedIn = old === document.activeElement && old.value !== old.defaultValue;
  const { value } = fresh;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const name of fresh.getAttributeNames()) old.setAttribute(name, fresh.getAttribute(name));
  update(old, [...fresh.childNodes]);
  if (old.matches("select") || (old.matches("input, textarea") && !isTypedIn)) old.value = value;
}

export function options(choices, chosen) {
  return choices.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
}

export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
