// The log, and above the prompt the few lines that have just been added to it.

import { button, fill, h } from "../shared/dom.js";

const RECAP = 4;

export class Log {
  #lines = [];

  constructor(box, recap, referee) {
    Object.assign(this, { box, recap, referee });
    new ResizeObserver(() => (box.scrollTop = box.scrollHeight)).observe(box);
  }

  /** `lines` are the last steps'. Earlier pages are dropped, since a change may have undone them. */
  show(lines) {
    const told = new Set(this.#lines.map(({ step, text }) => `${step} ${text}`));
    const added = lines.filter(({ step, text }) => !told.has(`${step} ${text}`));
    const latest = added.length ? added : lines.filter(({ step }) => step === lines.at(-1).step);
    fill(
      this.recap,
      latest.slice(-RECAP).map(({ text }) => h("li", text)),
    );
    this.#draw(lines, new Set(told.size ? added : []));
    this.box.scrollTop = this.box.scrollHeight;
  }

  #draw(lines, fresh) {
    this.#lines = lines;
    const more = this.referee && lines[0]?.step > 1;
    fill(
      this.box,
      more &&
        button("Earlier steps", () => this.#earlier(), {
          class: ["quiet", "small"],
          "data-key": "earlier",
        }),
      h(
        "ol",
        lines.map((line) => this.#line(line, fresh.has(line))),
      ),
    );
  }

  #line(line, fresh) {
    const correct = { class: ["quiet", "small"], "aria-label": `Fix the dice: ${line.text}` };
    return h(
      "li",
      { class: [`log-${line.kind}`, fresh && "fresh"] },
      h("span.grow", line.text),
      line.dice && button("Fix", () => this.referee.correct(line), correct),
    );
  }

  async #earlier() {
    const shown = this.#lines;
    const earlier = await this.referee.earlier(shown[0].step);
    if (shown !== this.#lines) return;
    const below = this.box.scrollHeight - this.box.scrollTop;
    this.#draw([...earlier, ...shown], new Set());
    this.box.scrollTop = this.box.scrollHeight - below;
  }
}
