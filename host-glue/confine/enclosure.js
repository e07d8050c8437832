// What the commands in one workspace share. It lasts as long as the host does: the plugin is applied anew whenever
// its settings are saved, while the agent's servers and shells run on.

import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import { promisify } from 'node:util';
import { startHolder } from './holder.js';
import { Ports } from './ports.js';

/** @import { Guard } from './types.js' */

/** @type {Map<string, Enclosure>} */
const enclosures = new Map();

/** @param {string} workspace */
export function enclosureOf(workspace) {
  const enclosure = enclosures.get(workspace) ?? new Enclosure();
  enclosures.set(workspace, enclosure);
  return enclosure;
}

export class Enclosure {
  /** How often the holder has died. Whatever was shown about it has to be shown again. */
  losses = 0;
  /** Whether the host has asked for any command to be confined. */
  inUse = false;
  /** @type {object | undefined} */
  survey;
  /** @type {{ pid: number, end(): void } | undefined} */
  #holder;
  /** @type {Promise<void> | undefined} */
  #opened;
  #ports = new Ports();
  #netstat = '';
  #account = { name: process.env.USER ?? '', uid: process.getuid?.() };
  #cacheDir = `/tmp/dsh-undo-guard-cache-${randomUUID()}`;

  constructor() {
    try {
      this.#account.name = os.userInfo().username;
    } catch {
      // The user has no entry in /etc/passwd, as in many containers.
    }
    process.once('exit', () => fs.rmSync(this.#cacheDir, { recursive: true, force: true, maxRetries: 2 }));
  }

  /** What the core calls a session. */
  session() {
    // On Linux the agent's own sockets are in another network namespace, so the table can be read afresh.
    const listeners = process.platform === 'linux' ? fs.readFileSync('/proc/net/unix', 'utf8') : this.#netstat;
    const { survey } = this;
    return { account: this.#account, survey, holder: this.#holder?.pid, cacheDir: this.#cacheDir, listeners };
  }

  /**
   * Looks at the machine and starts the holder, unless that has been done.
   * @param {Guard} guard
   * @param {string[] | null} holderCommand
   */
  open(guard, holderCommand) {
    this.#opened ??= this.#open(guard, holderCommand);
    return this.#opened;
  }

  /**
   * Brings `allowLocalPorts` onto the private loopback.
   * @param {Guard} guard
   */
  async forwardPorts(guard) {
    const { enter, ports } = guard.sandbox({ ask: 'forward', session: this.session() });
    if (enter) await this.#ports.set(ports, enter);
  }

  /** Gives up a holder that commands cannot join. Returns whether there was one. */
  dropHolder() {
    const holder = this.#holder;
    this.#holder = undefined;
    holder?.end();
    return holder !== undefined;
  }

  /**
   * @param {Guard} guard
   * @param {string[] | null} holderCommand
   */
  async #open(guard, holderCommand) {
    this.survey ??= guard.sandbox({ ask: 'survey', session: { account: this.#account } });
    if (process.platform === 'darwin') {
      this.#netstat = (await promisify(execFile)('/usr/sbin/netstat', ['-an'], { maxBuffer: 1 << 26 })).stdout;
    }
    if (holderCommand) this.#holder = await startHolder(holderCommand, () => this.#lose());
  }

  #lose() {
    if (!this.dropHolder()) return;
    this.#ports.close();
    this.#opened = undefined;
    this.losses += 1;
  }
}
