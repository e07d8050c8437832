// The Keeper's `Machine` port on Node. Paths are bytes, and failures are Node's own errors.

import fs from 'node:fs';
import { isRunning, ownIdentity, run } from './processes.js';
import { STAT_FIELDS, StatPool, storeStat } from './stats.js';

/** @import { Progress } from './client.js' */

const { O_APPEND, O_CREAT, O_EXCL, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_RDWR } = fs.constants;

/** In the order of `Open`: read, append, create. */
const OPEN_FLAGS = [O_RDONLY, O_RDWR | O_APPEND | O_CREAT, O_RDWR | O_APPEND | O_CREAT | O_EXCL];

/** @param {Uint8Array} bytes */
const asPath = (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

class NodeFile {
  #descriptor;
  #open;

  /**
   * @param {number} descriptor
   * @param {Set<NodeFile>} open
   */
  constructor(descriptor, open) {
    this.#descriptor = descriptor;
    this.#open = open.add(this);
  }

  /**
   * @param {number} offset
   * @param {Uint8Array} buffer
   */
  readAt(offset, buffer) {
    let filled = 0;
    while (filled < buffer.length) {
      const read = fs.readSync(this.#descriptor, buffer, filled, buffer.length - filled, offset + filled);
      if (read === 0) break;
      filled += read;
    }
    return filled;
  }

  /** @param {Uint8Array} bytes */
  append(bytes) {
    for (let written = 0; written < bytes.length; ) written += fs.writeSync(this.#descriptor, bytes, written);
  }

  /** @param {number} size */
  truncate(size) {
    fs.ftruncateSync(this.#descriptor, size);
  }

  /** @param {number} mode */
  setMode(mode) {
    fs.fchmodSync(this.#descriptor, mode);
  }

  /** On macOS libuv makes this `F_FULLFSYNC`. */
  sync() {
    fs.fsyncSync(this.#descriptor);
  }

  stat() {
    const fields = new BigInt64Array(STAT_FIELDS);
    storeStat(fs.fstatSync(this.#descriptor, { bigint: true }), fields, 0);
    return fields;
  }

  close() {
    if (this.#open.delete(this)) fs.closeSync(this.#descriptor);
  }
}

export class NodeMachine {
  #identity;
  #onProgress;
  #stats = new StatPool();
  /** @type {Set<NodeFile>} */
  #open = new Set();

  /** @param {{ id: string, isWanted: () => boolean, onProgress: (progress: Progress) => void }} options */
  constructor({ id, isWanted, onProgress }) {
    this.#identity = ownIdentity(id);
    this.#onProgress = onProgress;
    this.isWanted = isWanted;
  }

  now = Date.now;
  run = run;
  isRunning = isRunning;
  sha1 = () => process.getBuiltinModule('node:crypto').createHash('sha1');

  /** @param {number} ms */
  sleep(ms) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  }

  /** @param {Uint8Array} paths */
  statAll(paths) {
    return this.#stats.statAll(asPath(paths));
  }

  /** @param {Uint8Array} dir */
  list(dir) {
    return Buffer.from(fs.readdirSync(asPath(dir), 'latin1').join('\0'), 'latin1');
  }

  /** @param {Uint8Array} path */
  readLink(path) {
    return fs.readlinkSync(asPath(path), 'buffer');
  }

  /**
   * @param {Uint8Array} path
   * @param {number} how
   */
  open(path, how) {
    return new NodeFile(fs.openSync(asPath(path), OPEN_FLAGS[how] | O_NOFOLLOW | O_NONBLOCK, 0o600), this.#open);
  }

  /** @param {Uint8Array} path */
  freeBytes(path) {
    const { bavail, bsize } = fs.statfsSync(asPath(path));
    return bavail * bsize;
  }

  /** @type {(path: Uint8Array, mode: number) => void} */
  makeDir = (path, mode) => fs.mkdirSync(asPath(path), mode);
  /** @type {(path: Uint8Array, target: Uint8Array) => void} */
  makeLink = (path, target) => fs.symlinkSync(asPath(target), asPath(path));
  /** @type {(path: Uint8Array, existing: Uint8Array) => void} */
  makeHardLink = (path, existing) => fs.linkSync(asPath(existing), asPath(path));
  /** @type {(from: Uint8Array, to: Uint8Array) => void} */
  rename = (from, to) => fs.renameSync(asPath(from), asPath(to));
  /** @type {(path: Uint8Array) => void} */
  removeFile = (path) => fs.unlinkSync(asPath(path));
  /** @type {(path: Uint8Array) => void} */
  removeDir = (path) => fs.rmdirSync(asPath(path));
  /** @type {(path: Uint8Array, mode: number) => void} */
  setMode = (path, mode) => fs.chmodSync(asPath(path), mode);

  identity() {
    return this.#identity;
  }

  /**
   * @param {string} task
   * @param {number} done
   * @param {number} total
   */
  progress(task, done, total) {
    this.#onProgress({ task, done, total });
  }

  /** After a trap, no destructor closes what was open. */
  closeFiles() {
    for (const file of this.#open) file.close();
  }
}
