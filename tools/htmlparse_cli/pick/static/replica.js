// The device's page, built in a sandboxed frame from the elements that _replica.py lets through.

import { followArrow, setTabStop } from "./arrows.js";
import { byId } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const HTML = "http://www.w3.org/1999/xhtml";
const HIDING = ["style", "hidden"];
const TYPING = /^(.|Backspace|Delete)$/;

const frame = byId("frame");
let spots = new Map(); // each element that can be picked, and its number
let shownTitle;

export const replicaSpots = () => spots;

export async function showReplica(view, { isPlain, onPick, onShortcut }) {
  const { scrollX, scrollY } = frame.contentWindow;
  const page = await emptyPage(view.quirks ? "frame.html?quirks" : "frame.html");
  spots = new Map();
  for (const node of view.nodes) add(page, page.body, node, isPlain);
  page.documentElement.toggleAttribute("data-bare", isPlain || view.lacks_styles);
  if (view.title === shownTitle) frame.contentWindow.scrollTo(scrollX, scrollY); // it was read again
  shownTitle = view.title;
  const stops = [...spots.keys()];
  setTabStop(stops);

  const pick = (event) => {
    event.preventDefault();
    const stop = spotOf(event);
    if (!stop) return;
    setTabStop(stops, stop);
    stop.focus({ preventScroll: true });
    onPick(spots.get(stop));
  };
  page.addEventListener("mousedown", (event) => event.preventDefault()); // or a select would open
  page.addEventListener("click", pick);
  page.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey) onShortcut(event);
    else if (event.key === "Enter" || event.key === " ") pick(event);
    else if (TYPING.test(event.key)) event.preventDefault();
    else followArrow(event, stops);
  });
}

/** What was clicked, or the only value in the cell that was. */
function spotOf(event) {
  const path = event.composedPath();
  const cell = path.find((node) => node.localName === "td" || node.localName === "th");
  const inside = cell?.querySelectorAll("[data-spot]") ?? [];
  return path.find((node) => spots.has(node)) ?? (inside.length === 1 ? inside[0] : null);
}

async function emptyPage(address) {
  await new Promise((loaded) => {
    frame.addEventListener("load", loaded, { once: true });
    frame.contentWindow.location.replace(new URL(address, location.href));
  });
  if (isHeard(frame.contentDocument) || frame.sandbox.contains("allow-scripts")) {
    return frame.contentDocument;
  }
  // WebKit calls no listener in a frame that may not run scripts, not even ours (its bug 218086).
  // The frame's Content-Security-Policy still lets none run.
  frame.sandbox.add("allow-scripts");
  return emptyPage(address);
}

function isHeard(page) {
  let heard = false;
  page.addEventListener("probe", () => (heard = true), { once: true });
  page.dispatchEvent(new Event("probe"));
  return heard;
}

function add(page, parent, node, isPlain) {
  if (typeof node === "string") return parent.appendChild(page.createTextNode(node));
  const { tag, attributes = {}, children = [], spot, svg } = node;
  if (isPlain && tag === "style") return;
  const root = [page.documentElement, page.body].find((it) => it.localName === tag);
  const made = root ?? parent.appendChild(page.createElementNS(svg ? SVG : HTML, tag));
  // A control's id can stand in for its form's methods, so they are not looked up on the element.
  const set = (name, value) => Element.prototype.setAttribute.call(made, name, value);
  for (const [name, value] of Object.entries(attributes)) {
    if (!(isPlain && HIDING.includes(name))) set(name, value);
  }
  if (spot !== undefined) {
    set("data-spot", spot);
    if (tag === "x-text") set("role", "button");
    spots.set(made, spot);
  }
  const content = root ? page.body : page.createDocumentFragment();
  for (const child of children) add(page, content, child, isPlain);
  if (!root) Node.prototype.appendChild.call(made, content);
}
