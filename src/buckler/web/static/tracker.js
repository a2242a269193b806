// The referee's tracker: the shared stage, with his tools around it.

import { get } from "./api.js";
import { $, button, dialog, fill, h, keyed } from "./dom.js";
import { playerLinks } from "./links.js";
import { encounterUrl, exportLink, rename, secondFight } from "./manage.js";
import { Outlook } from "./outlook.js";
import { Overrules } from "./overrules.js";
import { focusPrompt } from "./prompt.js";
import { follow } from "./stage.js";

const KEYS = [
  ["1 to 9, 0", "Make that choice. The arrow keys and Enter do it too."],
  ["digits, Enter", "Give the dice as thrown. Enter alone has them rolled."],
  ["R", "Roll the whole exchange."],
  ["W", "Add the referee's word: a modifier, side, rear, unseen."],
  ["U, Y", "Undo, redo."],
  ["F", "Go to the fighters. Enter on a name overrules anything about him."],
  ["L", "Go to the last roll in the log, to correct it."],
  ["D, M, N, A", "Deal damage, add a modifier, write a note, add a fighter."],
  ["C", "Show or hide the chance of winning and the best choice."],
  ["P", "Player links."],
  ["Esc", "Back to the question."],
];

const url = encounterUrl(location.pathname.split("/").at(-1));
const referee = {
  overrule: (overrule) => overrules.send(overrule),
  editFighter: (fighter) => overrules.edit(fighter),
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
const live = follow({ url, steps: `${url}/steps`, shown, referee });
const overrules = new Overrules(url, live);
const outlook = new Outlook(url, live);

function shown(state) {
  showTitle(state);
  showTools();
  outlook.update();
}

function showTitle({ title, rules, id }) {
  $("#title").textContent = title;
  $("#subtitle").textContent = `${rules} · ${id}`;
  document.title = `${title} · buckler`;
}

function more() {
  const then = (action) => () => (box.close(), action());
  const box = dialog("This encounter", [
    h(
      ".row",
      button(
        "Rename",
        then(() => rename(live.state, showTitle)),
      ),
      exportLink(live.state),
      button(
        "Start a second fight",
        then(() => secondFight(live.state)),
      ),
    ),
    h(
      "dl.keys",
      KEYS.map(([keys, what]) => [h("dt", keys), h("dd", what)]),
    ),
  ]);
}

function showTools() {
  const { can_undo: canUndo, can_redo: canRedo, fighters } = live.state;
  const chances = () => {
    outlook.toggle();
    showTools();
  };
  fill(
    $("#tools"),
    h(
      ".group",
      keyed("U", "Undo", () => live.send(`${url}/undo`), { disabled: !canUndo }),
      keyed("Y", "Redo", () => live.send(`${url}/redo`), { disabled: !canRedo }),
    ),
    h(
      ".group",
      keyed("D", "Damage", () => overrules.damage()),
      keyed("M", "Modifier", () => overrules.modifier()),
      keyed("N", "Note", () => overrules.note()),
      keyed("A", "Add", () => overrules.add(), { "aria-label": "Add a fighter" }),
    ),
    h(
      ".group",
      keyed("C", "Chances", chances, { "aria-pressed": String(outlook.on) }),
      keyed("P", "Players", () => playerLinks(url, fighters)),
      keyed("?", "More", more),
    ),
    keyed("F", "Fighters", () => $(".fighter .name")?.focus(), { hidden: true }),
    keyed("L", "Log", () => [...document.querySelectorAll("#log li button")].at(-1)?.focus(), {
      hidden: true,
    }),
  );
}

addEventListener("keydown", ({ key }) => key === "Escape" && !$("dialog[open]") && focusPrompt());
// A dialog gives the focus back to whatever opened it, but the next thing to do is to answer.
addEventListener(
  "close",
  () => !$("dialog[open]") && !matchMedia("(pointer: coarse)").matches && focusPrompt(),
  true,
);
