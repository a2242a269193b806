// Modal dialogs: questions, forms, and lists to choose from.

import { $, attempt, button, h, newId, say, toastPlace } from "./dom.js";

function modal(title, content, buttons, { onsubmit, wide } = {}) {
  const id = newId();
  const onclose = () => {
    // A message outlives the dialog that it was shown over.
    const note = $(".toast", box);
    box.remove();
    if (note) toastPlace().append(note);
    // Chrome gives an input its focus back without its caret, and then drops what is typed.
    const focused = document.activeElement;
    focused?.blur();
    focused?.focus({ preventScroll: true });
  };
  const box = h(
    "dialog",
    { "aria-labelledby": id, class: wide && "wide", onclose },
    h(
      "form.stack",
      { onsubmit: (event) => (event.preventDefault(), onsubmit?.()), novalidate: true },
      h("h2", { id }, title),
      content,
      h(".row.end.dialog-buttons", buttons),
    ),
  );
  document.body.append(box);
  box.showModal();
  return box;
}

/**
 * Ask a question. `choices` are [{ label, value, kind }], and the promise gives the chosen one's
 * `value` (by default true), or null. The focus is on `cancel`, so a second Enter does no harm.
 */
export function ask(title, content, choices, { cancel = "Cancel" } = {}) {
  return new Promise((resolve) => {
    const choice = ({ label, value = true, kind }) =>
      button(label, () => (box.close(), resolve(value)), { class: kind });
    const back = choice({ label: cancel, value: null });
    const text = typeof content === "string" ? h("p", content) : content;
    const box = modal(title, text, [back, choices.map(choice)]);
    box.addEventListener("close", () => resolve(null));
    back.focus();
  });
}

/** Ask before something is lost. `label` is the button that goes ahead. */
export const confirmLoss = (title, text, label, options) =>
  ask(title, text, [{ label, kind: "danger" }], options);

/**
 * A modal dialog. With `submit` it is a form that closes when that gives anything but false, and
 * otherwise shows the error: `onerror` may place it, and returns what is left to say.
 * Esc asks before it drops what was typed. The dialog's `run(action)` is `submit` for other buttons.
 */
export function dialog(
  title,
  content,
  { submit, label = "Save", kind = "primary", wide, onerror } = {},
) {
  const failure = h("p.notice.bad", { role: "alert", hidden: true });
  const run = attempt(async (action) => {
    say(failure);
    try {
      if ((await action()) !== false) box.close();
    } catch (error) {
      if (error.status === undefined || !box.open) throw error;
      say(failure, onerror ? onerror(error) : error.message);
    }
  });
  const buttons = [
    failure,
    button(submit ? "Cancel" : "Close", () => box.close()),
    submit && h("button", { type: "submit", class: kind }, label),
  ];
  const box = modal(title, content, buttons, { onsubmit: () => submit && run(submit), wide });
  if (submit) guardTyping(box);
  return Object.assign(box, { run });
}

function guardTyping(box) {
  let typed = false;
  const leave = async (event) => {
    if (!typed || !event.cancelable) return;
    event.preventDefault();
    const back = { cancel: "Keep editing" };
    if (await confirmLoss("Drop what you entered?", null, "Drop it", back)) box.close();
  };
  box.addEventListener("input", () => (typed = true));
  // A browser lets a page refuse `cancel` only once in a row, so Esc is caught before that.
  box.addEventListener("keydown", (event) => event.key === "Escape" && leave(event));
  box.addEventListener("cancel", leave);
}

/**
 * Offer saved things to use or delete. Each of `items` has a `name` and a `line` on it, `use` and
 * `forget` to do those, and the `warning` that comes before deleting. `notes` go under the list.
 */
export function chooseFrom(title, verb, items, notes) {
  const rows = items.map(({ name, line, use, warning, forget }) => {
    const remove = async () => {
      if (!(await confirmLoss(...warning, "Delete"))) return;
      await forget();
      row.remove();
    };
    const row = h(
      "li",
      h(".grow", h("strong", name), h("p.muted", line)),
      button(verb, () => (box.close(), use()), { "aria-label": `${verb} ${name}` }),
      button("Delete", remove, { class: ["quiet", "danger"], "aria-label": `Delete ${name}` }),
    );
    return row;
  });
  const box = dialog(title, [rows.length > 0 && h("ul.list", rows), notes]);
}
