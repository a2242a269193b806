// The referee's dialogs: each sends one overrule, which is one step that can be undone.

import { get } from "./api.js";
import { $, button, capital, dialog, fill, h } from "./dom.js";
import { fieldInput, fieldInputs, problemText, showProblems } from "./fields.js";
import { chooseSaved, freeName, sheetInputs } from "./fighters-form.js";

const field = (name, label, kind, more) => ({ path: [name], label, kind, ...more });
const SIGHTS = { hidden: "Nothing", seen: "No numbers", open: "Everything" };

/** Checkboxes for fighters, whose names are kept in the array `chosen`. */
export function fighterBoxes(legend, fighters, chosen) {
  const box = ({ name }) => {
    const onchange = ({ target }) =>
      target.checked ? chosen.push(name) : chosen.splice(chosen.indexOf(name), 1);
    return h(
      "label",
      h("input", { type: "checkbox", checked: chosen.includes(name), onchange }),
      name,
    );
  };
  return h("fieldset.boxes", h("legend", legend), fighters.map(box));
}

export class Overrules {
  constructor(url, live) {
    Object.assign(this, { url, live });
  }

  send(overrule) {
    return this.live.send(`${this.url}/overrules`, { overrule });
  }

  /** A dialog whose inputs are bound to `overrule`. */
  #ask(title, label, overrule, content, options) {
    const onerror = (error) => {
      if (!error.problems.length) return capital(error.message);
      const problems = error.problems.map((each) => ({ ...each, path: each.path.slice(2) }));
      return showProblems(box, problems).map(problemText).join("\n");
    };
    const box = dialog(title, content, {
      label,
      submit: () => this.send(overrule),
      onerror,
      ...options,
    });
    return box;
  }

  damage(...names) {
    const ruling = { do: "damage", fighters: names };
    const fields = [
      field("dice", "Dice or amount", "text", { help: "Such as 2d-1, or 7." }),
      field("faces", "Faces", "text", { help: "Leave it empty to have them rolled." }),
      field("armor", "Armor stops some", "flag", { default: true }),
    ];
    this.#ask("Deal damage", "Deal it", ruling, [
      fieldInputs(fields, ruling),
      fighterBoxes("To", this.live.state.fighters, names),
    ]);
  }

  modifier() {
    const ruling = { do: "modifier", fighters: [] };
    const fields = [
      field("name", "Name", "text", { help: "Such as darkness." }),
      field("amount", "Amount", "number", { help: "Such as -2." }),
      field("rolls", "Applies to", "choice", {
        default: "all",
        choices: { all: "all rolls", attack: "attack rolls", defense: "defense rolls" },
      }),
      field("rounds", "Rounds", "number", { help: "Empty: until you end it." }),
    ];
    this.#ask("Add a modifier", "Add it", ruling, [
      fieldInputs(fields, ruling),
      fighterBoxes("On everyone, or only on", this.live.state.fighters, ruling.fighters),
    ]);
  }

  note() {
    const ruling = { do: "note" };
    const text = field("text", "Note", "text", { help: "Players never see it." });
    this.#ask("Write in the log", "Write it", ruling, fieldInputs([text], ruling));
  }

  async add() {
    const form = await get(`${this.url}/form`);
    const { fighters } = this.live.state;
    const ruling = { do: "add" };
    const sheet = h(".stack");
    const use = (table) => {
      const name = freeName(
        table.name,
        fighters.map((each) => each.name),
      );
      ruling.fighter = { side: fighters.at(-1)?.side, ...table, name };
      fill(sheet, sheetInputs(form.fighter, ruling.fighter));
    };
    use({ name: "Newcomer", ...form.newcomer });
    const saved = button("Use a saved fighter", () =>
      chooseSaved(form.game, ({ fighter }) => use(fighter)),
    );
    const hidden = fieldInput(field("hidden", "Hidden from the players", "flag"), ruling);
    this.#ask("Add a fighter", "Add him", ruling, [sheet, h(".row.between", hidden, saved)], {
      wide: true,
    });
  }

  edit(fighter) {
    const { name, auto, sight } = fighter;
    const values = { ...fighter.fields };
    const ruling = { do: "set", fighter: name, fields: {} };
    const onchange = ({ path: [key], kind }) => {
      const value = values[key] ?? (kind === "flag" ? false : "none");
      if (value === (fighter.fields[key] ?? "none")) delete ruling.fields[key];
      else ruling.fields[key] = value;
    };
    const fields = this.live.state.editable.map(({ name: key, kind, choices = [], help }) =>
      field(key, fieldLabel(key), kind, {
        help,
        main: true,
        choices: new Map(choices.map((it) => [String(it), it])),
      }),
    );
    const atOnce = (overrule) => async () => {
      box.close();
      await this.send(overrule);
    };
    const sights = Object.entries(SIGHTS).map(([word, label]) =>
      button(label, atOnce({ do: "sight", fighters: [name], sight: word }), {
        "aria-pressed": String(word === sight),
      }),
    );
    const actions = h(
      ".row",
      button("Acts now", atOnce({ do: "turn", fighter: name })),
      button("Deal damage", () => (box.close(), this.damage(name))),
      button(
        auto ? "Take him off auto" : "Put him on auto",
        atOnce({ do: "auto", fighters: [name], on: !auto }),
      ),
      button("Remove", atOnce({ do: "remove", fighters: [name] }), { class: "danger" }),
    );
    const submit = () => (Object.keys(ruling.fields).length > 0 ? this.send(ruling) : undefined);
    const box = this.#ask(
      name,
      "Change",
      ruling,
      [
        actions,
        h("fieldset.boxes", h("legend", "What his foes' players see of him"), sights),
        h(".sheet-fields", fieldInputs(fields, values, { onchange })),
      ],
      { wide: true, submit },
    );
    $(".sheet-fields input", box)?.select();
    $(".sheet-fields input", box)?.focus();
  }

  correct({ step, text, dice, faces }) {
    const correction = { revision: this.live.state.revision, step, faces };
    const submit = async () => {
      const state = await this.live.send(`${this.url}/corrections`, correction);
      if (state?.dropped.length) {
        dialog("Some later answers were dropped", [
          h(
            "p",
            "With the new dice they no longer meet the same questions. Undo brings them back.",
          ),
          h(
            "ul",
            state.dropped.map((each) => h("li", each)),
          ),
        ]);
      }
    };
    const input = fieldInputs([field("faces", `The faces of ${dice}`, "text")], correction);
    dialog("Correct a roll", [h("p.muted", text), input], { submit, label: "Correct it" });
    $("input", input).select();
  }
}

const fieldLabel = (key) =>
  capital(key.replace(/[._]/g, " ").replace(/\b(st|dx|pa|dv)\b/, (word) => word.toUpperCase()));
