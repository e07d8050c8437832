// The process that keeps the agent's network and process namespaces alive between commands.
// It waits on a pipe from the host, so it ends however the host does, and takes the agent's processes with it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';

/** @import { Socket } from 'node:net' */

const START_TIMEOUT_MS = 10_000;

/**
 * Resolves to nothing if this machine cannot run one.
 * @param {string[]} command
 * @param {() => void} onEnd Called if it ends without being told to.
 */
export async function startHolder([program, ...args], onEnd) {
  const child = spawn(program, args, {
    cwd: '/',
    env: { PATH: process.env.PATH },
    stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
    // Out of the terminal's reach: Ctrl-C may end only a turn.
    detached: true,
  });
  const [input, output, , info] = /** @type {Socket[]} */ (/** @type {unknown} */ (child.stdio));
  const end = () => void child.off('exit', onEnd).kill('SIGKILL');
  const timer = setTimeout(end, START_TIMEOUT_MS);
  try {
    const exited = once(child, 'exit').then(() => Promise.reject(new Error('the holder has ended')));
    input.on('error', () => {}).write('\n');
    const [told] = await Promise.race([Promise.all([json(info), once(output, 'data')]), exited]);
    child.once('exit', onEnd);
    for (const handle of [child, input, output]) handle.unref();
    return { pid: /** @type {{ 'child-pid': number }} */ (told)['child-pid'], end };
  } catch {
    end();
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}
