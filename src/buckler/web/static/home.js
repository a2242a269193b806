// The home page: saved encounters, the examples, and the rules on the shelf.

import { call, get, post, startEncounter } from "./api.js";
import { $, attempt, button, dialog, fill, h, pickFile, toast } from "./dom.js";
import { keepDraft, openFightFile, readFight } from "./draft.js";

function toBuilder(fields) {
  keepDraft(fields);
  location.assign("/build");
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
      button("Start", () => startEncounter(text), { class: "primary", "aria-label": `Start ${title}` }),
      button("Change it first", edit, { class: "quiet", "aria-label": `Change it first: ${title}` }),
    ),
  );
}

function rulesRow({ name, source, game, description }) {
  const submit = async () => {
    await call("DELETE", `/api/rules/${encodeURIComponent(name)}`);
    await showRules();
  };
  const remove = () =>
    dialog(`Delete ${name}?`, h("p", "Encounters that were started under these rules keep their own copy."), {
      submit, label: "Delete", kind: "danger",
    });
  return h(
    "li",
    h(".grow", h("span.name", name), h(game ? "p.muted" : "p.notice.bad", description)),
    source === "saved" && button("Delete", remove, { class: ["quiet", "danger"], "aria-label": `Delete ${name}` }),
    h("span.chip", source),
  );
}

async function showRules() {
  fill($("#rules"), (await get("/api/rules")).map(rulesRow));
}

$("#open").onclick = () => openFightFile(toBuilder);
$("#add-rules").onclick = () =>
  pickFile(".toml,.txt", async (file) => {
    const { name } = await post(`/api/rules?name=${encodeURIComponent(file.name)}`, file);
    toast(`Saved. A fight can now name the rules "${name}".`);
    await showRules();
  });

attempt(async () => {
  await Promise.all([showRules(), get("/api/examples").then((all) => fill($("#examples"), all.map(exampleCard)))]);
})();
