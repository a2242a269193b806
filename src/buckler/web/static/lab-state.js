// What is on the bench, for each game, kept across reloads.

import { setAt, valueAt } from "./fields.js";

const KEY = "lab-1";
const OWN = ["format", "title", "rules", "approach", "fighters"];

/**
 * `fields` is the edited fight, `opened` the fight before any edit, and `pinned` the baseline
 * unless `against` names rules. `fight` is the example that was opened, if one was.
 */
export const state = { game: null, fields: {}, opened: {}, pinned: {}, against: "", fight: "" };

let benches = {};

export function keep() {
  benches[state.game] = structuredClone(state);
  try {
    localStorage.setItem(KEY, JSON.stringify({ game: state.game, benches }));
  } catch {
    // Storage is blocked or full, so the edits last only as long as the page.
  }
}

/** The editors hold on to `state.fields`, so its content is replaced and never the object. */
export function setFields(fields) {
  const copy = structuredClone(fields);
  for (const key of Object.keys(state.fields)) delete state.fields[key];
  Object.assign(state.fields, copy);
}

/** Take up a game's bench as it was left. False if there is none. */
export function resume(game) {
  const { fields, ...rest } = benches[game] ?? {};
  if (!Array.isArray(fields?.fighters) || !rest.opened || !rest.pinned) return false;
  setFields(fields);
  Object.assign(state, structuredClone(rest));
  return true;
}

export function restore() {
  try {
    const kept = JSON.parse(localStorage.getItem(KEY));
    benches = { ...kept.benches };
    return resume(kept.game);
  } catch {
    return false;
  }
}

const leaves = (table, path) =>
  table?.constructor === Object
    ? Object.entries(table).flatMap(([key, inner]) => leaves(inner, [...path, key]))
    : [[path, table]];

export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** Put a fight on the bench. The game's edits of the rules stay, and lie over the fight's own. */
export function open(game, fields, fight) {
  const next = structuredClone(fields);
  if (game === state.game || resume(game)) {
    if (state.fields.rules !== state.opened.rules) next.rules = state.fields.rules;
    for (const [path, value] of leaves(state.fields, [])) {
      if (OWN.includes(path[0]) || same(value, valueAt(state.opened, path))) continue;
      // An edit of gear that came with the last fight needs the rest of that piece.
      const piece = path.slice(0, 2);
      const whole = path.length > 2 && valueAt(state.opened, piece) && !valueAt(fields, piece);
      setAt(next, whole ? piece : path, whole ? valueAt(state.fields, piece) : value);
    }
  } else state.against = "";
  setFields(next);
  const [opened, pinned] = [fields, fields].map((each) => structuredClone(each));
  Object.assign(state, { game, fight, opened, pinned });
}

export const experiment = () => ({ fields: state.fields, baseline: state.against || state.pinned });
