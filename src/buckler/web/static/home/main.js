// The home page: saved encounters, the examples, and the rules.

import { call, get, post, startEncounter } from "../shared/api.js";
import { ask, confirmLoss, dialog } from "../shared/dialogs.js";
import { $, attempt, button, fill, h, notices, pickFile, sideColor, toast } from "../shared/dom.js";
import { exportLink, remove, rename } from "../shared/encounter-actions.js";
import { field, fieldInputs } from "../shared/fields.js";
import { openFightFile, readFight, showRefusedFile, toBuilder } from "../shared/fight-file.js";
import { secondFight } from "../shared/second-fight.js";
import { capital, moment } from "../shared/words.js";

function encounterRow(encounter) {
  const { id, rules_label: rules, round, over, winner, updated, copy } = encounter;
  const title = copy ? `${encounter.title} (copy ${copy})` : encounter.title;
  const status = over ? (winner ? `${winner} won` : "A draw") : `Round ${round}`;
  const resume = over ? "Look back" : "Resume";
  const action = (label, onclick, kind) =>
    button(label, onclick, { class: ["quiet", kind], "aria-label": `${label}: ${title}` });
  return h(
    "li",
    h(
      ".grow",
      h("a.name", { href: `/encounters/${id}` }, title),
      h("p.muted", `${status} · ${rules} · ${moment(updated)} · ${id}`),
    ),
    action("Rename", () => rename(encounter, showEncounters)),
    exportLink(encounter, "quiet"),
    action("Second fight", () => secondFight(encounter)),
    action("Delete", () => remove({ id, title }, showEncounters), "danger"),
    h("a.button", { href: `/encounters/${id}`, "aria-label": `${resume} ${title}` }, resume),
  );
}

let listed = 5;

async function showEncounters() {
  const all = await get("/api/encounters");
  const showAll = () => {
    listed = Infinity;
    return showEncounters();
  };
  $("#your-encounters").hidden = !all.length;
  fill(
    $("#encounters"),
    all.slice(0, listed).map(encounterRow),
    all.length > listed && h("li", button(`Show all ${all.length}`, showAll, { class: "quiet" })),
  );
}

function exampleCard({ name, title, game, rules, sides, text }) {
  const teams = Object.values(sides).map((names, place) => [
    place > 0 && " against ",
    h("strong", { "--side": sideColor(place) }, names.join(", ")),
  ]);
  const edit = async () => toBuilder((await readFight(text, name)).fields);
  return h(
    "li.card.stack",
    h("p.eyebrow", game.toLowerCase() === rules ? game : `${game} · ${rules}`),
    h("h3", title),
    h("p.sides", teams),
    h(
      ".row",
      button("Start", () => startEncounter(text), {
        class: "primary",
        "aria-label": `Start ${title}`,
      }),
      button("Change it first", edit, {
        class: "quiet",
        "aria-label": `Change it first: ${title}`,
      }),
    ),
  );
}

function rulesRow({ name, source, game, description }) {
  const forget = async () => {
    const text = "Encounters that were started under these rules keep their own copy.";
    if (!(await confirmLoss(`Delete ${name}?`, text, "Delete"))) return;
    await call("DELETE", `/api/rules/${encodeURIComponent(name)}`).finally(showRules);
  };
  return h(
    "li",
    h(".grow", h("span.name", name), h(game ? "p.muted" : "p.notice.bad", description)),
    source === "saved" &&
      button("Delete", forget, { class: ["quiet", "danger"], "aria-label": `Delete ${name}` }),
    h("span.chip", source),
  );
}

async function showRules() {
  fill($("#rules"), (await get("/api/rules")).map(rulesRow));
}

async function importEncounter(file) {
  const url = `/api/encounters/import?file=${encodeURIComponent(file.name)}`;
  const chosen = await post(`${url}&copy=false`, file).catch(async (error) => {
    if (!error.copy_of) return showRefusedFile(file.name, error);
    const text = `It is in your list as ${error.copy_of.title}, which stays as it is either way.`;
    const choice = await ask("This encounter is here already", text, [
      { label: "Import a copy", value: "copy" },
      { label: "Open the one here", value: "open", kind: "primary" },
    ]);
    return choice && (choice === "copy" ? post(url, file) : error.copy_of);
  });
  if (chosen) location.assign(`/encounters/${chosen.id}`);
}

async function addRules(file) {
  const save = async (name, replace) => {
    const saved = await post(
      `/api/rules?name=${encodeURIComponent(name)}&replace=${replace}`,
      file,
    );
    await showRules();
    fill($("#rules-news"), notices(saved.warnings, "warn"));
    toast(`Saved. A fight can now name the rules "${saved.name}".`);
  };
  const confirm = (taken, ...others) =>
    ask(
      `Replace the saved rules ${taken}?`,
      "Fights that name them will get this file's. Encounters keep their own copy.",
      [...others, { label: "Replace", value: "replace", kind: "danger" }],
    );
  const askName = (reason) => {
    const asked = {};
    const submit = () =>
      save(asked.name ?? "", false).catch(async (error) => {
        if (!error.taken) throw error;
        return (await confirm(error.taken)) ? save(asked.name, true) : false;
      });
    const input = fieldInputs([field("name", "Name", "text")], asked);
    dialog("Name these rules", [reason && h("p.muted", `${capital(reason)}.`), input], { submit });
  };
  await save(file.name, false).catch(async (error) => {
    if (error.status === 422 && !error.problems.length) return askName(error.message);
    if (!error.taken) return showRefusedFile(file.name, error);
    const choice = await confirm(error.taken, { label: "Keep both", value: "both" });
    if (choice === "both") askName();
    else if (choice) await save(file.name, true);
  });
}

$("#open").onclick = () =>
  openFightFile((fields, _, notes) => toBuilder(fields, notes), { quiet: true });
$("#import").onclick = () => pickFile(importEncounter);
$("#add-rules").onclick = () => pickFile(addRules);

// The lists are drawn again when the Back button brings the page out of the browser's cache.
addEventListener("pageshow", attempt(showEncounters));
addEventListener("pageshow", attempt(showRules));
attempt(async () => fill($("#examples"), (await get("/api/examples")).map(exampleCard)))();
