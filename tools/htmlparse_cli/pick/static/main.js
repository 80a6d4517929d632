// Send what the user does to the command, and show the state that comes back.

import { get, inTurn, post } from "./api.js";
import { actionCard, fieldCard, offerCard, readyCard } from "./cards.js";
import { byId, element, options, update } from "./dom.js";
import { refreshFit } from "./fit.js";
import { showNextSteps } from "./saved.js";
import { setUpSource, showSource } from "./source.js";

const vocabulary = await get("vocabulary");

async function show(state) {
  const { fields, actions, current } = state;
  document.title = `${state.file} · htmlparse pick`;
  byId("file").textContent = state.file;
  byId("unsaved").textContent = state.is_unsaved ? "not saved" : "";
  byId("undo").disabled = !state.can_undo;
  byId("save").disabled = !fields.length;
  byId("start").hidden = fields.length + actions.length > 0 || Boolean(state.offer);
  byId("problem").hidden = !state.problem;
  byId("problem").textContent = state.problem;
  byId("board").value = state.board;
  update(byId("cards"), [
    ...fields.map((field) => fieldCard(field, vocabulary, current)),
    ...actions.map((action) => actionCard(action, current)),
  ]);
  update(byId("ready"), state.ready.map(readyCard));
  update(byId("offer"), state.offer ? [offerCard(state.offer)] : []);
  refreshFit(state.is_valid);
  await showSource(state);
}

function say(text, isError = false) {
  byId("status").className = isError ? "error" : "quiet";
  byId("status").textContent = text;
}

/** `body` is called when its turn comes, since a change before it may rename what it is about. */
function send(name, body = () => ({}), onError = (error) => say(error.message, true)) {
  return inTurn(async () => {
    const { said, state, next } = await post(name, body());
    const hadFocus = document.activeElement.closest("aside");
    await show(state);
    if (hadFocus) keepFocus();
    say(said);
    if (name !== "edit") {
      document.querySelector(state.offer ? ".offer" : ".current")?.scrollIntoView({ block: "nearest" });
    }
    if (next) showNextSteps(next);
  }).catch(onError);
}

/** The button that was pressed may be gone, and Tab would then start again from the top. */
function keepFocus() {
  const { activeElement } = document;
  if (activeElement !== document.body && activeElement.offsetParent && !activeElement.disabled) return;
  (document.querySelector(".current .name") ?? byId("scroller")).focus({ preventScroll: true });
}

function subjectOf(control) {
  const { kind, name } = control.closest(".card").dataset;
  return { kind, name, column: control.closest(".column")?.dataset.column };
}

function edit({ target }) {
  const { value, dataset: { key } } = target;
  target.setCustomValidity("");
  send("edit", () => ({ ...subjectOf(target), key, value }), (error) => {
    say(error.message, true);
    target.setCustomValidity(error.message);
    target.reportValidity();
  });
}

function press({ target }) {
  const button = target.closest("[data-do]");
  if (!button) return;
  const body = { ...subjectOf(button), number: Number(button.dataset.number ?? 0) };
  send(button.dataset.do, () => body);
}

function save(replace = false) {
  const typedIn = document.activeElement;
  if (typedIn.matches("input, textarea")) {
    typedIn.blur(); // so that what is being typed counts
    typedIn.focus();
  }
  send("save", () => ({ replace }), (error) =>
    error.kind === "changed" ? ask("changed", () => save(true)) : say(error.message, true));
}

function ask(id, onConfirm) {
  const dialog = byId(id);
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue && onConfirm(dialog.querySelector("form"));
  dialog.showModal();
}

function read(login, path = byId("address").elements.path.value) {
  say("Reading the device…");
  send("read", () => ({ path, ...login }));
}

function logIn(form) {
  read(Object.fromEntries(new FormData(form)));
  form.elements.password.value = "";
}

function onShortcut(event) {
  if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
  const isTyping = event.target.ownerDocument === document && event.target.matches("input, textarea");
  if (event.key === "s") save();
  else if (event.key === "z" && !isTyping) send("undo");
  else return;
  event.preventDefault();
}

setUpSource({ onPick: (spot, version) => send("pick", () => ({ spot, version })), onShortcut, inTurn });
byId("board").append(...options(vocabulary.boards.map((name) => [name, name])));
byId("units").append(...vocabulary.units.map((value) => element("option", { value })));
byId("cards").onchange = edit;
byId("scroller").onclick = press;
byId("ready").onclick = ({ target: { dataset: { ready } } }) => ready && send("ready", () => ({ name: ready }));
byId("undo").onclick = () => send("undo");
byId("draft").onclick = () => {
  say("Drafting…");
  send("draft");
};
byId("save").onclick = () => save();
byId("open-login").onclick = () => ask("login", logIn);
byId("board").onchange = ({ target: { value } }) => send("board", () => ({ name: value }));
byId("pages").onchange = ({ target: { value } }) => send("show", () => ({ number: Number(value) }));
byId("loads").onclick = ({ target: { dataset: { path } } }) => path && read({}, path);
byId("address").onsubmit = (event) => {
  event.preventDefault();
  read();
};
document.onkeydown = onShortcut;
inTurn(async () => show(await get("state"))).catch((error) => say(error.message, true));
