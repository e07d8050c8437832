// The Keeper's worker, with a clock that traps on request.

import { workerData } from 'node:worker_threads';

const now = Date.now;
Date.now = () => {
  if (Atomics.load(workerData.traps, 0) > 0 && Atomics.sub(workerData.traps, 0, 1) === 1) {
    throw new WebAssembly.RuntimeError('unreachable');
  }
  return now();
};
await import('../../../host-glue/keeper/worker.js');
