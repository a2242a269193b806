// The dialog that sends the survivors on. It shows who will be in the fight before it starts.

import { encounterUrl, get, post } from "./api.js";
import { dialog } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { field, fieldInput } from "./fields.js";
import { checkFight, keptDraft, openFightFile } from "./fight-file.js";
import { capital } from "./words.js";

const choice = (name, label, choices, table, onchange) =>
  fieldInput(field(name, label, "choice", { choices }), table, { onchange });

/** The fights that the survivors can meet: { label, text } by key. */
async function fightsOnOffer(id) {
  const urls = [encounterUrl(id), "/api/rules", "/api/examples"];
  const [{ game }, allRules, examples] = await Promise.all(urls.map((url) => get(url)));
  const fights = new Map([["anew", { label: "the beaten sides, anew" }]]);
  const draft = keptDraft() && (await checkFight(keptDraft()));
  if (draft?.text && draft.form?.game === game)
    fights.set("draft", { label: "the fight in the builder", text: draft.text });
  for (const { name, title, rules, text } of examples) {
    if (!allRules.some((each) => each.name === rules && each.game === game)) continue;
    fights.set(`example ${name}`, { label: `example: ${title}`, text });
  }
  return fights;
}

function sideBoxes(legend, sides, use) {
  const onchange = () =>
    use(sides.filter((_, place) => inputs[place].checked).map((it) => it.name));
  const inputs = sides.map(({ name, joins }) =>
    h("input", { type: "checkbox", checked: joins, onchange, "data-key": `${legend} ${name}` }),
  );
  const labels = sides.map(({ name }, place) => h("label", inputs[place], name));
  return sides.length > 1 && h("fieldset.boxes", h("legend", legend), labels);
}

function lineup({ going_on: goingOn, joining, left_out: leftOut, rules_label: rules }) {
  const grouped = (fighters, by) =>
    [...new Set(fighters.map((each) => each[by]))].map((key) => {
      const names = fighters.filter((each) => each[by] === key).map(({ name }) => name);
      return h("p", names.join(", "), names.join() !== key && h("span.muted", ` (${key})`));
    });
  const rows = {
    "Going on": grouped(goingOn, "side"),
    Joining: grouped(joining, "side"),
    "Left out": grouped(leftOut, "reason"),
    Rules: [rules],
  };
  const row = ([term, lines]) => lines.length > 0 && [h("dt", term), h("dd", lines)];
  return h("dl.terms", Object.entries(rows).map(row));
}

export async function secondFight({ id }) {
  const url = `${encounterUrl(id)}/again`;
  const fights = await fightsOnOffer(id);
  const chosen = { carry: "yes", foes: "anew" };
  const [top, plan] = [h(".fields"), h(".stack", { "aria-live": "polite" })];
  const request = () => {
    const { carry, foes, ...rest } = chosen;
    return { carry: carry === "yes", fight: fights.get(foes).text, ...rest };
  };

  const planned = (preview) => {
    const { kept_rules: kept, file_rules: ofFile, notes, problem } = preview;
    const choose = (key) => (value) => ((chosen[key] = value), showPlan());
    const rules = { rules: preview.rules };
    const both = { keep: `this fight's: ${kept}`, file: `theirs: ${ofFile}` };
    return [
      sideBoxes("Of this fight, these go on", preview.survivors, choose("survivors")),
      sideBoxes("Of the other, these join", preview.sides, choose("sides")),
      ofFile &&
        (ofFile !== kept || notes.length > 0) &&
        choice("rules", "Under the rules", both, rules, () => choose("rules")(rules.rules)),
      lineup(preview),
      notes.map((note) => h("p.muted", capital(note))),
      problem && h("p.notice.warn", capital(problem)),
    ];
  };
  let latest;
  const showPlan = async () => {
    const asked = (latest = post(`${url}/preview`, request()));
    const shown = await asked.then(planned, ({ message }) => h("p.notice.warn", capital(message)));
    if (asked === latest) fill(plan, shown);
  };
  const meet = () => {
    delete chosen.sides;
    delete chosen.rules;
    const carry = { yes: "keep their wounds and wear", no: "start fresh" };
    const foes = new Map([...fights].map(([key, { label }]) => [key, label]));
    fill(
      top,
      choice("carry", "The survivors", carry, chosen, showPlan),
      choice("foes", "They meet", foes, chosen, meet),
    );
    return showPlan();
  };

  const useFile = async (_, text) => {
    await post(`${url}/preview`, { fight: text });
    fights.set("file", { label: "those of the file", text });
    chosen.foes = "file";
    await meet();
  };
  const submit = async () => location.assign(`/encounters/${(await post(url, request())).id}`);

  await meet();
  dialog(
    "A second fight",
    [
      top,
      h(
        ".row",
        button("Meet those of a fight file", () => openFightFile(useFile, { foes: true })),
      ),
      plan,
      h("p.muted", "This fight's record stays as it is. The players' links move to the new one."),
    ],
    { label: "Start it", submit, wide: true, onerror: ({ message }) => capital(message) },
  );
}
