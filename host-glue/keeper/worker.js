// Runs the Keeper's jobs one at a time, and its background work when none has come for a while.

import { parentPort, workerData } from 'node:worker_threads';
import * as bindings from '../../pkg/undo_guard.js';
import { NodeMachine } from './machine.js';

/** @import { Reply, WorkerData } from './client.js' */

const IDLE_MS = 300;
/** src/store/pulse.rs counts on this. */
const PULSE_MS = 1000;

const { module, setup, id, waiting } = /** @type {WorkerData} */ (workerData);

/** @param {Reply} reply */
const post = (reply) => parentPort?.postMessage(reply);

const machine = new NodeMachine({
  id,
  isWanted: () => Atomics.load(waiting, 0) > 0,
  onProgress: (progress) => post({ progress }),
});

/** @type {bindings.Keeper | undefined} */
let keeper;

/**
 * @param {string} job
 * @returns {Reply}
 */
function run(job) {
  try {
    keeper ??= new bindings.Keeper(setup, machine);
    return { answer: keeper.run(job) };
  } catch (error) {
    if (typeof error === 'string') return { error };
    // A trap is a crash: nothing in memory is kept, and the next job reopens the store from its journal.
    keeper = undefined;
    bindings.__wbg_reset_state();
    machine.closeFiles();
    return { error: `The checkpoint keeper crashed (${error}), and will start afresh.` };
  }
}

bindings.initSync({ module });

// A failure in the background is met again, and reported, by the next job that needs the store.
const idle = setTimeout(() => run('{"job":"tidy"}'), IDLE_MS);
setInterval(() => run('{"job":"pulse"}'), PULSE_MS);

parentPort?.on('message', (job) => {
  Atomics.sub(waiting, 0, 1);
  post(run(job));
  run('{"job":"followUp"}');
  idle.refresh();
});
