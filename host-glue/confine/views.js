// Mount namespaces that were built for one command and are kept for the next with the same profile.
// No process lives in one: an open descriptor keeps it, so the agent can neither see nor end it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';

/** @import { Tightened, View } from './types.js' */

/** @typedef {{ namespace: number, mountTable: number, mountsWhenBuilt: string }} Built */

const MOST_KEPT = 8;
const BUILD_TIMEOUT_MS = 10_000;

/** A command that was just told to enter a view must not find another under the same descriptor. */
const GRACE_MS = 60_000;

export class Views {
  /** @type {Map<string, Promise<Built | undefined>>} The one used last comes last. */
  #kept = new Map();

  /**
   * The words to put before a command: those that enter its view if that can be had, or else all of its mounts.
   * @param {Tightened} tightened
   * @param {number | undefined} holder
   */
  async runner({ runner, view }, holder) {
    const built = view && holder ? await this.#current(view, holder) : undefined;
    if (!view || !built) return runner;
    return [...view.enter[0], `/proc/${process.pid}/fd/${built.namespace}`, ...view.enter[1]];
  }

  clear() {
    for (const key of this.#kept.keys()) this.#drop(key);
  }

  /**
   * @param {View} view
   * @param {number} holder
   */
  async #current(view, holder) {
    const key = view.build.join('\0');
    const kept = this.#kept.get(key);
    const built = await kept;
    // The kernel takes a mount away when its file is replaced, and moves it when that is renamed.
    if (built && mountsIn(built.mountTable) !== built.mountsWhenBuilt && this.#kept.get(key) === kept) this.#drop(key);

    const current = this.#kept.get(key) ?? build(view, holder).catch(() => undefined);
    this.#kept.delete(key);
    this.#kept.set(key, current);
    if (this.#kept.size > MOST_KEPT) this.#drop([...this.#kept.keys()][0]);
    return current;
  }

  /** @param {string} key */
  #drop(key) {
    void this.#kept.get(key)?.then((built) => built && setTimeout(close, GRACE_MS, built).unref());
    this.#kept.delete(key);
  }
}

/**
 * @param {View} view
 * @param {number} holder
 * @returns {Promise<Built | undefined>}
 */
async function build({ build: [program, ...args], mountPoints }, holder) {
  const env = { PATH: process.env.PATH };
  const child = spawn(program, args, { cwd: '/', env, stdio: ['pipe', 'pipe', 'ignore'], timeout: BUILD_TIMEOUT_MS });
  try {
    const [printed] = await Promise.race([once(child.stdout, 'data'), once(child, 'close').then(() => [])]);
    if (!printed) return undefined;
    const builder = `/proc/${holder}/root/proc/${Number(printed)}`;
    const [namespace, mountTable] = ['ns/mnt', 'mountinfo'].map((name) => fs.openSync(`${builder}/${name}`, 'r'));
    const built = { namespace, mountTable, mountsWhenBuilt: mountsIn(mountTable) };
    const mounted = new Set(built.mountsWhenBuilt.split('\n').map(mountPointOf));
    if (mountPoints.every((path) => mounted.has(path))) return built;
    close(built);
  } finally {
    child.stdin.destroy();
  }
}

/** @param {Built} built */
function close({ namespace, mountTable }) {
  fs.closeSync(namespace);
  fs.closeSync(mountTable);
}

const page = Buffer.allocUnsafe(1 << 16);

/**
 * The kernel writes the table afresh for each read from its start.
 * @param {number} mountTable
 */
function mountsIn(mountTable) {
  let bytes = '';
  for (;;) {
    const size = fs.readSync(mountTable, page, { position: bytes.length });
    if (size === 0) return bytes;
    bytes += page.toString('latin1', 0, size);
  }
}

/** @param {string} line */
function mountPointOf(line) {
  const bytes = (line.split(' ')[4] ?? '').replace(/\\(\d{3})/g, (_, code) => String.fromCharCode(parseInt(code, 8)));
  return Buffer.from(bytes, 'latin1').toString();
}
