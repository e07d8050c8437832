// The caller's end of the Keeper, which runs in a worker so that its I/O never holds the event loop.

import { toJson } from '../core/wasm.js';

/** @import { Worker } from 'node:worker_threads' */
/** @typedef {{ task: string, done: number, total: number }} Progress */
/** @typedef {{ answer: string } | { error: string } | { progress: Progress }} Reply */
/** @typedef {{ module: WebAssembly.Module, setup: string, id: string, waiting: Int32Array }} WorkerData */
/** @typedef {{ resolve(answer: any): void, reject(error: Error): void, detached: boolean }} Pending */

export class KeeperClient {
  #module;
  #setup;
  #onProgress;
  /** Stays the same when a worker is replaced, so that the new one knows a lock that the old one left. */
  #id = Math.random().toString(36).slice(2);
  /** @type {{ worker: Worker, waiting: Int32Array } | undefined} */
  #running;
  /** @type {Pending[]} In the order of the jobs, which is that of the answers. */
  #pending = [];

  /** @param {{ module: WebAssembly.Module, setup: string, onProgress?: (progress: Progress) => void }} options */
  constructor({ module, setup, onProgress }) {
    this.#module = module;
    this.#setup = setup;
    this.#onProgress = onProgress;
  }

  /**
   * Runs a job after all that were sent before it. The process stays alive for the answer, unless it is `detached`.
   * @param {object} job
   * @param {{ detached?: boolean }} [options]
   * @returns {Promise<any>}
   */
  send(job, { detached = false } = {}) {
    return new Promise((resolve, reject) => {
      const text = toJson(job);
      this.#running ??= this.#start();
      Atomics.add(this.#running.waiting, 0, 1);
      this.#running.worker.postMessage(text);
      this.#pending.push({ resolve, reject, detached });
      this.#holdProcess();
    });
  }

  /** Lets the jobs that were sent finish, and ends the worker. */
  async close() {
    const running = this.#running;
    if (!running) return;
    // What could not be recorded now is found as an interrupted operation when the store is next opened.
    await this.send({ job: 'close' }).catch(() => {});
    if (this.#running !== running) return;
    if (this.#pending.length > 0) await this.close();
    else {
      this.#running = undefined;
      await running.worker.terminate();
    }
  }

  #start() {
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    const waiting = new Int32Array(new SharedArrayBuffer(4));
    /** @type {WorkerData} */
    const workerData = { module: this.#module, setup: this.#setup, id: this.#id, waiting };
    // The host's own options, such as a loader or `--input-type`, are not for this worker.
    const worker = new Worker(new URL('./worker.js', import.meta.url), { workerData, execArgv: [] });
    let cause = 'it was stopped';
    worker.on('message', (reply) => this.#receive(reply));
    worker.on('error', (error) => {
      cause = String(error);
    });
    worker.on('exit', () => {
      if (this.#running?.worker !== worker) return;
      this.#running = undefined;
      for (const { reject } of this.#pending.splice(0)) reject(new Error(`The checkpoint worker ended: ${cause}`));
    });
    return { worker, waiting };
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if ('progress' in reply) return this.#onProgress?.(reply.progress);
    const pending = this.#pending.shift();
    this.#holdProcess();
    if ('error' in reply) pending?.reject(new Error(reply.error));
    else pending?.resolve(JSON.parse(reply.answer));
  }

  #holdProcess() {
    if (this.#pending.some(({ detached }) => !detached)) this.#running?.worker.ref();
    else this.#running?.worker.unref();
  }
}
