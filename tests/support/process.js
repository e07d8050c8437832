import { spawn } from 'node:child_process';
import { once } from 'node:events';

/**
 * @typedef {import('node:child_process').SpawnOptions & { timeoutMs?: number }} Options
 * @typedef {{ exitCode: number | null, stdout: string, stderr: string, timedOut: boolean }} Outcome
 */

const GRACE_MS = 10_000;

/**
 * Starts a program. `output` grows while it runs, and `ended` resolves to the whole outcome.
 * @param {string} command
 * @param {string[]} args
 * @param {Options} [options]
 */
export function start(command, args, { timeoutMs = 600_000, ...options } = {}) {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const output = { stdout: '', stderr: '', timedOut: false };
  for (const stream of /** @type {const} */ (['stdout', 'stderr'])) {
    child[stream]?.setEncoding('utf8').on('data', (chunk) => {
      output[stream] += chunk;
    });
  }
  // DSH answers SIGTERM by exiting with 0, hence the flag.
  const ask = setTimeout(() => {
    output.timedOut = true;
    child.kill('SIGTERM');
  }, timeoutMs);
  const force = setTimeout(() => {
    child.kill('SIGKILL');
    child.stdout?.destroy();
    child.stderr?.destroy();
  }, timeoutMs + GRACE_MS);
  /** @type {Promise<Outcome>} */
  const ended = once(child, 'close')
    .then(([exitCode]) => ({ ...output, exitCode }))
    .finally(() => [ask, force].forEach(clearTimeout));
  return { child, output, ended };
}

/**
 * Runs a program to its end.
 * @param {string} command
 * @param {string[]} args
 * @param {Options} [options]
 */
export function run(command, args, options) {
  return start(command, args, options).ended;
}

/**
 * Like `run`, for a step that has to succeed.
 * @param {string} command
 * @param {string[]} args
 * @param {Options} [options]
 */
export async function mustRun(command, args, options) {
  const outcome = await run(command, args, options);
  if (outcome.exitCode !== 0)
    throw new Error(`${command} ${args.join(' ')} failed:\n${outcome.stdout}${outcome.stderr}`);
  return outcome;
}
