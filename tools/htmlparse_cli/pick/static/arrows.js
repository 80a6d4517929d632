// A page may have thousands of values. Tab stops at one of them, and the arrows reach the rest.

const isShown = (stop) => stop.getClientRects().length > 0;

/** Make `stop` the one that Tab reaches: by default the first that can be seen. */
export function setTabStop(stops, stop = stops.find(isShown)) {
  for (const other of stops) {
    const index = other === stop ? "0" : "-1";
    if (other.getAttribute("tabindex") !== index) other.setAttribute("tabindex", index);
  }
}

export function followArrow(event, stops) {
  const shown = stops.filter(isShown);
  const at = shown.indexOf(event.target);
  const moves = {
    ArrowRight: () => shown[at + 1],
    ArrowLeft: () => shown[at - 1],
    ArrowDown: () => nearest(event.target, shown, 1),
    ArrowUp: () => nearest(event.target, shown, -1),
    Home: () => shown[0],
    End: () => shown.at(-1),
  };
  if (at < 0 || !Object.hasOwn(moves, event.key) || event.altKey) return;
  event.preventDefault();
  const next = moves[event.key]();
  if (next) {
    setTabStop(stops, next);
    next.focus();
  }
}

/** The closest stop on the next line, below (1) or above (-1). */
function nearest(from, stops, direction) {
  const here = from.getBoundingClientRect();
  const beyond = stops
    .map((stop) => {
      const box = stop.getBoundingClientRect();
      const down = (direction * (box.top + box.bottom - here.top - here.bottom)) / 2;
      const aside = Math.max(0, box.left - here.right, here.left - box.right);
      return { stop, down, aside };
    })
    .filter(({ down }) => down > here.height / 2);
  const line = beyond.reduce((least, { down }) => Math.min(least, down), Infinity) + here.height / 2;
  return beyond.filter(({ down }) => down <= line).sort((a, b) => a.aside - b.aside)[0]?.stop;
}
