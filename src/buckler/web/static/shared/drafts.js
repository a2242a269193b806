// Work in progress, kept in the browser. A tab comes back to its own after a reload, a new tab
// begins with a copy of the latest, and no tab's save takes the place of another's.

import { chooseFrom } from "./dialogs.js";
import { h } from "./dom.js";
import { readLocal, readSession, stored } from "./storage.js";
import { moment } from "./words.js";

const MOST = 20;

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** The drafts of one page. A draft's value is anything that JSON can hold. */
export class Drafts {
  constructor(name) {
    this.prefix = `draft:${name}:`;
    this.own = readSession(this.prefix);
    // Without its key, since the tab that made it may be open still.
    if (!this.own && this.latest) this.own = { value: this.latest };
  }

  /** A copy of this tab's draft, or null. */
  get value() {
    return structuredClone(this.own?.value ?? null);
  }

  /** The draft that was changed last, in whatever tab, or null. */
  get latest() {
    return this.#all()[0]?.value ?? this.value;
  }

  /** Keep a change to this tab's draft. If another tab has changed it too, they part ways. */
  save(value) {
    const untouched = this.own?.key && same(readLocal(this.own.key), this.own);
    if (!same(value, this.own?.value)) this.#write(untouched && this.own.key, value);
    else this.#hold(this.own);
  }

  /** Begin another draft. The last one is then among `others`, and is returned if there is one. */
  begin(value) {
    const last = this.own && this.#write(this.#keyOf(this.own.value), this.own.value);
    this.#write(this.#keyOf(value), value);
    return last && last.key !== this.own.key ? last : null;
  }

  /** The drafts besides this tab's, the latest first, each with its `value` and its time `at`. */
  others() {
    return this.#all().filter(({ value }) => !same(value, this.own?.value));
  }

  #all() {
    const keys = stored(() => Object.keys(localStorage)) ?? [];
    const drafts = keys.filter((key) => key.startsWith(this.prefix)).map(readLocal);
    return drafts.filter((draft) => draft?.value).sort((one, other) => other.at - one.at);
  }

  #keyOf(value) {
    return this.#all().find((draft) => same(draft.value, value))?.key;
  }

  #hold(draft) {
    this.own = draft;
    stored(() => sessionStorage.setItem(this.prefix, JSON.stringify(draft)));
  }

  #write(known, value) {
    const key = known || this.prefix + Math.random().toString(36).slice(2);
    const at = Math.max(Date.now(), (this.own?.at ?? 0) + 1);
    this.#hold({ key, at, value: structuredClone(value) });
    stored(() => localStorage.setItem(key, JSON.stringify(this.own)));
    if (!known) for (const old of this.#all().slice(MOST)) localStorage.removeItem(old.key);
    return this.own;
  }
}

/** Offer the other drafts. `describe(value)` gives a title and a line, and `use` gets the value. */
export function chooseDraft(drafts, describe, use) {
  const items = drafts.others().map(({ key, at, value }) => {
    const [name, line] = describe(value);
    return {
      name,
      line: `${line} · ${moment(at)}`,
      use: () => use(value),
      warning: [`Delete the draft ${name}?`, line],
      forget: () => localStorage.removeItem(key),
    };
  });
  const note = `${items.length ? "" : "None yet. "}This browser keeps your latest ${MOST} drafts.`;
  chooseFrom("Other drafts", "Open", items, h("p.muted", note));
}
