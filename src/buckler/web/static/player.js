// A player's view. It draws only what the server chose to send.

import { $ } from "./dom.js";
import { follow } from "./stage.js";

function shown({ fighters, pending, rules }) {
  const mine = fighters.filter((fighter) => fighter.mine).map(({ name }) => name);
  const asked = ["decision", "roll"].includes(pending.kind);
  $("#title").textContent = mine.join(", ") || "The fight";
  $("#subtitle").textContent = rules;
  document.title = `${asked ? "Your turn" : $("#title").textContent} · buckler`;
}

follow({ url: "view", steps: "steps", shown });
