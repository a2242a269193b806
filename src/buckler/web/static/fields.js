// Inputs for the fields that web/forms.py describes, each bound to a place in a plain object.

import { h, newId } from "./dom.js";

export const valueAt = (table, path) => path.reduce((inner, key) => inner?.[key], table);

/** Set a value. `undefined` removes it, and any table that this leaves empty. */
export function setAt(table, [key, ...rest], value) {
  if (rest.length) {
    const inner = table[key] ?? {};
    setAt(inner, rest, value);
    value = Object.keys(inner).length ? inner : undefined;
  }
  if (value === undefined) delete table[key];
  else table[key] = value;
}

function control(field, value, id) {
  if (field.kind === "flag") {
    return h("input", { id, type: "checkbox", checked: Boolean(value ?? field.default) });
  }
  if (field.kind === "choice") {
    const chosen = String(value ?? field.default ?? "");
    const choices =
      field.choices instanceof Map ? field.choices : new Map(Object.entries(field.choices));
    // A value that the rules lack stays in view, beside its error.
    const entries =
      choices.has(chosen) || value == null ? [...choices] : [[chosen, chosen], ...choices];
    const options = entries.map(([word, label]) =>
      h("option", { value: word, selected: word === chosen }, label),
    );
    return h("select", { id }, options);
  }
  // Numbers are typed as text: the server reads them, and says what is wrong with them.
  return h("input", {
    id,
    value,
    placeholder: field.default,
    autocomplete: "off",
    spellcheck: "false",
  });
}

function read(field, input) {
  if (field.kind === "flag")
    return input.checked === Boolean(field.default) ? undefined : input.checked;
  const text = input.value.trim();
  if (text === "") return undefined;
  return field.kind === "number" && /^[+-]?\d{1,15}$/.test(text) ? Number(text) : text;
}

/**
 * A labelled input for one field of `table`, with room for its error.
 * `within` is the table's own path, as the server's problems give it.
 */
export function fieldInput(field, table, { within = [], onchange } = {}) {
  const id = newId();
  const key = JSON.stringify([...within, ...field.path]);
  const input = control(field, valueAt(table, field.path), id);
  input.dataset.key = key;
  input.setAttribute("aria-describedby", `${id}-error ${id}-help`);
  input.addEventListener("input", () => {
    setAt(table, field.path, read(field, input));
    onchange?.(field);
  });
  const label = h("label", { for: id }, field.label);
  return h(
    `.field.${field.kind}`,
    { "data-path": key, title: field.main && field.help },
    field.kind === "flag" ? [input, label] : [label, input],
    h("p.error", { id: `${id}-error` }),
    h("p.help", { id: `${id}-help`, hidden: Boolean(field.main) || !field.help }, field.help),
  );
}

export const fieldInputs = (fields, table, options) =>
  h(
    ".fields",
    fields.map((field) => fieldInput(field, table, options)),
  );

/** Put each problem beside its field under `root`. Returns those that have no field there. */
export function showProblems(root, problems) {
  const boxes = new Map(
    [...root.querySelectorAll("[data-path]")].map((box) => [box.dataset.path, box]),
  );
  const causes = new Map();
  const unplaced = problems.filter((problem) => {
    const box = boxes.get(JSON.stringify(problem.path));
    if (box) causes.set(box, [...(causes.get(box) ?? []), problem.cause]);
    return !box;
  });
  for (const box of boxes.values()) {
    box.querySelector(".error").textContent = causes.get(box)?.join("; ") ?? "";
    box.querySelector("input, select")?.setAttribute("aria-invalid", causes.has(box));
    if (causes.has(box)) box.closest("details")?.setAttribute("open", "");
  }
  return unplaced;
}

export const problemText = ({ line, field, cause }) =>
  [line && `line ${line}`, field, cause].filter(Boolean).join(": ");
