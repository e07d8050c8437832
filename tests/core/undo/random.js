import { hash } from 'node:crypto';
import { describeTree } from './exact.js';

/** A function that gives whole numbers below its argument, the same ones for the same seed. */
export function seeded(seed) {
  let drawn = 0;
  return (below) => hash('sha1', `${seed} ${drawn++}`, 'buffer').readUInt32BE() % below;
}

export const digest = (dir) => hash('sha1', JSON.stringify(describeTree(dir)));
