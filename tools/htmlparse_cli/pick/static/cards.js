// A card for each field and action. main.js acts on their data-key and data-do attributes.

import { counted, element, options } from "./dom.js";

export function fieldCard(field, vocabulary, current) {
  return card("field", field, current,
    heading(field, valueOf(field)),
    messages(field),
    element("div", {}, field.table ? [rows(field.table), columns(field, vocabulary)] : settings(field, vocabulary)),
    source(field));
}

export function actionCard(action, current) {
  const range = ["min", "max", "step"].map((key) => labelled(key, input(key, action[key])));
  return card("action", action, current,
    heading(action, element("span", { class: "value quiet" }, `${action.type} action`)),
    messages(action),
    element("div", { class: "settings", hidden: action.type !== "number" }, range),
    source(action));
}

export function offerCard({ title, choices }) {
  const buttons = choices.map((text, at) =>
    element("button", { "data-do": "accept", "data-number": at }, text));
  return element("div", { class: "card offer" }, element("p", {}, title), buttons);
}

export function readyCard(name) {
  return element("div", { class: "card ready" },
    element("p", {}, "The ready profile ", element("b", {}, name), " reads this already. To use it as it is, give your device ",
      element("code", {}, `"profile": "${name}"`), "."),
    element("button", { "data-ready": name }, `Start from ${name}`));
}

function card(kind, { name }, current, ...parts) {
  const isCurrent = current?.kind === kind && current.name === name;
  return element("article", {
    class: isCurrent ? "card current" : "card",
    "data-kind": kind,
    "data-name": name,
    "aria-label": `${kind} ${name}`,
  }, parts);
}

function heading({ name }, value) {
  return element("div", { class: "bar" },
    input("name", name, { class: "name code", "aria-label": "Name" }),
    value,
    element("button", { class: "remove", "data-do": "remove", "aria-label": `Remove ${name}` }, "×"));
}

function valueOf({ value, unit, table, elsewhere }) {
  const instead = elsewhere ? `from ${elsewhere}` : table ? counted(table.count, "record") : "no value";
  if (value === null) return element("output", { class: "value quiet" }, instead);
  return element("output", { class: "value", title: value }, unit ? `${value} ${unit}` : value);
}

function messages({ error, note, warnings = [] }) {
  return element("div", { hidden: !error && !note && !warnings.length },
    error && element("p", { class: "error" }, error),
    note && element("p", { class: "quiet" }, note),
    warnings.map((text) => element("p", { class: "caution" }, text)));
}

function settings(field, { types, classes, state_classes }) {
  const deviceClasses = classes[field.is_binary ? "binary_sensor" : "sensor"];
  return element("div", { class: "settings" },
    labelled("Type", select("type", field.type, types, "as is")),
    labelled("Unit", input("unit", field.unit, { list: "units" })),
    labelled("Device class", select("device_class", field.device_class, deviceClasses, "none")),
    labelled("State class", select("state_class", field.state_class, state_classes, "none")));
}

function rows({ columns, rows, count }) {
  const line = (tag, cells) => element("tr", {}, cells.map((text) => element(tag, {}, text)));
  return element("div", { class: "rows" },
    element("table", {}, line("th", columns), rows.map((cells) => line("td", cells))),
    count > rows.length && element("p", { class: "quiet" }, `and ${count - rows.length} more`));
}

function columns(field, vocabulary) {
  const column = (it) =>
    element("div", { class: "column", role: "group", "aria-label": `column ${it.name}`, "data-column": it.name },
      heading(it, it.is_key && element("span", { class: "quiet" }, "names each record")),
      !it.is_key && settings(it, vocabulary));
  return element("details", {},
    element("summary", {}, `Edit ${counted(field.columns.length, "column")}`),
    field.columns.map(column));
}

/** How it is found: the other ways to find it, and all of its JSON. */
function source({ locator, json, ways = [] }) {
  const way = ({ locator, text, is_chosen }, at) =>
    element("button", { "data-do": "choose", "data-number": at, "aria-pressed": String(is_chosen) },
      element("code", {}, locator), element("span", { class: "quiet" }, text));
  return element("details", { class: "source" },
    element("summary", {}, ways.length > 1 && `${counted(ways.length - 1, "alternative")} to `, element("code", {}, locator)),
    element("div", { class: "ways" }, ways.length > 1 && ways.map(way)),
    labelled("JSON", element("textarea", { "data-key": "json", spellcheck: "false" }, json)));
}

const labelled = (text, control) => element("label", {}, text, control);

const input = (key, value, more) =>
  element("input", { "data-key": key, value: value ?? "", spellcheck: "false", autocomplete: "off", ...more });

function select(key, chosen, known, nothing) {
  const choices = !chosen || known.includes(chosen) ? known : [chosen, ...known];
  return element("select", { "data-key": key },
    options([["", nothing], ...choices.map((it) => [it, it])], chosen ?? ""));
}
