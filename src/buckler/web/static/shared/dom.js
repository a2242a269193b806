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

/** Replace an element's children. Focus and caret stay in the control with the same data-key. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  const { dataset, selectionStart, selectionEnd } = focused || {};
  element.replaceChildren(...present(children));
  const twin = dataset?.key && $(`[data-key="${CSS.escape(dataset.key)}"]`, element);
  if (twin) twin.focus({ preventScroll: true });
  if (twin && selectionStart != null && twin.selectionStart != null) {
    twin.setSelectionRange(selectionStart, selectionEnd);
  }
  return element;
}

/** Show `text` in an element, or hide it if there is none. */
export function say(element, text = "") {
  // An alert is read aloud again whenever its text is set.
  if (element.textContent !== text) element.textContent = text;
  element.hidden = !text;
}

let ids = 0;
export const newId = () => `id-${++ids}`;

export const button = (label, onclick, attributes = {}) =>
  h("button", { onclick: attempt(onclick), ...attributes }, label);

export const notices = (lines, kind) => lines.map((line) => h("p.notice", { class: kind }, line));

export function bullets(items) {
  const rows = items.map((item) => h("li", item));
  return h("ul.bullets", rows);
}

/** A table whose `head` stands over all columns but the first, which names the `rows`. */
export const grid = (tag, head, rows) =>
  h(tag, h("thead", h("tr", h("td"), head)), h("tbody", rows));

export const sideColor = (place) => `var(--side-${place % 6})`;

// Anything outside an open dialog is dimmed, and hidden from screen readers.
export const toastPlace = () =>
  [...document.querySelectorAll("dialog[open]")].pop() ?? $("#toasts");

export function toast(message, kind = "") {
  const note = h("p.toast", { class: kind, role: kind === "bad" && "alert" }, message);
  $(".toast")?.remove();
  toastPlace().append(note);
  setTimeout(() => note.remove(), kind === "bad" ? 10000 : 4000);
}

/** An error that the page finds for itself, to be shown like a refusal by the server. */
export const refusal = (message) =>
  Object.assign(new Error(message), { status: 422, problems: [] });

/** Show an error. One with no `status` is no refusal by the server, but a fault of the page's. */
export function showFailure(error) {
  const refused = error.status !== undefined;
  if (!refused) console.error(error);
  toast(refused ? error.message : "The page could not do that. Reload it, and try again.", "bad");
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
      showFailure(error);
    } finally {
      busy = false;
    }
  };
}

/** Ask for a file, and hand it to `use`. Any is offered: iOS greys out suffixes that it does not know. */
export function pickFile(use) {
  const input = h("input", { type: "file" });
  input.onchange = attempt(() => input.files[0] && use(input.files[0]));
  input.click();
}

/** Put `text` in an input as typing it would. */
export function insertText(input, text) {
  input.focus();
  input.setRangeText(text, input.selectionStart, input.selectionEnd, "end");
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

const KEY_NAMES = { "-": ["−", "minus"], "+": ["+", "plus"], d: ["d", "d"], " ": ["␣", "space"] };

/**
 * Give `input` a phone's number pad. That has only digits on an iPhone, so a touch screen gets a
 * button for each of `keys`, out of "-+d ". Returns what to put in the page in the input's place.
 */
export function numeric(input, keys = "") {
  input.inputMode = "numeric";
  const key = (text) => {
    const onclick = () => insertText(input, text);
    // The input keeps the focus, and so the phone its keyboard.
    const onmousedown = (event) => event.preventDefault();
    const [sign, name] = KEY_NAMES[text];
    const unfocused = { onmousedown, tabindex: -1, "data-repeats": true };
    return h("button", { onclick, "aria-label": `Type ${name}`, ...unfocused }, sign);
  };
  return keys ? h("span.numeric", input, [...keys].map(key)) : input;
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

export const touchScreen = () => matchMedia("(pointer: coarse)").matches;

/** A button that a key presses too, on the pages of an encounter. */
export const keyed = (key, label, onclick, attributes = {}) =>
  button([label, h("kbd", { "aria-hidden": "true" }, key)], onclick, {
    "aria-keyshortcuts": key,
    "data-key": key,
    ...attributes,
  });
