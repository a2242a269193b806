// What is done to an encounter as a whole, from the list or from its tracker.

import { call, encounterUrl } from "./api.js";
import { dialog } from "./dialogs.js";
import { h } from "./dom.js";
import { apiLink } from "./downloads.js";
import { field, fieldInputs } from "./fields.js";

export function rename({ id, title }, done) {
  const body = { title };
  const submit = async () =>
    done(await call("PATCH", encounterUrl(id), { title: body.title ?? "" }));
  const inputs = fieldInputs([field("title", "Title", "text")], body);
  dialog("Rename the encounter", inputs, { submit, label: "Rename" });
  inputs.querySelector("input").select();
}

export function remove({ id, title }, done) {
  const submit = async () => done(await call("DELETE", encounterUrl(id)));
  const text = "Its whole record goes, and this cannot be undone. Export it first to keep a copy.";
  dialog(`Delete ${title}?`, h("p", text), { submit, label: "Delete", kind: "danger" });
}

export const exportLink = ({ id, title }, kind) =>
  apiLink("Export", `${encounterUrl(id)}/export`, { class: kind, "aria-label": `Export ${title}` });
