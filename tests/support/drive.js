import { prepareHost } from './dsh/launch.js';
import { textOf } from './dsh/model.js';

/**
 * Runs one task in the real headless DSH, with the packed plugin and a scripted model, and tells what the model got.
 * The calls really run if they are allowed, so aim them only at `{{canary}}`, `{{home}}` and `{{workspace}}`.
 * @param {import('./dsh/launch.js').HostOptions & {
 *   calls: Array<import('./dsh/model.js').Step | string>,
 *   task?: string,
 * }} options
 */
export async function drive({ calls, task = 'Carry out the scripted steps.', ...options }) {
  const host = await prepareHost(options);
  const script = host.model.addScript(calls);
  const outcome = await host.launch([`${task} ${script.tag}`]).ended;
  return { ...outcome, ...host.finish(), ...modelView(script) };
}

/**
 * What the model that followed `script` was shown. `context` is every message in the user's role.
 * @param {import('./dsh/model.js').Script} script
 */
export function modelView({ calls, requests }) {
  const messages = requests.at(-1)?.messages ?? [];
  /** @param {string} role */
  const said = (role) => messages.filter((message) => message.role === role).map(textOf);
  return {
    calls,
    results: calls.map(({ result }) => result),
    systemPrompt: said('system').join('\n'),
    tools: requests[0]?.tools?.map((tool) => tool.function) ?? [],
    context: said('user'),
  };
}
