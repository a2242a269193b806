// Saving the edited rules under a name.

import { post } from "./api.js";
import { $, dialog, h, toast } from "./dom.js";
import { fieldInputs } from "./fields.js";
import { state } from "./lab-state.js";

let last = {};

/** `done` is called once they are saved. Rules are replaced only after that has been asked. */
export function saveRules(done) {
  const asked = { ...last };
  const warning = h("p.notice.warn", { role: "alert", hidden: true });
  let replace = false;
  const offer = (words) => {
    replace = Boolean(words);
    Object.assign(warning, { hidden: !replace, textContent: words });
    $("[type=submit]", box).textContent = replace ? "Replace them" : "Save";
  };
  const inputs = [
    {
      path: ["name"],
      label: "Name",
      kind: "text",
      help: "Fights and commands can then name them.",
    },
    { path: ["description"], label: "Description", kind: "text", help: "One line, or none." },
  ].map((field) => fieldInputs([field], asked, { onchange: () => offer("") }));
  const submit = async () => {
    const body = { name: "", ...asked, replace, fields: state.fields };
    const { name } = await post("/api/lab/rules", body);
    last = asked;
    await done();
    box.close();
    toast(`The rules are saved as ${name}.`);
  };
  const onerror = (error) => {
    if (error.status !== 409) return error.message;
    offer(`There are already saved rules named ${asked.name}. Replace them, or give another name.`);
    return "";
  };
  const box = dialog("Save the rules", [inputs, warning], { submit, onerror });
}
