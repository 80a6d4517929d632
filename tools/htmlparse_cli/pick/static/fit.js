// Whether the profile fits the board. That takes a moment, so it is asked for apart from the rest.

import { get } from "./api.js";
import { byId, counted } from "./dom.js";

const PAUSE_MS = 250;
const CLASSES = { fits: "good", tight: "caution", too_large: "error" };

let timer;
let latest = 0;

export function refreshFit(canBeJudged) {
  const turn = ++latest;
  clearTimeout(timer);
  byId("fit").className = "quiet";
  byId("fit").textContent = canBeJudged ? "Working out whether it fits…" : "";
  if (!canBeJudged) byId("heap").hidden = true;
  else timer = setTimeout(async () => {
    const fit = await get("fit").catch((error) => ({ sentence: error.message }));
    if (turn === latest) show(fit);
  }, PAUSE_MS);
}

function show({ verdict, sentence, entities, needed, safe, budget }) {
  const count = entities === undefined ? "" : `${counted(entities, "entity", "entities")}. `;
  byId("fit").className = CLASSES[verdict] ?? "quiet";
  byId("fit").textContent = count + sentence;
  byId("heap").hidden = !verdict;
  if (verdict) {
    const range = { max: Math.max(needed, budget), low: safe, high: budget, optimum: 0 };
    Object.assign(byId("heap"), range, { value: needed });
  }
}
