// A view that follows the stored revision, whichever process changes it.
//
// It asks often and holds no connection open: a browser allows six to one server, so a stream
// for each tab would freeze the seventh. Asking again is also all that it takes to catch up
// after a sleep or a restart.

import { get, post } from "../shared/api.js";
import { capital } from "../shared/words.js";

const INTERVAL = 400;
const SLOW_INTERVAL = 1000;
const PATIENCE = 5000;
// Tactics that play `best` may have to compile and solve before a change is answered.
const PATIENCE_WITH_CHANGES = 300_000;

export class Live {
  state = null;
  #timer;
  #asking = false;
  #queue = Promise.resolve();
  #unanswered = 0;
  #sentFor;
  /** Which revision each of this page's own queued changes led to, from which. */
  #ledTo = new Map();

  /**
   * `show` gets each new state; `trouble` gets an error, or null once all is well again; `waiting`
   * is told whether the screen has yet to show what a change did. A `player`'s view asks from a
   * hidden tab too, and his link may move on to a second fight.
   */
  constructor(url, { show, trouble, waiting, player }) {
    Object.assign(this, { url, show, trouble, waiting, player });
    for (const event of ["visibilitychange", "pageshow", "online", "focus"]) {
      addEventListener(event, () => this.#ask());
    }
    this.#ask();
  }

  /**
   * Send a change, once those before it are answered. It is meant for the state on the screen and,
   * unless `exact`, for what this page's own changes make of that: anyone else's has it refused.
   */
  send(url, body, { exact = false } = {}) {
    const { revision } = this.state;
    const address = this.#address(url);
    const sent = this.#queue.then(() =>
      this.#post(address, { revision: exact ? revision : this.#after(revision), ...body }),
    );
    this.#queue = sent.catch(() => {});
    this.#unanswered++;
    this.waiting(true);
    return sent;
  }

  #address(url, query = {}) {
    const own = this.player ? { encounter: this.state.id } : {};
    const text = String(new URLSearchParams({ ...query, ...own }));
    return text ? `${url}?${text}` : url;
  }

  #after(revision) {
    return this.#ledTo.has(revision) ? this.#after(this.#ledTo.get(revision)) : revision;
  }

  async #post(url, body) {
    this.#sentFor = body.revision;
    try {
      const state = await post(url, body, { patience: PATIENCE_WITH_CHANGES });
      if (state.revision > body.revision) this.#ledTo.set(body.revision, state.revision);
      if (state.id === this.state.id && state.revision > this.state.revision) this.#take(state);
      return state;
    } catch (error) {
      error.message = capital(error.message);
      if (error.status === 409) {
        error.message = "The fight had moved on, so nothing was done. This is where it stands.";
        await this.#fetch();
      }
      throw error;
    } finally {
      if (--this.#unanswered === 0) {
        this.#ledTo.clear();
        this.waiting(false);
      }
    }
  }

  #take(state) {
    if (state.revision === this.state?.revision && state.id === this.state.id) return;
    this.state = state;
    this.show(state);
    // Asking may bring a change's outcome before its own reply does.
    if (this.#unanswered === 1 && state.revision > this.#sentFor) this.waiting(false);
  }

  async #fetch() {
    const before = this.state;
    let state;
    try {
      // A request that was on its way when a phone fell asleep may never be answered.
      const patience = before ? PATIENCE : 10 * PATIENCE;
      state = await get(before ? this.#address(this.url, { seen: before.revision }) : this.url, {
        patience,
      });
    } catch (error) {
      this.trouble(error);
      return false;
    }
    this.trouble(null);
    if (state && this.state === before) this.#take(state);
    return true;
  }

  async #ask() {
    clearTimeout(this.#timer);
    if (this.#asking || (document.hidden && this.state && !this.player)) return;
    this.#asking = true;
    let answered = false;
    try {
      answered = await this.#fetch();
    } finally {
      this.#asking = false;
      const wait = answered && !document.hidden ? INTERVAL : SLOW_INTERVAL;
      this.#timer = setTimeout(() => this.#ask(), wait);
    }
  }
}
