// A fight's fighters as cards of inputs, with saving and reusing them.

import { call, get, post } from "./api.js";
import { $, button, dialog, fill, h, toast } from "./dom.js";
import { fieldInputs, showProblems } from "./fields.js";

/** One fighter's inputs: the usual ones, and the rest folded away. */
export function sheetInputs(fields, table, options) {
  const main = fields.filter((field) => field.main);
  const naming = (field) => ["name", "side", "count"].includes(field.path[0]);
  return [
    fieldInputs(main.filter(naming), table, options),
    fieldInputs(
      main.filter((field) => !naming(field)),
      table,
      options,
    ),
    h(
      "details",
      h("summary", "More"),
      fieldInputs(
        fields.filter((field) => !field.main),
        table,
        options,
      ),
    ),
  ];
}

/** `name`, or the first of `name 2`, `name 3`… that is not taken. */
export function freeName(name, taken) {
  const known = new Set(taken.map((each) => String(each).toLowerCase()));
  const stem = name.replace(/ \d+$/, "");
  for (let number = 2; known.has(name.toLowerCase()); number++) name = `${stem} ${number}`;
  return name;
}

/** Offer the saved fighters of a game. `use` gets the one that is chosen. */
export async function chooseSaved(game, use) {
  const { fighters, unreadable } = await get("/api/fighters");
  const rows = fighters
    .filter((saved) => saved.game === game)
    .map((saved) => {
      const { name, side, ...sheet } = saved.fighter;
      const summary = Object.entries(sheet).map(
        ([key, value]) => `${key} ${value?.name ?? value?.dv ?? value}`,
      );
      const add = () => {
        box.close();
        return use(saved);
      };
      const forget = async () => {
        await call("DELETE", `/api/fighters/${encodeURIComponent(saved.id)}`);
        row.remove();
      };
      const row = h(
        "li",
        h(".grow", h("strong", name), h("p.muted", summary.join(" · ").replaceAll("_", " "))),
        button("Add", add, { "aria-label": `Add ${name}` }),
        button("Delete", forget, { class: ["quiet", "danger"], "aria-label": `Delete ${name}` }),
      );
      return row;
    });
  const none = h("p.muted", "None yet for this game. Press Save on a fighter's card to keep him.");
  const box = dialog("Saved fighters", [
    rows.length ? h("ul.list", rows) : none,
    unreadable.map((cause) => h("p.notice.bad", cause)),
  ]);
}

/**
 * Edits `fields.fighters` in place, where `fields` is a fight file's content, and calls `onchange`.
 * Call `show(form)` with the `form` of POST /api/fights/check, and `showProblems` with its problems.
 */
export class FightersForm {
  constructor(root, fields, onchange) {
    Object.assign(this, { root, fields, onchange });
  }

  /** Draw the cards, unless neither the form nor the list of fighters has changed. */
  show(form) {
    const same = JSON.stringify(form.fighter) === JSON.stringify(this.form?.fighter);
    this.form = form;
    if (!same || this.drawn !== this.fields.fighters) this.#draw();
  }

  /** Returns the problems that are about no fighter's field. */
  showProblems(problems) {
    return showProblems(this.root, problems);
  }

  add(fighter) {
    const { fighters } = this.fields;
    const name = freeName(
      String(fighter.name ?? "Fighter"),
      fighters.map((each) => each.name),
    );
    fighters.push({ ...structuredClone(fighter), name });
    this.#changed();
    $("fieldset:last-of-type input", this.root).select();
    $("fieldset:last-of-type input", this.root).focus();
  }

  #changed() {
    this.#draw();
    this.onchange();
  }

  #draw() {
    this.drawn = this.fields.fighters;
    const newcomer = () => ({ side: this.drawn.at(-1)?.side, ...this.form.newcomer });
    fill(
      this.root,
      h(
        ".sheets",
        this.drawn.map((fighter, place) => this.#card(fighter, place)),
      ),
      h(
        ".row",
        button("Add a fighter", () => this.add(newcomer()), { "data-key": "add" }),
        button("Add a saved fighter", () =>
          chooseSaved(this.form.game, (saved) => this.#addSaved(saved)),
        ),
      ),
    );
  }

  #addSaved({ fighter, gear }) {
    for (const [table, pieces] of Object.entries(gear)) {
      this.fields[table] = { ...pieces, ...this.fields[table] };
    }
    this.add(fighter);
  }

  #card(fighter, place) {
    const legend = h("legend", fighter.name ?? "Fighter");
    const onchange = () => {
      legend.textContent = fighter.name ?? "Fighter";
      this.onchange();
    };
    const save = async () => {
      const saved = await post("/api/fighters", { fields: this.fields, fighter: place });
      toast(`${saved.fighter.name} is saved.`);
    };
    const remove = () => {
      this.drawn.splice(place, 1);
      this.#changed();
      $("[data-key=add]", this.root).focus();
    };
    return h(
      "fieldset.card.sheet",
      legend,
      h(
        ".row.end",
        button("Save", save, { class: "quiet" }),
        button("Copy", () => this.add(fighter), { class: "quiet" }),
        button("Remove", remove, { class: ["quiet", "danger"] }),
      ),
      sheetInputs(this.form.fighter, fighter, { within: ["fighters", place], onchange }),
    );
  }
}
