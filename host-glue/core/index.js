// dsh-undo-guard/core: the guard without DSH. Its types are in index.d.ts.

import { Guard } from './guard.js';

/** @param {import('./types.js').Options} [options] */
export async function createGuard(options) {
  return new Guard(options);
}
