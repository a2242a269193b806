// The home page: saved encounters, the examples, and the rules on the shelf.

import { call, get, post, startEncounter } from "./api.js";
import { $, attempt, button, dialog, fill, h, pickFile, toast } from "./dom.js";
import { keepDraft, openFightFile, readFight } from "./draft.js";
import { exportLink, remove, rename, secondFight } from "./manage.js";

function toBuilder(fields) {
  keepDraft(fields);
  location.assign("/build");
}

function encounterRow(encounter) {
  const { id, title, rules, round, over, winner, updated } = encounter;
  const status = over ? (winner ? `${winner} won` : "A draw") : `Round ${round}`;
  const when = new Date(updated).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const resume = over ? "Look back" : "Resume";
  const action = (label, onclick, kind) =>
    button(label, onclick, { class: ["quiet", kind], "aria-label": `${label}: ${title}` });
  return h(
    "li",
    h(
      ".grow",
      h("a.name", { href: `/encounters/${id}` }, title),
      h("p.muted", `${status} · ${rules} · ${when} · ${id}`),
    ),
    action("Rename", () => rename(encounter, showEncounters)),
    exportLink(encounter, "quiet"),
    action("Second fight", () => secondFight(encounter)),
    action("Delete", () => remove(encounter, showEncounters), "danger"),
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
  $("#encounters-shelf").hidden = !all.length;
  fill(
    $("#encounters"),
    all.slice(0, listed).map(encounterRow),
    all.length > listed && h("li", button(`Show all ${all.length}`, showAll, { class: "quiet" })),
  );
}

function exampleCard({ name, title, game, rules, sides, text }) {
  const teams = Object.values(sides).map((names, place) => [
    place > 0 && " against ",
    h("strong", { "--side": `var(--side-${place % 6})` }, names.join(", ")),
  ]);
  const edit = async () => toBuilder((await readFight(text, name)).fields);
  return h(
    "li.card",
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
  const submit = async () => {
    await call("DELETE", `/api/rules/${encodeURIComponent(name)}`);
    await showRules();
  };
  const forget = () =>
    dialog(
      `Delete ${name}?`,
      h("p", "Encounters that were started under these rules keep their own copy."),
      {
        submit,
        label: "Delete",
        kind: "danger",
      },
    );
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

$("#open").onclick = () => openFightFile(toBuilder);
$("#import").onclick = () =>
  pickFile(".json", async (file) => {
    const { id } = await post(`/api/encounters/import?file=${encodeURIComponent(file.name)}`, file);
    location.assign(`/encounters/${id}`);
  });
$("#add-rules").onclick = () =>
  pickFile(".toml,.txt", async (file) => {
    const { name } = await post(`/api/rules?name=${encodeURIComponent(file.name)}`, file);
    toast(`Saved. A fight can now name the rules "${name}".`);
    await showRules();
  });

// The list is drawn again when the Back button brings the page out of the browser's cache.
addEventListener("pageshow", attempt(showEncounters));
attempt(async () => fill($("#examples"), (await get("/api/examples")).map(exampleCard)))();
attempt(showRules)();
