// Sweeps and tournaments as they run in the background, and their results.

import { call, get, post } from "./api.js";
import { $, button, fill, h } from "./dom.js";

const FILES = { csv: "CSV", json: "JSON", svg: "Chart", html: "Web page", md: "Markdown" };
const RUNNING = {
  waiting: "Waiting for the job before it",
  starting: "Starting",
  compiling: "Compiling the solver: about 20 seconds, once",
  working: "Working",
};

const cards = new Map();
let timer;
let refreshes = 0;

async function result(job, url) {
  const { html } = await get(`${url}/report`);
  // The server has escaped every name in it.
  const report = new DOMParser().parseFromString(html, "text/html").body.firstElementChild;
  const links = Object.entries(FILES).map(([kind, label]) =>
    h("a.button", { href: `${url}/result.${kind}`, download: true }, label),
  );
  return [
    h(".findings", h("img.chart", { src: `${url}/result.svg`, alt: job.summary }), report),
    h(".row", h("span.eyebrow", "Download"), links),
  ];
}

class Card {
  constructor({ id, title }) {
    this.url = `/api/lab/jobs/${id}`;
    this.words = h("span.muted", { role: "status" });
    this.share = h("span.muted");
    this.bar = h("progress.grow", { "aria-label": title, max: 1 });
    this.body = h(".stack", h(".row", this.bar, this.share));
    this.action = button("Cancel", () => this.#act(), { class: "quiet" });
    const head = h(".row", h("h3.grow", title), this.words, this.action);
    this.element = h("article.card.stack.job", { tabindex: -1 }, head, this.body);
  }

  async #act() {
    if (this.state in RUNNING) await post(`${this.url}/cancel`);
    else await call("DELETE", this.url);
    await showJobs();
  }

  async show(job) {
    if (job.progress) this.bar.value = job.progress;
    this.share.textContent = job.progress ? `${Math.floor(100 * job.progress)}%` : "";
    if (job.state === this.state) return;
    this.state = this.element.dataset.state = job.state;
    this.words.textContent =
      RUNNING[job.state] ?? { done: "Done", failed: "Failed" }[job.state] ?? "Cancelled";
    if (job.state in RUNNING) return;
    this.action.textContent = "Remove";
    if (job.state === "cancelled") fill(this.body, h("p.muted", "Start it again, and it resumes."));
    else if (job.state === "failed") fill(this.body, h("p.notice.bad", job.summary));
    else fill(this.body, await result(job, this.url).catch((it) => h("p.notice.bad", it.message)));
  }
}

/** Show the server's jobs, and go on doing so while any of them runs. */
export async function showJobs() {
  const mine = ++refreshes;
  clearTimeout(timer);
  const jobs = await get("/api/lab/jobs").catch(() => null);
  if (mine !== refreshes) return;
  if (!jobs || jobs.some((job) => job.state in RUNNING)) {
    timer = setTimeout(showJobs, jobs ? 400 : 3000);
  }
  if (!jobs) return;
  for (const [id, card] of cards) {
    if (jobs.some((job) => job.id === id)) continue;
    card.element.remove();
    cards.delete(id);
  }
  for (const job of jobs.reverse()) {
    if (!cards.has(job.id)) {
      cards.set(job.id, new Card(job));
      $("#jobs").prepend(cards.get(job.id).element);
    }
    cards.get(job.id).show(job);
  }
}

export async function startJob(url, body) {
  const { id } = await post(url, body);
  await showJobs();
  cards.get(id)?.element.focus();
}
