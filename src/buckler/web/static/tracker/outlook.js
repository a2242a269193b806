// The chance of winning, on request. It arrives when it is ready, and the prompt never waits for it.

import { sideColors } from "../encounter/roster.js";
import { get } from "../shared/api.js";
import { $, button, debounce, fill, h } from "../shared/dom.js";
import { capital, percent } from "../shared/words.js";

/** A sample that never saw a thing happen has not shown it to be impossible. */
function chance(p, [low, high] = []) {
  if (high !== undefined && p === 0) return `under ${(100 * high).toPrecision(2)}%`;
  if (low !== undefined && p === 1) return `over ${Math.floor(10000 * low) / 100}%`;
  return percent(p);
}

export class Outlook {
  on = false;
  #request = null;
  // Steps that follow each other quickly are not each worked out.
  #askSoon = debounce(() => this.#ask(), 150);

  constructor(url, live) {
    Object.assign(this, { url, live, box: $("#outlook") });
  }

  /** Show or hide it. True if it is shown. */
  toggle() {
    this.on = !this.on;
    this.box.hidden = !this.on;
    this.#start();
    return this.on;
  }

  /** Drop the request for an earlier moment, and ask for this one if it is wanted. */
  update() {
    this.#request?.abort();
    for (const mark of document.querySelectorAll(".option .outlook")) fill(mark);
    this.box.setAttribute("aria-busy", "true");
    this.#askSoon();
  }

  #start() {
    fill(this.box, h("p.muted", "Working it out. The first time ever takes a little longer…"));
    this.update();
  }

  async #ask() {
    if (!this.on) return;
    const asked = this.live.state;
    const { signal } = (this.#request = new AbortController());
    const outlook = await get(`${this.url}/outlook`, { signal }).catch((error) => error);
    if (signal.aborted) return;
    if (outlook instanceof Error) this.#fail(outlook);
    else if (outlook.revision !== asked.revision) return;
    else this.#show(outlook, asked);
    this.box.removeAttribute("aria-busy");
  }

  #fail({ message }) {
    const again = button("Try again", () => this.#start(), { class: "small" });
    fill(this.box, h("p.muted", `No chances to show. ${capital(message)}`), again);
  }

  #show({ method, win, fights, seed, interval, choices, best, close, note }, { fighters }) {
    const sampled = method === "sample";
    const colors = sideColors(fighters);
    const color = (side) =>
      colors.get(fighters.find((each) => each.side === side)?.name) ?? "var(--muted)";
    const sides = Object.entries(win);
    const spread = Math.max(
      0,
      ...Object.values(interval ?? {}).map(([low, high]) => (high - low) / 2),
    );
    const size =
      sampled &&
      `${fights.toLocaleString("en")} fights, ±${(100 * spread).toFixed(1)} points at 95%, seed ${seed}`;
    fill(
      this.box,
      h(
        ".row.between",
        h("h2.eyebrow", "Chance of winning"),
        h("p.legend", sampled ? "Sampled" : "Exact"),
      ),
      h(
        ".meter.tall",
        { "aria-hidden": "true" },
        sides.map(([side, p]) => h("span", { "--share": p, "--mark": color(side) })),
      ),
      h(
        ".row.between",
        sides.map(([side, p]) =>
          h(
            "p.win",
            { "--side": color(side) },
            `${side} `,
            h("b", chance(p, sampled ? interval?.[side] : [])),
          ),
        ),
      ),
      size && h("p.legend", size),
      note && h("p.legend", capital(note)),
    );
    for (const option of document.querySelectorAll(".option")) {
      const id = option.dataset.option;
      const p = choices[id]?.win;
      const extreme =
        sampled && (p === 0 || p === 1) && (p ? "won every sampled fight" : "won no sampled fight");
      fill(
        $(".outlook", option),
        id === best && h("span.chip.good", close ? "best, too close to be sure" : "best"),
        p !== undefined && (extreme || `wins ${sampled ? "about " : ""}${percent(p)}`),
      );
    }
  }
}
