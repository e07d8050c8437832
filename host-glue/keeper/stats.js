// `lstat` for many paths. A scan is little else, so a second thread takes its share of a large batch.

import { lstatSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';

export const STAT_FIELDS = 7;

const MISSING = 0n;
const UNSEEN = -1n;

/** Threads claim paths so many at a time. */
const BLOCK_PATHS = 32;
const FEWEST_SHARED = 1024;
const MOST_SHARED = 1 << 14;
const SHARED_PATH_BYTES = 1 << 22;
const HELPER_PATIENCE_MS = 5000;

/** Positions in `Board.counts`. */
export const UNCLAIMED = 0;
const UNFINISHED = 1;
const PATHS = 2;

/**
 * What the two threads share. `starts` has the offset of each path in `paths`, and then that of their end.
 * @typedef {{ counts: Int32Array, paths: Uint8Array, starts: Int32Array, fields: BigInt64Array }} Board
 */

const LSTAT_OPTIONS = /** @type {const} */ ({ bigint: true, throwIfNoEntry: false });

/**
 * @param {import('node:fs').BigIntStats} stat
 * @param {BigInt64Array} fields
 * @param {number} at
 */
export function storeStat(stat, fields, at) {
  fields[at] = stat.mode;
  fields[at + 1] = stat.nlink;
  fields[at + 2] = stat.dev;
  fields[at + 3] = stat.ino;
  fields[at + 4] = stat.size;
  fields[at + 5] = stat.mtimeNs;
  fields[at + 6] = stat.ctimeNs;
}

/**
 * Fills in `fields` for the paths from `first` up to `end`.
 * @param {{ paths: Uint8Array, starts: ArrayLike<number>, fields: BigInt64Array }} batch
 * @param {number} first
 * @param {number} end
 */
function statRange({ paths, starts, fields }, first, end) {
  const bytes = Buffer.from(paths.buffer, paths.byteOffset, paths.length);
  const text = bytes.toString('utf8', starts[first], starts[end]);
  // Node takes a string faster than a buffer, but only a buffer can hold a name that is not UTF-8.
  const names = text.includes('\ufffd') ? [] : text.split('\0');
  for (let index = first; index < end; index++) {
    const at = index * STAT_FIELDS;
    try {
      const stat = lstatSync(
        names[index - first] ?? bytes.subarray(starts[index], starts[index + 1] - 1),
        LSTAT_OPTIONS,
      );
      if (stat) storeStat(stat, fields, at);
      else fields[at] = MISSING;
    } catch (error) {
      fields[at] = /** @type {NodeJS.ErrnoException} */ (error).code === 'ENOTDIR' ? MISSING : UNSEEN;
    }
  }
}

/**
 * Claims and does blocks until none is left. The board cannot be reused while a claimed block is unfinished.
 * @param {Board} board
 */
export function work(board) {
  const claim = () => Atomics.sub(board.counts, UNCLAIMED, 1);
  for (let block = claim(); block > 0; block = claim()) {
    statRange(board, (block - 1) * BLOCK_PATHS, Math.min(block * BLOCK_PATHS, board.counts[PATHS]));
    if (Atomics.sub(board.counts, UNFINISHED, 1) === 1) Atomics.notify(board.counts, UNFINISHED);
  }
}

export class StatPool {
  /** @type {Board | undefined} */
  #board;
  #isAlone = availableParallelism() < 2;

  /** @param {Buffer} paths Each ends in a NUL. */
  statAll(paths) {
    const starts = [0];
    for (let end = paths.indexOf(0); end !== -1; end = paths.indexOf(0, end + 1)) starts.push(end + 1);
    const count = starts.length - 1;
    const fits = count >= FEWEST_SHARED && count <= MOST_SHARED && paths.length <= SHARED_PATH_BYTES;
    const shared = fits && !this.#isAlone ? this.#share(paths, starts) : undefined;
    if (shared) return shared;
    const fields = new BigInt64Array(count * STAT_FIELDS);
    statRange({ paths, starts, fields }, 0, count);
    return fields;
  }

  /**
   * @param {Buffer} paths
   * @param {number[]} starts
   */
  #share(paths, starts) {
    this.#board ??= startHelper();
    const board = this.#board;
    const count = starts.length - 1;
    board.paths.set(paths);
    board.starts.set(starts);
    board.counts[PATHS] = count;
    Atomics.store(board.counts, UNFINISHED, Math.ceil(count / BLOCK_PATHS));
    Atomics.store(board.counts, UNCLAIMED, Math.ceil(count / BLOCK_PATHS));
    Atomics.notify(board.counts, UNCLAIMED);
    work(board);
    const unfinished = () => Atomics.load(board.counts, UNFINISHED);
    for (let left = unfinished(); left > 0; left = unfinished()) {
      this.#isAlone = Atomics.wait(board.counts, UNFINISHED, left, HELPER_PATIENCE_MS) === 'timed-out';
      if (this.#isAlone) return undefined;
    }
    return board.fields.subarray(0, count * STAT_FIELDS);
  }
}

/** @returns {Board} */
function startHelper() {
  const board = {
    counts: new Int32Array(new SharedArrayBuffer(12)),
    paths: new Uint8Array(new SharedArrayBuffer(SHARED_PATH_BYTES)),
    starts: new Int32Array(new SharedArrayBuffer(4 * (MOST_SHARED + 1))),
    fields: new BigInt64Array(new SharedArrayBuffer(8 * STAT_FIELDS * MOST_SHARED)),
  };
  // If it never starts, this thread claims every block itself.
  new Worker(new URL('./stats-helper.js', import.meta.url), { workerData: board }).on('error', () => {}).unref();
  return board;
}
