// The question at hand: a choice with its odds, a roll, or the end.

import { $, attempt, button, capital, dialog, fill, h, keyed, percent } from "./dom.js";
import { fieldInputs } from "./fields.js";

const WORDS = {
  note: { label: "What he does", kind: "text" },
  modifier: { label: "Modifier", kind: "number", default: 0 },
  from: {
    label: "From",
    kind: "choice",
    default: "front",
    choices: { front: "the front", side: "the side", rear: "the rear" },
  },
  extra_dice: { label: "Extra damage dice", kind: "number", default: 0 },
  cost: { label: "Beats lost", kind: "number" },
  health_cost: { label: "Health that it costs", kind: "number", default: 0 },
  unseen: { label: "Unseen", kind: "flag" },
  no_cover: { label: "No shield or cover", kind: "flag" },
  check: { label: "It needs a roll", kind: "flag" },
};

const wordInputs = (names, word) =>
  fieldInputs(
    Object.entries(WORDS)
      .filter(([name]) => names.includes(name))
      .map(([name, field]) => ({ path: [name], ...field })),
    word,
  );

function refereesWord(names, word) {
  if (!names.length) return null;
  const onclick = (event) => {
    // Once a word is given it stays in view, so that it cannot be sent unnoticed.
    if (details.open && !Object.keys(word).length) return;
    event.preventDefault();
    details.open = true;
    $("input, select", details).focus();
  };
  const onkeydown = (event) => {
    if (event.key !== "Enter" || !event.target.matches("input, select")) return;
    event.preventDefault();
    focusPrompt();
  };
  const key = h("kbd", { "aria-hidden": "true" }, "W");
  const details = h(
    "details.word",
    { onkeydown },
    h("summary", { "aria-keyshortcuts": "W", onclick }, "The referee's word ", key),
    wordInputs(names, word),
  );
  return details;
}

function oddsBar({ outcomes, success }) {
  const parts = outcomes ? Object.entries(outcomes) : [["success", success]];
  const shown = parts.filter(([, chance]) => chance?.p > 0);
  const part = ([name, { p }]) =>
    h("span", { class: `outcome-${name}`, "--share": p, title: `${name} ${percent(p)}` });
  return shown.length > 0 && h("span.odds", { "aria-hidden": "true" }, shown.map(part));
}

function decision({ fighter, options }, send) {
  const word = {};
  const costsDiffer = options.some(({ cost }) => cost !== options[0].cost);
  const other = (option) => {
    const said = {};
    const revision = Number($("#turn").dataset.revision);
    const submit = () => send.now({ ...said, answer: option.id }, { revision });
    dialog(
      `${fighter} does something else`,
      [wordInputs(option.words, said), h("p.muted", capital(option.summary))],
      { submit, label: "Spend the turn" },
    );
  };
  const choice = (option, place) => {
    const choose = () =>
      option.words?.includes("note") ? other(option) : send({ ...word, answer: option.id });
    const bar = option.odds && option.id !== "other" && oddsBar(option.odds);
    const key = place < 10 && String((place + 1) % 10);
    return h(
      "button.option",
      {
        onclick: choose,
        class: (option.id === "other" || !option.summary) && "plain",
        "data-option": option.id,
        "aria-keyshortcuts": key,
      },
      key && h("kbd", { "aria-hidden": "true" }, key),
      h(
        "span.grow",
        h(
          "span.line",
          h(
            "span.line",
            h("b", capital(option.label)),
            costsDiffer && h("span.cost", option.cost),
            h("span.outlook"),
          ),
          option.id !== "other" && h("span.summary", option.summary),
        ),
        bar,
      ),
    );
  };
  const words = options.flatMap(({ words = [] }) => (words.includes("note") ? [] : words));
  return [
    h(".options", { onkeydown: moveByArrow }, options.map(choice)),
    refereesWord(words, word),
  ];
}

function moveByArrow(event) {
  const toward = {
    ArrowDown: "next",
    ArrowRight: "next",
    ArrowUp: "previous",
    ArrowLeft: "previous",
  }[event.key];
  if (!toward) return;
  event.preventDefault();
  event.target[`${toward}ElementSibling`]?.focus();
}

function roll({ dice, add, goal, faces_matter: facesMatter, words = [] }, send) {
  const word = {};
  const input = h("input", {
    id: "faces",
    inputmode: "numeric",
    autocomplete: "off",
    "aria-describedby": "faces-hint refusal",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    send({ ...word, answer: input.value });
  };
  const one = dice.startsWith("1d");
  const hint = one
    ? "Type the number"
    : facesMatter
      ? "Type the faces, such as 223"
      : "Type the faces or their total";
  const submit = h("button.primary", { type: "submit" }, "Roll");
  input.addEventListener(
    "input",
    () => (submit.textContent = input.value.trim() ? "Enter" : "Roll"),
  );
  return h(
    "form.stack",
    { onsubmit },
    h(
      ".throw",
      h(
        "label.dice",
        { for: "faces" },
        h("b", dice, add ? `${add < 0 ? "−" : "+"}${Math.abs(add)}` : ""),
        goal != null && h("small", `against ${goal}`),
      ),
      input,
      submit,
      keyed("R", "Roll the exchange", () => send({ ...word, answer: "roll" })),
    ),
    h(
      "p.muted",
      { id: "faces-hint" },
      `${hint}${add ? `, before the ${add < 0 ? "−" : "+"}${Math.abs(add)}` : ""}. Leave it empty to have it rolled.`,
    ),
    refereesWord(words, word),
  );
}

let drawn = null;

export function showPrompt({ pending, revision, round, beat }, colors, toServer, referee) {
  $("#turn").dataset.revision = revision;
  $("#turn").style.setProperty("--side", colors.get(pending.fighter) ?? "var(--gold)");
  // A change elsewhere that leaves the question as it was must not wipe what is being typed.
  const question = JSON.stringify([round, beat, pending]);
  if (question === drawn) return;
  drawn = question;

  const box = $("#prompt");
  const answer = (...values) => {
    drawn = null;
    return toServer(...values);
  };
  const refusal = h("p.notice.bad", { id: "refusal", role: "alert", hidden: true });
  const send = attempt(async (given) => {
    try {
      await answer(given);
    } catch (error) {
      if (error.status !== 422) throw error;
      Object.assign(refusal, { textContent: capital(error.message), hidden: false });
      $("#faces")?.select();
    }
  });
  send.now = answer;
  const idle =
    [document.body, null].includes(document.activeElement) || box.contains(document.activeElement);
  $("#question").textContent = pending.text;
  $("#turn").dataset.kind = pending.kind;
  fill(
    box,
    pending.paused &&
      h(
        ".row",
        h("p.notice.warn.grow", "Tactics have played a long while without an end."),
        button("Play on", () => answer("")),
      ),
    pending.kind === "decision" && decision(pending, send),
    pending.kind === "roll" && roll(pending, send),
    pending.kind === "end" && referee?.afterTheEnd(),
    refusal,
  );
  // A phone's keyboard would cover the fight each time.
  if (idle && !matchMedia("(pointer: coarse)").matches) focusPrompt();
}

export const focusPrompt = () => $("#faces, .option")?.focus({ preventScroll: true });
