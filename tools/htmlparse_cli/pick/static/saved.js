// What to do once the profile is saved.

import { byId, element } from "./dom.js";

export function showNextSteps({ path, steps }) {
  const step = ({ text, code, id }) => [element("p", {}, text), code && copyable(code, id)];
  byId("saved").replaceChildren(
    element("form", { method: "dialog" },
      element("h2", { id: "saved-title" }, "The profile is saved"),
      element("p", { class: "code quiet" }, path),
      steps.flatMap(step),
      element("div", { class: "bar end" }, element("button", { class: "primary", autofocus: true }, "Done"))));
  byId("saved").showModal();
}

function copyable(code, id) {
  const text = element("pre", { id }, code);
  const button = element("button", { type: "button" }, "Copy");
  button.onclick = () => navigator.clipboard.writeText(code).then(
    () => (button.textContent = "Copied"),
    () => getSelection().selectAllChildren(text));
  return element("div", { class: "copy" }, text, button);
}
