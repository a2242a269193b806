// A view that follows the stored revision, whichever process changes it.
//
// It asks often and holds no connection open: a browser allows six to one server, so a stream
// for each tab would freeze the seventh. Asking again is also all that it takes to catch up
// after a sleep or a restart.

import { get, post } from "./api.js";

const INTERVAL = 400;
const PATIENCE = 5000;

export class Live {
  state = null;
  #timer;
  #asking = false;
  #sending = false;

  /** `show` gets each new state; `trouble` gets an error, or null once all is well again. */
  constructor(url, show, trouble) {
    Object.assign(this, { url, show, trouble });
    for (const event of ["visibilitychange", "pageshow", "online", "focus"]) {
      addEventListener(event, () => this.#ask());
    }
    this.#ask();
  }

  /** Send a change that is meant for the state on the screen. Null if one is already on its way. */
  async send(url, body) {
    if (this.#sending) return null;
    this.#sending = true;
    try {
      const state = await post(url, { revision: this.state.revision, ...body });
      if (state.revision >= this.state.revision) this.#take(state);
      return state;
    } catch (error) {
      if (error.status === 409) {
        error.message = "The fight had moved on, so nothing was done. This is where it stands.";
        await this.#fetch();
      }
      throw error;
    } finally {
      this.#sending = false;
    }
  }

  #take(state) {
    if (state.revision === this.state?.revision) return;
    this.state = state;
    this.show(state);
  }

  async #fetch() {
    const before = this.state;
    let state;
    try {
      // A request that was on its way when a phone fell asleep may never be answered.
      const signal = AbortSignal.timeout(before ? PATIENCE : 10 * PATIENCE);
      state = await get(before ? `${this.url}?seen=${before.revision}` : this.url, { signal });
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
    if (this.#asking || (document.hidden && this.state)) return;
    this.#asking = true;
    let answered = false;
    try {
      answered = await this.#fetch();
    } finally {
      this.#asking = false;
      this.#timer = setTimeout(() => this.#ask(), answered ? INTERVAL : 2 * INTERVAL);
    }
  }
}
