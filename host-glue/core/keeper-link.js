// The caller's side of the Keeper. Nothing of it is loaded until a job is sent.

import { wasmModule } from './wasm.js';

/** @import { Jobs } from './history.js' */

export class KeeperLink {
  #options;
  /** @type {Promise<import('../keeper/client.js').KeeperClient> | undefined} */
  #client;

  /**
   * @param {string} setup
   * @param {import('./types.js').Options['onProgress']} onProgress
   */
  constructor(setup, onProgress) {
    this.#options = { setup, onProgress };
  }

  /**
   * Jobs run in the order in which they were sent. A first capture does not keep a finished process alive.
   * @template {keyof Jobs} Name
   * @param {Name} job
   * @param {Jobs[Name][0]} [fields]
   * @returns {Promise<Jobs[Name][1]>}
   */
  async send(job, fields = {}) {
    // Spread into a job, `undo(7)` would lose its number and mean the last operation.
    if (typeof fields !== 'object' || fields === null || Array.isArray(fields)) {
      throw new TypeError(`${job}() takes an object of options, or nothing`);
    }
    this.#client ??= import('../keeper/client.js').then(
      ({ KeeperClient }) => new KeeperClient({ ...this.#options, module: wasmModule() }),
    );
    return (await this.#client).send({ ...fields, job }, { detached: job === 'startSession' });
  }

  /**
   * For a job whose failure must not fail the call that it belongs to.
   * @template {keyof Jobs} Name
   * @param {Name} job
   * @param {Jobs[Name][0]} fields
   */
  async post(job, fields) {
    try {
      await this.send(job, fields);
    } catch (error) {
      console.error(`[undo-guard] ${/** @type {Error} */ (error).message}`);
    }
  }

  async close() {
    const client = this.#client;
    this.#client = undefined;
    await (await client)?.close();
  }
}
