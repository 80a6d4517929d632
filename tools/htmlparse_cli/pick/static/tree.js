// JSON, XML and the values in scripts, as a tree.

import { followArrow, setTabStop } from "./arrows.js";
import { byId, element } from "./dom.js";

const ROWS_AT_FIRST = 400; // branches past these start folded, and are built when they are opened

const tree = byId("tree");
const stops = () => [...tree.querySelectorAll("button")];
let picked = new Set();

export function showTree(branches, onPick) {
  const budget = { rows: ROWS_AT_FIRST };
  tree.replaceChildren(...branches.map((branch) => build(branch, budget)));
  setTabStop(stops(), stops()[0]);
  tree.onkeydown = (event) => followArrow(event, stops());
  tree.onclick = ({ target }) => {
    if (target.matches("button")) setTabStop(stops(), target);
    if (target.dataset.spot) onPick(Number(target.dataset.spot));
  };
}

export function markTree(spots) {
  picked = spots;
  for (const button of tree.querySelectorAll("[data-spot]")) {
    button.toggleAttribute("data-picked", picked.has(Number(button.dataset.spot)));
  }
}

function build({ name, text, spot, children, folded }, budget) {
  const pickable = { "data-spot": spot, "data-picked": picked.has(spot), tabindex: -1 };
  if (!children) {
    const value = spot === undefined
      ? element("span", { class: "key" }, text)
      : element("button", { ...pickable, "aria-label": `${name}: ${text}` }, text || "(empty)");
    return element("div", { class: "row leaf" }, element("span", { class: "key" }, name), value);
  }
  const fold = element("button", { class: "fold", tabindex: -1 }, name);
  const whole = spot !== undefined
    && element("button", { ...pickable, class: "records", "aria-label": `${name}: ${text}` }, text);
  const branch = element("div", { class: "branch" });
  const setOpen = (isOpen, rows) => {
    fold.ariaExpanded = isOpen;
    branch.hidden = !isOpen;
    if (isOpen && !branch.firstChild) {
      rows.rows -= children.length;
      for (const child of children) branch.append(build(child, rows));
    }
  };
  fold.onclick = () => setOpen(branch.hidden, { rows: ROWS_AT_FIRST });
  setOpen(!folded && budget.rows > 0, budget);
  return element("div", {}, element("div", { class: "row" }, fold, whole), branch);
}
