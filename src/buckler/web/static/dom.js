// Building pages. Text always enters as text nodes, so no name is ever read as markup.

export const $ = (selector, root = document) => root.querySelector(selector);

const present = (children) =>
  children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");

/** An element: h("button.primary", { onclick }, "Go"). The attributes may be left out. */
export function h(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name || "div");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  if (name === "button") element.type = "button";
  if (classes.length) element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "class") element.classList.add(...present([value]));
    // The content security policy forbids style attributes, but not properties.
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** Replace an element's children. Focus stays on the control with the same data-key. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (focused) $(`[data-key="${CSS.escape(focused)}"]`, element)?.focus({ preventScroll: true });
  return element;
}

let ids = 0;
export const newId = () => `id-${++ids}`;

export const button = (label, onclick, attributes = {}) =>
  h("button", { onclick: attempt(onclick), ...attributes }, label);

export function toast(message, kind = "") {
  const note = h("p.toast", { class: kind, role: kind === "bad" && "alert" }, message);
  $(".toast")?.remove();
  // Anything outside an open dialog is dimmed, and hidden from screen readers.
  ($("dialog[open]:last-of-type") ?? $("#toasts")).append(note);
  setTimeout(() => note.remove(), kind === "bad" ? 10000 : 4000);
}

/** An event handler whose failure is shown, and which ignores events while it is at work. */
export function attempt(action) {
  let busy = false;
  return async (...values) => {
    if (busy) return;
    busy = true;
    try {
      await action(...values);
    } catch (error) {
      if (error.status === undefined) reportError(error);
      toast(error.message, "bad");
    } finally {
      busy = false;
    }
  };
}

/**
 * A modal dialog. With `submit` it is a form that closes when that succeeds, and otherwise
 * shows the error: `onerror` may place it, and returns what is left to say.
 */
export function dialog(
  title,
  content,
  { submit, label = "Save", kind = "primary", wide, onerror } = {},
) {
  const id = newId();
  const failure = h("p.notice.bad", { role: "alert", hidden: true });
  const send = attempt(async () => {
    try {
      if ((await submit()) !== false) box.close();
    } catch (error) {
      if (error.status === undefined) throw error;
      failure.textContent = onerror ? onerror(error) : error.message;
      failure.hidden = !failure.textContent;
    }
  });
  const onsubmit = (event) => {
    event.preventDefault();
    if (submit) send();
  };
  const box = h(
    "dialog",
    { "aria-labelledby": id, class: wide && "wide", onclose: () => box.remove() },
    h(
      "form.stack",
      { onsubmit, novalidate: true },
      h("h2", { id }, title),
      content,
      h(
        ".row.end.dialog-buttons",
        failure,
        button(submit ? "Cancel" : "Close", () => box.close()),
        submit && h("button", { type: "submit", class: kind }, label),
      ),
    ),
  );
  document.body.append(box);
  box.showModal();
  return box;
}

/** Ask for a file, and hand it to `use`. */
export function pickFile(accept, use) {
  const input = h("input", { type: "file", accept });
  input.addEventListener(
    "change",
    attempt(() => input.files[0] && use(input.files[0])),
  );
  input.click();
}

export function download(name, content, type = "text/plain") {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export function debounce(action, wait = 200) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(action, wait, ...values);
  };
}

/** A chance in percent. One that is not impossible or certain never rounds to look so. */
export function percent(p) {
  if (p > 0 && p < 0.0005) return "<0.1%";
  if (p < 1 && p >= 0.9995) return ">99.9%";
  return `${Number((100 * p).toFixed(1))}%`;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A button that a key presses too, on the pages that stage.js runs. */
export const keyed = (key, label, onclick, attributes = {}) =>
  button([label, h("kbd", { "aria-hidden": "true" }, key)], onclick, {
    "aria-keyshortcuts": key,
    "data-key": key,
    ...attributes,
  });
