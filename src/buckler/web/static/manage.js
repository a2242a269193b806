// What is done to an encounter as a whole, from the list or from its tracker.

import { call, get, post } from "./api.js";
import { button, dialog, h } from "./dom.js";
import { keptDraft, openFightFile } from "./draft.js";
import { fieldInputs } from "./fields.js";

export const encounterUrl = (id) => `/api/encounters/${encodeURIComponent(id)}`;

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

export async function secondFight({ id }) {
  const chosen = { carry: "yes", foes: "" };
  const draft = keptDraft() && (await post("/api/fights/check", { fields: keptDraft() }));
  const fights = new Map([["", ["the beaten sides, anew"]]]);
  if (draft?.text) fights.set("draft", ["the fight in the builder", draft.text]);
  for (const { name, title, text } of await get("/api/examples"))
    fights.set(name, [`example: ${title}`, text]);
  const start = async (fight) => {
    const next = await post(`${encounterUrl(id)}/again`, { carry: chosen.carry === "yes", fight });
    location.assign(`/encounters/${next.id}`);
  };
  const fields = [
    {
      path: ["carry"],
      label: "The survivors",
      kind: "choice",
      choices: { yes: "keep their wounds and wear", no: "start fresh" },
    },
    {
      path: ["foes"],
      label: "They meet",
      kind: "choice",
      choices: new Map([...fights].map(([key, [label]]) => [key, label])),
    },
  ];
  const fromFile = () => openFightFile((_, text) => start(text));
  dialog(
    "A second fight",
    [
      h("p.muted", "This fight's record stays as it is."),
      fieldInputs(fields, chosen),
      h(".row", button("Meet those of a fight file", fromFile)),
    ],
    { label: "Start it", submit: () => start(fights.get(chosen.foes ?? "")[1]) },
  );
}
