// What is done to an encounter as a whole, from the list or from its tracker.

import { call, encounterUrl } from "./api.js";
import { dialog, h } from "./dom.js";
import { fieldInputs } from "./fields.js";

export { secondFight } from "./second-fight.js";

export function rename({ id, title }, done) {
  const body = { title };
  const submit = async () =>
    done(await call("PATCH", encounterUrl(id), { title: body.title ?? "" }));
  const inputs = fieldInputs([{ path: ["title"], label: "Title", kind: "text" }], body);
  dialog("Rename the encounter", inputs, { submit, label: "Rename" });
  inputs.querySelector("input").select();
}

export function remove({ id, title }, done) {
  const submit = async () => done(await call("DELETE", encounterUrl(id)));
  const warning = h(
    "p",
    "Its whole record goes, and this cannot be undone. Export it first to keep a copy.",
  );
  dialog(`Delete ${title}?`, warning, { submit, label: "Delete", kind: "danger" });
}

export const exportLink = ({ id, title }, classes) =>
  h(
    "a.button",
    {
      href: `${encounterUrl(id)}/export`,
      download: true,
      class: classes,
      "aria-label": `Export ${title}`,
    },
    "Export",
  );
