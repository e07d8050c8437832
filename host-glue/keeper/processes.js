// Runs programs, and tells whether a process is still the one that it was.

import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';

/**
 * @typedef {{ program: string, args: string[], env: [string, string][], timeoutMs: number,
 *   inputFile: string | null, outputFile: string | null }} Command
 */

const LARGEST_OUTPUT = 1 << 30;

/** @param {string} json A `Command`. */
export function run(json) {
  const { program, args, env, timeoutMs, inputFile, outputFile } = /** @type {Command} */ (JSON.parse(json));
  /** @type {(number | 'ignore' | 'pipe')[]} */
  const stdio = ['ignore', 'pipe', 'pipe'];
  try {
    if (inputFile) stdio[0] = openSync(inputFile, 'r');
    if (outputFile) stdio[1] = openSync(outputFile, 'w', 0o600);
    const { error, status, stdout, stderr } = spawnSync(program, args, {
      cwd: '/',
      env: Object.fromEntries(env),
      stdio,
      timeout: timeoutMs,
      killSignal: 'SIGKILL',
      maxBuffer: LARGEST_OUTPUT,
    });
    if (error) throw error;
    return { status, stdout: stdout ?? new Uint8Array(), stderr: stderr.toString() };
  } finally {
    for (const stream of stdio) if (typeof stream === 'number') closeSync(stream);
  }
}

/** @param {string} id */
export function ownIdentity(id) {
  return `${process.pid}:${startOf(String(process.pid))}:${id}`;
}

/** @param {string} identity `pid:start:id`, or a bare pid. */
export function isRunning(identity) {
  const [pid, start] = identity.split(':');
  const found = /^\d+$/.test(pid) ? startOf(pid) : undefined;
  return found !== undefined && (start === undefined || start === found);
}

/**
 * When a process started, in some form without a colon. Undefined if it is gone, or only waits to be reaped.
 * @param {string} pid
 */
function startOf(pid) {
  const [state, start] = process.platform === 'linux' ? askProc(pid) : askPs(pid);
  return !state || /^[ZX]/.test(state) ? undefined : start;
}

/** @param {string} pid */
function askProc(pid) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    // The program's name comes second, in parentheses, and may hold anything.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return [fields[0], fields[19]];
  } catch {
    return [];
  }
}

/** @param {string} pid */
function askPs(pid) {
  const { stdout } = spawnSync('/bin/ps', ['-o', 'state=', '-o', 'lstart=', '-p', pid], { env: { TZ: 'UTC' } });
  const [state, ...start] = String(stdout ?? '').match(/[^\s:]+/g) ?? [];
  return [state, start.join('-')];
}
