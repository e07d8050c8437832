import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { modelView } from './drive.js';
import { prepareHost } from './dsh/launch.js';

/**
 * Asks until there is an answer.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} ask
 * @returns {Promise<NonNullable<T>>}
 */
export async function waitFor(what, ask) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(25)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/**
 * Starts the real DSH in its web profile, and speaks to it as its page does. That allows what a headless run does not:
 * several turns, sessions and workspaces, presets, and slash commands.
 * @param {import('./dsh/launch.js').HostOptions} options
 */
export async function startWeb(options) {
  const host = await prepareHost({ ...options, profile: 'web' });
  const { child, output, ended } = host.launch(['--no-open', '--host', '127.0.0.1', '--port', '0']);
  process.once('exit', () => child.kill());
  const [origin] = await waitFor('DSH to listen', () => {
    if (child.exitCode !== null) throw new Error(`DSH did not start:\n${output.stderr}`);
    return output.stdout.match(/http:\/\/127\.0\.0\.1:\d+/);
  });

  /** @type {(method: string, payload: object) => Promise<any>} */
  async function request(method, payload) {
    const response = await fetch(`${origin}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    });
    const { result } = await response.json();
    if (!result.ok) throw new Error(`${method}: ${result.error.message}`);
    return result.value;
  }

  /** @param {{ workspace?: string, preset?: string }} [where] */
  async function openSession({ workspace = host.project.workspace, preset } = {}) {
    const { sessionId } = await request('session.create', { cwd: workspace, agentPreset: preset });
    const isIdle = async () => {
      /** @type {{ items: Array<{ sessionId: string, running: boolean }> }} */
      const { items } = await request('session.list', {});
      return items.some((item) => item.sessionId === sessionId && !item.running);
    };
    return {
      id: sessionId,
      /** @param {Array<import('./dsh/model.js').Step | string>} calls */
      async turn(calls, task = 'Carry out the scripted steps.') {
        const script = host.model.addScript(calls);
        const content = [{ type: 'text', text: `${task} ${script.tag}` }];
        await request('session.prompt', { sessionId, mode: 'queue', content });
        await waitFor('the turn to end', () => script.requests.length > calls.length && isIdle());
        return modelView(script);
      },
      /** @type {(line: string) => Promise<{ kind: 'success' | 'error', text: string }>} */
      command: async (line) =>
        (await request('commands/execute', { args: { agentId: sessionId, line, images: [] } })).result,
    };
  }

  async function stop() {
    child.kill();
    return { ...(await ended), ...host.finish() };
  }

  return { project: host.project, output, configure: host.configure, canary: host.canary, openSession, stop };
}
