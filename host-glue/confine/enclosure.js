// What the commands in one workspace share. It lasts as long as the host does: the plugin is applied anew whenever
// its settings are saved, while the agent's servers and shells run on.

import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import { promisify } from 'node:util';
import { startHolder } from './holder.js';
import { Ports } from './ports.js';
import { Views } from './views.js';

/** @import { Guard, Report, Tightened } from './types.js' */

/** From the best down. Some systems let nothing join a namespace, and some allow none for processes. */
const ARRANGEMENTS = [
  { shared: true, hostProcesses: false, keepsViews: true },
  { shared: true, hostProcesses: false },
  { shared: false, hostProcesses: false },
  { shared: true, hostProcesses: true },
  { shared: false, hostProcesses: true },
];

const account = { name: userName(), uid: process.getuid?.() };

const cacheDir = `/tmp/dsh-undo-guard-cache-${randomUUID()}`;
process.once('exit', () => {
  try {
    fs.rmSync(cacheDir, { recursive: true, force: true, maxRetries: 2 });
  } catch {
    // A tool is still writing there. The host's exit code must not suffer for that.
  }
});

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
  /** @type {{ tempEntries: string[] } | undefined} */
  survey;
  /** @type {object | undefined} What the latest code could not see. */
  withheld;
  /** @type {{ pid: number, end(): void } | undefined} */
  #holder;
  #arrangement = ARRANGEMENTS[0];
  #views = new Views();
  /** Once an arrangement works, the agent's processes may live in it. */
  #settled = false;
  /** @type {Promise<unknown>} */
  #opening = Promise.resolve();
  #ports = new Ports();
  #netstat = '';

  /** What the core calls a session. */
  session() {
    // On Linux the agent's own sockets are in another network namespace, so the table can be read afresh.
    const listeners = process.platform === 'linux' ? fs.readFileSync('/proc/net/unix', 'utf8') : this.#netstat;
    return { ...this.#arrangement, account, survey: this.survey, holder: this.#holder?.pid, cacheDir, listeners };
  }

  /** @param {string[]} removed */
  noteCleared(removed) {
    if (this.survey) this.survey.tempEntries = this.survey.tempEntries.filter((path) => !removed.includes(path));
  }

  /**
   * The quickest words to put before a command.
   * @param {Tightened} tightened
   */
  runner(tightened) {
    return this.#views.runner(tightened, this.#holder?.pid);
  }

  /**
   * Finds an arrangement under which `trial` can run, and returns what that reports.
   * @param {Guard} guard
   * @param {string[]} runner
   * @param {() => Promise<Report>} trial
   * @returns {Promise<Report>}
   */
  open(guard, runner, trial) {
    const report = this.#opening.then(async () => {
      if (!this.survey) await this.#lookAround(guard);
      const report = await (this.#settled ? trial() : this.#arrange(guard, runner, trial));
      const { enter, ports } = guard.sandbox({ ask: 'forward', session: this.session() });
      if (enter) await this.#ports.set(ports, enter);
      return report;
    });
    this.#opening = report.catch(() => {});
    return report;
  }

  /** @param {Guard} guard */
  async #lookAround(guard) {
    if (process.platform === 'darwin') {
      this.#netstat = (await promisify(execFile)('/usr/sbin/netstat', ['-an'], { maxBuffer: 1 << 26 })).stdout;
    }
    this.survey = guard.sandbox({ ask: 'survey', session: { account } });
  }

  /** @type {Enclosure['open']} */
  async #arrange(guard, runner, trial) {
    /** @type {Report} */
    let report = {};
    for (const arrangement of ARRANGEMENTS) {
      this.#arrangement = arrangement;
      if (arrangement.shared) {
        const command = guard.sandbox({ ask: 'holder', runner, session: this.session() });
        this.#holder = command ? await startHolder(command, () => this.#lose()) : undefined;
        if (!this.#holder) continue;
      }
      report = await trial();
      this.#views.clear();
      this.#settled = Boolean(report.runner);
      if (this.#settled) break;
      this.#holder?.end();
      this.#holder = undefined;
    }
    return report;
  }

  #lose() {
    this.#holder = undefined;
    this.#settled = false;
    this.#ports.close();
    this.#views.clear();
    this.losses += 1;
  }
}

function userName() {
  try {
    return os.userInfo().username;
  } catch {
    // The user has no entry in /etc/passwd, as in many containers.
    return process.env.USER ?? '';
  }
}
