// The lab: edits are checked as they are made, and a sound fight gets its figures.

import { get, post, startEncounter } from "./api.js";
import { $, attempt, button, debounce, dialog, download, fill, h } from "./dom.js";
import { editText, openFightFile, readFight } from "./draft.js";
import { fieldInput, fieldInputs, problemText, showProblems } from "./fields.js";
import { FightersForm } from "./fighters-form.js";
import { addedGear, gearEditor, markEdits, rulesEditor, stepNumbers } from "./lab-editors.js";
import { askForFigures, outdate, withhold } from "./lab-figures.js";
import { showJobs } from "./lab-jobs.js";
import { saveRules } from "./lab-saving.js";
import { experiment, keep, open, restore, resume, same, setFields, state } from "./lab-state.js";
import { sweepForm, tournamentForm, wireStudies } from "./lab-studies.js";

const TABS = { rules: "Rules", gear: "Gear", fighters: "Fighters" };
const { fields } = state;
const soon = debounce(check, 20);
const fighters = new FightersForm($("#sheets"), fields, changed);
const drawn = new Map();
let allRules, examples;
let tab = "rules";
let checks = 0;

const gameOf = (name) => allRules.find((rules) => rules.name === name)?.game;
const playable = () => allRules.filter((rules) => rules.playable);
const ownRules = () => playable().flatMap(({ name, game }) => (game === state.game ? [name] : []));

/** Draw a part only if what it shows has changed, so that typing in it is never disturbed. */
function redraw(part, shown, draw) {
  if (drawn.get(part) === JSON.stringify(shown)) return;
  drawn.set(part, JSON.stringify(shown));
  draw();
}

function changed() {
  checks++;
  keep();
  outdate();
  soon();
}

/** The fight has been replaced, so every editor is drawn anew. */
function replaced() {
  drawn.clear();
  return check();
}

async function openFight(content, example = "") {
  const { draft } = await post("/api/lab/check", { fields: content });
  open(draft.form.game, content, example);
  await replaced();
}

async function openExample({ name, text }) {
  await openFight((await readFight(text, name)).fields, name);
}

async function chooseRules(name) {
  const game = gameOf(name);
  if (game !== state.game && !resume(game)) {
    const own = examples.filter((example) => gameOf(example.rules) === game);
    const size = (example) => Object.values(example.sides).flat().length;
    await openExample(own.reduce((least, each) => (size(each) <= size(least) ? each : least)));
  }
  fields.rules = name;
  await replaced();
}

function showSetting() {
  const picked = { rules: fields.rules, fight: state.fight };
  const rules = new Map(playable().map(({ name }) => [name, name]));
  const fights = new Map(examples.map(({ name, title, rules }) => [name, `${title} (${rules})`]));
  if (!state.fight) fights.set("", fields.title ?? "Your fight");
  const help = allRules.find(({ name }) => name === fields.rules)?.description;
  const inputs = [
    { path: ["rules"], label: "Base rules", kind: "choice", choices: rules, help },
    { path: ["fight"], label: "Fight", kind: "choice", choices: fights },
  ];
  const onchange = attempt(({ path }) => {
    if (path[0] === "rules") return chooseRules(picked.rules);
    return picked.fight && openExample(examples.find(({ name }) => name === picked.fight));
  });
  const use = (content) => {
    if (gameOf(content.rules) !== state.game) return openFight(content);
    setFields(content);
    return replaced();
  };
  const asText = whenSound(({ draft }) => editText(draft.fields.title ?? "fight", draft, use));
  fill(
    $("#setting"),
    fieldInputs(inputs, picked, { onchange }),
    h(
      ".row",
      button("Open a fight file", () => openFightFile((content) => openFight(content)), {
        "data-key": "open",
      }),
      button("Edit as text", asText, { "data-key": "text" }),
    ),
  );
}

function showBaseline() {
  const pinned = same(state.pinned, state.opened)
    ? "The fight as it was opened"
    : "The pinned fight";
  const choices = new Map([
    ["", pinned],
    ...ownRules().map((name) => [name, `These fighters under ${name}`]),
  ]);
  const pin = whenSound(() => {
    Object.assign(state, { pinned: structuredClone(fields), against: "" });
    changed();
  });
  const picker = { path: ["against"], label: "Baseline", kind: "choice", choices };
  fill(
    $("#baseline"),
    fieldInput(picker, state, { onchange: changed }),
    button("Pin these edits", pin, { "data-key": "pin", title: "Make them the baseline" }),
  );
}

