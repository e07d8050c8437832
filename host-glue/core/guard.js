// Carries a call from verdict to checkpoint to record. The core decides at each step.

import { nodeFiles } from './files.js';
import { setupOf, toJson } from './setup.js';
import { Held, loadWasm } from './wasm.js';

/** @import { Call, Options, Prepared, Verdict } from './types.js' */

export class Guard {
  #core;
  #setup;

  /**
   * Throws if a setting is wrong.
   * @param {Options} [options]
   */
  constructor(options = {}) {
    const wasm = loadWasm();
    this.#setup = setupOf(options);
    this.#core = new Held(() => new wasm.Guard(this.#setup, nodeFiles));
    /** @type {import('./types.js').Description} */
    const { settings, workspace } = JSON.parse(this.#core.use((core) => core.describe()));
    this.settings = settings;
    this.workspace = workspace;
  }

  /**
   * @param {Call} call
   * @returns {Verdict}
   */
  decide(call) {
    return this.#ask('decide', call);
  }

  /** @param {Call} call */
  explain(call) {
    return this.#ask('explain', call);
  }

  async close() {
    this.#core.free();
  }

  /**
   * If the core traps on a call, a fresh instance is asked to deny it.
   * @param {'decide' | 'explain' | 'prepare'} method
   * @param {Call} call
   */
  #ask(method, call) {
    const { tool, arguments: args, persistent, session, turn, proven, approved } = call ?? {};
    const shell = persistent ? (persistent.state ?? {}) : undefined;
    /** @param {object} request */
    const ask = (request) => {
      const json = toJson({ session, turn, ...request });
      return JSON.parse(this.#core.use((core) => core[method](json)));
    };
    try {
      return ask({ call: { tool, arguments: args, shell }, proven, approved });
    } catch (error) {
      return ask({ call: { tool: String(tool) }, failure: String(error) });
    }
  }
}
