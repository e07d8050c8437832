// The second thread of a `StatPool`. It ends with the Keeper's worker.

import { workerData } from 'node:worker_threads';
import { UNCLAIMED, work } from './stats.js';

const board = /** @type {import('./stats.js').Board} */ (workerData);

for (;;) {
  const unclaimed = Atomics.load(board.counts, UNCLAIMED);
  if (unclaimed > 0) work(board);
  else Atomics.wait(board.counts, UNCLAIMED, unclaimed);
}
