// Tells the core when to look for changed secrets, and keeps what it has learnt across traps and reloads.

/** @import { Guard as Core } from '../../pkg/undo_guard.js' */

/** In a flood of calls, the whole workspace and the environment are checked this often. */
const INTERVAL_MS = 5;
/** So many calls in quick succession are not yet a flood. */
const BURST = 16;

/** @type {Map<string, Set<string>>} By workspace. A change of settings makes a new guard, and this outlives it. */
const learnt = new Map();

export class KnownValues {
  #env;
  /** @type {Set<string>} */
  #values = new Set();
  /** @type {Map<string, string | undefined>} */
  #variables = new Map();
  /** @type {Core | undefined} */
  #core;
  #allowance = BURST;
  #askedAt = 0;

  /** @param {Record<string, string | undefined>} env */
  constructor(env) {
    this.#env = env;
  }

  /** @param {Core} core */
  refresh(core) {
    if (core !== this.#core) {
      const workspace = core.knownValuesOwner();
      this.#values = learnt.get(workspace) ?? this.#values;
      learnt.set(workspace, this.#values);
      for (const value of this.#values) core.recallKnownValue(value);
      this.#core = core;
    }
    for (const [name, value] of Object.entries(this.#env)) {
      if (value === this.#variables.get(name)) continue;
      this.#variables.set(name, value);
      core.learnVariable(name, String(value));
    }
    core.refreshKnownValues();
    for (let value = core.nextKnownValue(); value !== undefined; value = core.nextKnownValue()) this.#values.add(value);
  }

  /**
   * For callers that may come thousands of times a second. The core still checks the nearest files for each.
   * @param {Core} core
   */
  refreshUnlessFlooded(core) {
    const now = performance.now();
    this.#allowance = Math.min(BURST, this.#allowance + (now - this.#askedAt) / INTERVAL_MS);
    this.#askedAt = now;
    if (this.#allowance < 1 && core === this.#core) return;
    this.#allowance -= 1;
    this.refresh(core);
  }
}
