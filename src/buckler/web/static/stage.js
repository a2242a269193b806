// What the referee's tracker and a player's view share: drawing a state, and answering its prompt.

import { board } from "./board.js";
import { $, fill, h } from "./dom.js";
import { Live } from "./live.js";
import { Log } from "./log.js";
import { showPrompt } from "./prompt.js";
import { roster, sideColors } from "./roster.js";

const DOUBLE_CLICK = 450;

// The next prompt is drawn within a double click, so its second half would answer that one too.
function ignoreDoubleClicks() {
  let last = -Infinity;
  const touch = matchMedia("(pointer: coarse)");
  const filter = (event) => {
    if (!event.detail || !event.target.closest("button")) return;
    const soon = event.timeStamp - last < DOUBLE_CLICK;
    if (event.detail === 2 || (soon && (event.detail > 2 || touch.matches))) {
      event.stopPropagation();
      event.preventDefault();
    } else last = event.timeStamp;
  };
  addEventListener("click", filter, true);
}

/** A key presses the button that names it in aria-keyshortcuts. */
function pressByKey(event) {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  // Dice are digits, so letters stay keys while the dice are being typed.
  const typing = target.matches("select, input:not([type=checkbox])");
  if (typing && !(target.id === "faces" && /^[a-z?]$/i.test(key))) return;
  const button = key.length === 1 && $(`[aria-keyshortcuts="${CSS.escape(key.toUpperCase())}"]`);
  if (button) event.preventDefault();
  if (button && !event.repeat) button.click();
}

function clock({ round, beat, order }, colors) {
  const next = order.slice(0, 8).map((name) => h("li", { "--side": colors.get(name) }, name));
  return [
    h("p.round", `Round ${round}`, beat && h("span", ` · beat ${beat}`)),
    order.length > 0 &&
      h(
        "ol.order",
        { "aria-label": "Order of play" },
        next,
        order.length > 8 && h("li", `+${order.length - 8}`),
      ),
  ];
}

function trouble(error) {
  const text =
    error?.status === 0
      ? "The server does not answer. Nothing is lost; trying again…"
      : error?.message;
  const notice = $("#trouble");
  if (notice.textContent !== (text ?? "")) notice.textContent = text ?? "";
  notice.hidden = !error;
}

/**
 * Follow the state at `url`, and send answers to `steps`. `shown` is called with each state.
 * The `referee` adds his controls: see roster.js, prompt.js and log.js.
 */
export function follow({ url, steps, shown, referee }) {
  const log = new Log($("#log"), $("#recap"), referee);
  const answer = (given, more) => live.send(steps, { answer: given, ...more });
  const show = (state) => {
    const colors = sideColors(state.fighters);
    $("#stage").hidden = false;
    fill($("#clock"), clock(state, colors));
    fill($("#roster"), roster(state, colors, referee));
    $("#board").hidden = !fill($("#board"), board(state, colors)).hasChildNodes();
    showPrompt(state, colors, answer, referee);
    log.show(state.log);
    shown(state);
  };
  const live = new Live(url, show, trouble);
  ignoreDoubleClicks();
  addEventListener("keydown", pressByKey);
  // Enter held down would answer one prompt after another.
  addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
  );
  return live;
}
