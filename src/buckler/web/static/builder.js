// The builder: a fight in forms, checked by the server as it is typed.

import { get, post, startEncounter } from "./api.js";
import { $, attempt, debounce, dialog, download, fill, h, toast } from "./dom.js";
import { editText, keepDraft, keptDraft, openFightFile } from "./draft.js";
import { fieldInputs, problemText, showProblems } from "./fields.js";
import { FightersForm } from "./fighters-form.js";

const fields = {};
const later = debounce(() => check().catch((error) => toast(error.message, "bad")));
const fighters = new FightersForm($("#fighters"), fields, later);
// Each game's fighters wait here while the other game's rules are chosen.
const setAside = {};
let allRules, game, settingShown;
let checks = 0;

const gameOf = (name) => allRules.find((rules) => rules.name === name)?.game;

async function newFight(rules) {
  const { form } = await post("/api/fights/check", { fields: { rules } });
  const sides = [
    ["Hero", "Heroes"],
    ["Brigand", "Foes"],
  ];
  return {
    rules,
    fighters: sides.map(([name, side]) => ({ name, side, ...structuredClone(form.newcomer) })),
  };
}

async function load(content) {
  for (const key of Object.keys(fields)) delete fields[key];
  Object.assign(fields, content);
  settingShown = null;
  await check();
}

async function changeSetting(field) {
  const chosen = gameOf(fields.rules);
  if (field.path[0] !== "rules" || !game || chosen === game) return later();
  const { title, rules } = fields;
  setAside[game] = { ...fields };
  await load({ ...(setAside[chosen] ?? (await newFight(rules))), title, rules });
}

function showSetting(form) {
  const offered = allRules.filter((rules) => rules.playable);
  const choices = new Map(offered.map(({ name }) => [name, name]));
  const help = offered.find(({ name }) => name === fields.rules)?.description;
  const main = [
    { path: ["title"], label: "Title", kind: "text", default: "A fight" },
    { path: ["rules"], label: "Rules", kind: "choice", choices, help },
    form?.approach && {
      path: ["approach"],
      label: "Approach rounds",
      kind: "number",
      default: 0,
      help: "Only bows attack in these.",
    },
  ].filter(Boolean);
  const options = (form?.options ?? []).map((field) => ({
    ...field,
    path: ["options", ...field.path],
  }));
  const shown = JSON.stringify([main, options]);
  if (shown === settingShown) return;
  settingShown = shown;
  const open = $("#setting details")?.open || Boolean(fields.options);
  const onchange = (field) => attempt(changeSetting)(field);
  fill(
    $("#setting"),
    fieldInputs(main, fields, { onchange }),
    h("details", { open }, h("summary", "Options"), fieldInputs(options, fields, { onchange })),
  );
}

async function check() {
  const mine = ++checks;
  keepDraft(fields);
  const draft = await post("/api/fights/check", {
    fields: { ...fields, title: fields.title ?? "A fight" },
  });
  if (mine !== checks) return draft;
  showSetting(draft.form);
  if (draft.form) {
    game = draft.form.game;
    fighters.show(draft.form);
  }
  const unplaced = showProblems($("#setting"), fighters.showProblems(draft.problems));
  const marked = draft.problems.length - unplaced.length;
  fill(
    $("#verdict"),
    marked > 0 &&
      h("p.notice.bad", marked > 1 ? `${marked} fields need mending.` : "One field needs mending."),
    unplaced.slice(0, 3).map((problem) => h("p.notice.bad", problemText(problem))),
    draft.warnings.slice(0, 3).map((warning) => h("p.notice.warn", warning)),
    !draft.problems.length && !draft.warnings.length && h("p.muted", "Ready to play."),
  );
  return draft;
}

/** A button's action that needs a sound fight. Otherwise it goes to the first faulty field. */
const whenSound = (action) =>
  attempt(async () => {
    const draft = await check();
    if (draft.problems.length) $("[aria-invalid=true]")?.focus();
    else await action(draft);
  });

$("#start").onclick = whenSound((draft) => startEncounter(draft.text));
$("#download").onclick = whenSound((draft) =>
  download(`${draft.fields.title}.toml`, draft.standalone),
);
$("#as-text").onclick = whenSound((draft) => editText(draft.fields.title, draft, load));
$("#open").onclick = () => openFightFile(load);
$("#clear").onclick = () =>
  dialog("Start over?", h("p", "The fighters in these forms are dropped. Saved fighters stay."), {
    label: "Start over",
    submit: async () => load(await newFight(gameOf(fields.rules) ? fields.rules : "tft-block")),
  });

attempt(async () => {
  allRules = await get("/api/rules");
  await load(keptDraft() ?? (await newFight("tft-block")));
})();
