// dsh-undo-guard/core: the guard without DSH.

import { Guard } from './guard.js';

/** @param {import('./types.js').Options} [options] */
export async function createGuard(options) {
  return new Guard(options);
}