function showTab(name) {
  tab = name;
  for (const each of Object.keys(TABS)) {
    $(`#${each}`).hidden = each !== tab;
    $(`#tab-${each}`).setAttribute("aria-pressed", each === tab);
  }
}

function showEditors(bench) {
  const { draft, matrix, gear, variables, has_builds: hasBuilds } = bench;
  redraw("rules", [matrix, draft.form.options], () => rulesEditor($("#rules"), bench, changed));
  redraw("gear", [gear, gear.map(addedGear)], () => gearEditor($("#gear"), gear, changed));
  redraw("approach", draft.form.approach, () => {
    const help = "Only bows attack in these.";
    const approach = {
      path: ["approach"],
      label: "Approach rounds",
      kind: "number",
      default: 0,
      help,
    };
    fill(
      $("#approach"),
      draft.form.approach && fieldInputs([approach], fields, { onchange: changed }),
    );
  });
  redraw("tournament", hasBuilds, () => tournamentForm(hasBuilds));
  if (variables.length) {
    redraw("sweep", [variables.map(({ field }) => field), ownRules()], () =>
      sweepForm(variables, ownRules()),
    );
  }
  fighters.show(draft.form);
  $("#tab-gear").hidden = !gear.length;
  if (tab === "gear" && !gear.length) showTab("rules");
}

function showVerdict({ problems, warnings }) {
  showProblems($("#editors"), problems);
  for (const name of Object.keys(TABS)) {
    $(`#tab-${name} .chip`).hidden = !$(`#${name} [aria-invalid=true]`);
  }
  markEdits($("#rules"));
  markEdits($("#gear"));
  $("#reset").disabled = same(fields, state.opened);
  fill(
    $("#problems"),
    problems.slice(0, 3).map((problem) => h("p.notice.bad", problemText(problem))),
    warnings.slice(0, 3).map((warning) => h("p.notice.warn", warning)),
  );
}

/** Check the edits. A reply that comes after a later edit is dropped. */
async function check() {
  const mine = ++checks;
  keep();
  outdate();
  redraw("setting", [fields.rules, state.fight, allRules], showSetting);
  redraw("baseline", [same(state.pinned, state.opened), state.pinned, ownRules()], showBaseline);
  $("#baseline select").value = state.against ?? "";
  const bench = await post("/api/lab/check", { fields }).catch((error) => ({
    draft: { problems: [{ path: [], cause: error.message }], warnings: [] },
  }));
  if (mine !== checks) return;
  if (bench.draft.form) showEditors(bench);
  showVerdict(bench.draft);
  if (bench.draft.problems.length) withhold(problemText(bench.draft.problems[0]));
  else askForFigures(experiment());
}

/** An action that needs a sound fight. Otherwise it goes to the first faulty field. */
function whenSound(action) {
  return async () => {
    const bench = await post("/api/lab/check", { fields });
    if (!bench.draft.problems.length) return action(bench);
    await check();
    const faulty = $("#editors [aria-invalid=true]");
    const within = Object.keys(TABS).find((name) => $(`#${name}`).contains(faulty));
    if (within) showTab(within);
    (faulty ?? $("#figures")).focus();
  };
}

async function listRules() {
  allRules = await get("/api/rules");
}

fill(
  $("#tabs"),
  Object.entries(TABS).map(([name, label]) =>
    button([label, h("span.chip.bad", { hidden: true }, "to mend")], () => showTab(name), {
      id: `tab-${name}`,
    }),
  ),
);
showTab(tab);
wireStudies(whenSound);
$("main").addEventListener("keydown", stepNumbers);
$("#start").onclick = attempt(whenSound(({ draft }) => startEncounter(draft.text)));
$("#download").onclick = attempt(whenSound((bench) => download("house.toml", bench.rules_file)));
$("#save").onclick = attempt(whenSound(() => saveRules(() => listRules().then(replaced))));
$("#reset").onclick = () =>
  dialog("Undo the edits?", h("p", "The rules and the fighters go back to how they were opened."), {
    label: "Undo them",
    submit: () => {
      setFields(state.opened);
      return replaced();
    },
  });

attempt(async () => {
  [examples] = await Promise.all([get("/api/examples"), listRules()]);
  showJobs();
  if (restore()) await check();
  else await openExample(examples.find(({ name }) => name === "duel"));
})();
