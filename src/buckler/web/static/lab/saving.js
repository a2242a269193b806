// Keeping the edits: the rules under a name or as a file, and the whole fight as a file.

import { post } from "../shared/api.js";
import { ask, confirmLoss, dialog } from "../shared/dialogs.js";
import { bullets, button, download, h, toast } from "../shared/dom.js";
import { field, fieldInputs } from "../shared/fields.js";
import { state } from "./state.js";

let last = {};

export const downloadFight = ({ draft }) =>
  download(`${draft.fields.title}.toml`, draft.standalone);

const leftOut = ({ edits }) => [
  h("p", "Rules hold no fighters, so these edits are left out:"),
  bullets(edits.fight),
  h("p", "Only the fight's file holds every edit, and gives the figures on this page."),
];

export async function downloadRules(checked) {
  const choices = [
    { label: "Download the rules only", value: "rules" },
    { label: "Download the fight", value: "fight", kind: "primary" },
  ];
  const what = checked.edits.fight.length
    ? await ask("Not every edit is in the rules", leftOut(checked), choices)
    : "rules";
  if (what === "rules") download(`${last.name ?? "house"}.toml`, checked.rules_file);
  if (what === "fight") downloadFight(checked);
}

/** `done` is called once they are saved. */
export function saveRules(checked, done) {
  const asked = { ...last };
  const fields = structuredClone(state.fields);
  const inputs = [
    field("name", "Name", "text", { help: "Fights and commands can then name them." }),
    field("description", "Description", "text", { help: "One line, or none." }),
  ].map((each) => fieldInputs([each], asked));
  const save = (replace) => post("/api/lab/rules", { name: "", ...asked, replace, fields });
  const replace = async (error) => {
    if (error.status !== 409) throw error;
    const lost = "Fights that name them will follow the new ones, and the old ones are not kept.";
    const question = `Replace the saved rules ${error.taken}?`;
    return (await confirmLoss(question, lost, "Replace them")) && save(true);
  };
  const submit = async () => {
    const saved = await save(false).catch(replace);
    if (!saved) return false;
    last = { ...asked, name: saved.name };
    await done();
    toast(`The rules are saved as ${saved.name}${partly ? ", without the fighters' edits" : ""}.`);
  };
  const partly = checked.edits.fight.length > 0;
  const whole = button("Download the fight", () => downloadFight(checked));
  const warning = partly && h(".notice.warn.stack.left-out", leftOut(checked), h(".row", whole));
  dialog("Save the rules", [inputs, warning], { submit });
}
