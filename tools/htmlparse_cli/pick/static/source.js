// The left side: which page is shown, and in which view.

import { get } from "./api.js";
import { byId, element, options, update } from "./dom.js";
import { replicaSpots, showReplica } from "./replica.js";
import { markTree, showTree } from "./tree.js";

const viewButtons = [...byId("views").children];
let view = { version: null };
let handlers;
let picked = new Set();
let isPlain = null; // how the frame was last built

/** `onPick` takes a spot's number, and the version of the page that it belongs to. */
export function setUpSource({ onPick, onShortcut, inTurn }) {
  handlers = { onPick: (spot) => onPick(spot, view.version), onShortcut };
  for (const button of viewButtons) button.onclick = () => inTurn(() => switchTo(button.dataset.view));
}

export async function showSource(state) {
  byId("source").textContent = state.source;
  byId("pages").hidden = state.pages.length < 2;
  update(byId("pages"), options(state.pages.map((title, at) => [String(at), title]), String(state.page)));
  byId("pages").value = state.page;
  showDevice(state.device);
  update(byId("notes"), state.notes.map((text) => element("p", {}, text)));
  picked = new Set(state.fields.map((field) => field.spot));
  if (state.version !== view.version) {
    byId("address").elements.path.value = state.device?.path ?? "";
    view = await get("view");
    isPlain = null;
    showTree(view.tree, handlers.onPick);
    byId("views").hidden = !view.nodes;
    viewButtons.at(-1).hidden = !view.tree.length;
    const last = sessionStorage.getItem("view") ?? "page";
    await switchTo(view.nodes ? (last === "tree" && !view.tree.length ? "page" : last) : "tree");
  }
  mark();
}

/** The address bar, and the other paths that this page leads to. */
function showDevice(device) {
  const { loads = [], links = [] } = device ?? {};
  byId("address").hidden = !device;
  byId("loads").hidden = !loads.length;
  const button = (path) => element("button", { class: "link code", "data-path": path }, path);
  update(byId("loads"), [element("span", {}, "This page also loads"), ...loads.map(button)]);
  update(byId("links"), links.map((value) => element("option", { value })));
}

async function switchTo(name) {
  if (view.nodes) sessionStorage.setItem("view", name);
  for (const button of viewButtons) button.ariaPressed = button.dataset.view === name;
  byId("frame").hidden = name === "tree";
  byId("tree").hidden = name !== "tree";
  if (name !== "tree" && isPlain !== (name === "plain")) {
    isPlain = name === "plain";
    await showReplica(view, { ...handlers, isPlain });
    mark();
  }
}

function mark() {
  for (const [spot, number] of replicaSpots()) spot.toggleAttribute("data-picked", picked.has(number));
  markTree(picked);
}
