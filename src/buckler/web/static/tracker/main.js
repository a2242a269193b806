// The referee's tracker: the shared view, with his tools around it.

import { focusPrompt } from "../encounter/prompt.js";
import { follow } from "../encounter/view.js";
import { encounterUrl, get } from "../shared/api.js";
import { dialog } from "../shared/dialogs.js";
import { $, button, fill, h, keyed, showFailure } from "../shared/dom.js";
import { exportLink, rename } from "../shared/encounter-actions.js";
import { secondFight } from "../shared/second-fight.js";
import { editFighter } from "./fighter-dialog.js";
import { playerLinks } from "./links.js";
import { Outlook } from "./outlook.js";
import { Overrules } from "./overrules.js";

const KEYS = [
  ["1 to 9, 0", "Make that choice. The arrow keys and Enter do it too."],
  ["digits, Enter", "Give the dice as thrown. Enter alone has them rolled."],
  ["R", "Roll the whole exchange."],
  ["W", "Add the referee's word: a modifier, side, rear, unseen."],
  ["U, Y", "Undo, redo."],
  ["F", "Go to the fighters. Enter on a name overrules anything about him."],
  ["L", "Go to the last roll in the log, to correct it."],
  ["D, H, M, N, A", "Deal damage, heal, add a modifier, write a note, add a fighter."],
  ["C", "Show or hide the chance of winning and the best choice."],
  ["P", "Player links."],
  ["Esc", "Back to the question."],
];

const url = encounterUrl(location.pathname.split("/").at(-1));
const referee = {
  overrule: (overrule) => overrules.send(overrule),
  editFighter: (fighter) => editFighter(fighter, overrules),
  correct: (line) => overrules.correct(line),
  earlier: (step) => get(`${url}/log?before=${step}`),
  afterTheEnd: () =>
    h(
      ".row",
      button("Start a second fight", () => secondFight(live.state), { class: "primary" }),
      exportLink(live.state),
      h("a.button", { href: "/" }, "All fights"),
    ),
};
const gone = {
  401: ["This page is the referee's", "Open the address that buckler serve printed."],
  404: [
    "There is no such encounter",
    "It may have been deleted. Those that are saved are under Fights.",
  ],
};
const live = follow({ url, steps: `${url}/steps`, shown, gone, referee });
const overrules = new Overrules(url, live);
const outlook = new Outlook(url, live);

function shown(state) {
  showTitle(state);
  showTools(state);
  outlook.update();
}

function showTitle({ title, rules_label: rules, id }) {
  $("#title").textContent = title;
  $("#subtitle").textContent = `${rules} · ${id}`;
  document.title = `${title} · buckler`;
}

function more() {
  const then = (label, action) => button(label, () => (box.close(), action()));
  const box = dialog("This encounter", [
    h(
      ".row",
      then("Rename", () => rename(live.state, showTitle)),
      exportLink(live.state),
      then("Start a second fight", () => secondFight(live.state)),
    ),
    h(
      "dl.terms",
      KEYS.map(([keys, what]) => [h("dt", keys), h("dd", what)]),
    ),
  ]);
}

/** Each press is a step of its own, however quickly it follows the last. */
const travel = (key, label, way) =>
  keyed(key, label, () => void live.send(`${url}/${way}`).catch(showFailure), {
    "data-repeats": true,
  });

// The tools are made once: a button that is replaced while it is held down gets no click.
const undo = travel("U", "Undo", "undo");
const redo = travel("Y", "Redo", "redo");
const chances = keyed(
  "C",
  "Chances",
  () => chances.setAttribute("aria-pressed", outlook.toggle()),
  {
    "aria-pressed": "false",
  },
);
const tools = [
  h(".group", undo, redo),
  h(
    ".group",
    keyed("D", "Damage", () => overrules.damage()),
    keyed("H", "Heal", () => overrules.heal()),
    keyed("M", "Modifier", () => overrules.modifier()),
    keyed("N", "Note", () => overrules.note()),
    keyed("A", "Add", () => overrules.add(), { "aria-label": "Add a fighter" }),
  ),
  h(
    ".group",
    chances,
    keyed("P", "Players", () => playerLinks(url, live)),
    keyed("?", "More", more),
  ),
  keyed("F", "Fighters", () => $(".fighter .name")?.focus(), { hidden: true }),
  keyed("L", "Log", () => [...document.querySelectorAll("#log li button")].at(-1)?.focus(), {
    hidden: true,
  }),
];

function showTools(state) {
  undo.disabled = !state.can_undo;
  redo.disabled = !state.can_redo;
  if (!undo.isConnected) fill($("#tools"), tools);
}

const backToQuestion = () => !$("dialog[open]") && focusPrompt();
addEventListener("keydown", ({ key }) => key === "Escape" && backToQuestion());
// A dialog gives the focus back to whatever opened it, but the next thing to do is to answer.
addEventListener("close", backToQuestion, true);
