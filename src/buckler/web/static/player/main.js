// A player's view. It draws only what the server chose to send.

import { follow } from "../encounter/view.js";
import { $, toast } from "../shared/dom.js";

let encounter;

function shown({ id, fighters, pending, rules_label: rules }) {
  if (encounter && encounter !== id) toast("Your link has moved on to another fight.");
  encounter = id;
  const mine = fighters.filter((fighter) => fighter.mine).map(({ name }) => name);
  const asked = ["decision", "roll"].includes(pending.kind);
  $("#title").textContent = mine.join(", ") || "The fight";
  $("#subtitle").textContent = rules;
  document.title = `${asked ? "Your turn" : $("#title").textContent} · buckler`;
}

const gone = {
  403: ["This link has ended", "The referee has taken it back. Ask him for a new one."],
  404: ["This fight is gone", "The referee has deleted it. Ask him for a new link."],
};

follow({ url: "view", steps: "steps", shown, gone });
