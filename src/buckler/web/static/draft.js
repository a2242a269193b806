// The fight in the builder: kept across reloads, and filled from a file.

import { post } from "./api.js";
import { dialog, fill, h, pickFile } from "./dom.js";
import { problemText } from "./fields.js";

export function keptDraft() {
  try {
    return JSON.parse(sessionStorage.getItem("draft"));
  } catch {
    return null;
  }
}

export function keepDraft(fields) {
  try {
    sessionStorage.setItem("draft", JSON.stringify(fields));
  } catch {
    // Storage is blocked or full, so the draft lasts only as long as the page.
  }
}

export const readFight = (content, name) =>
  post(`/api/fights/read?file=${encodeURIComponent(name)}`, new Blob([content]));

/** Edit a fight file's text until it is sound, then hand its fields and text to `use`. */
export function editText(name, { text, problems }, use) {
  const area = h("textarea.code", { "aria-label": "The fight file", spellcheck: "false" }, text);
  const list = h(".stack", { role: "alert" });
  const show = (found) =>
    fill(
      list,
      found.length > 0 && h("p.notice.bad", found.slice(0, 40).map(problemText).join("\n")),
      found.some(({ path }) => path[0] === "rules") &&
        h(
          "p.muted",
          "For rules of your own, add their file on the Fights page, then give its name here.",
        ),
    );
  const submit = async () => {
    const draft = await readFight(area.value, name);
    if (draft.fields) return use(draft.fields, draft.text);
    show(draft.problems);
    return false;
  };
  show(problems);
  dialog(name, [list, area], { submit, label: "Use this", wide: true });
}

/** Ask for a fight file. One with faults can be mended on the spot. */
export function openFightFile(use) {
  pickFile(".toml,.txt", async (file) => {
    const draft = await readFight(file, file.name);
    if (draft.fields) await use(draft.fields, draft.text);
    else editText(file.name, draft, use);
  });
}
