// Choosing fighters in a dialog. The fight goes on behind it, so they are held by id, not by name.

import { h, refusal } from "../shared/dom.js";

/** `fighter` as he is in `state`, which may be a later one. */
export function nowIn(state, fighter) {
  const now = state.fighters.find(({ id }) => id === fighter.id);
  if (!now) throw refusal(`${fighter.name} is no longer in the fight, so nothing was done.`);
  return now;
}

/** A checkbox for each fighter. Its `ids()` are those of the ticked ones. */
export function fighterBoxes(legend, live, ticked = []) {
  const boxes = live.state.fighters.map((fighter) => ({
    fighter,
    input: h("input", { type: "checkbox", checked: ticked.some(({ id }) => id === fighter.id) }),
  }));
  const labels = boxes.map(({ fighter, input }) => h("label", input, fighter.name));
  const ids = () =>
    boxes.filter(({ input }) => input.checked).map(({ fighter }) => nowIn(live.state, fighter).id);
  return Object.assign(h("fieldset.boxes", h("legend", legend), labels), { ids });
}
