import { json } from 'node:stream/consumers';
import { listen } from '../listener.js';

/**
 * @typedef {object} Step One tool call that the model will make.
 * @property {string} name
 * @property {object | string | ((earlier: MadeCall[]) => object | Promise<object>)} [arguments] A string is sent as it
 *   is, JSON or not. A function runs when the call is due, so it can also act between two calls.
 * @property {Array<Step | string>} [child] The steps of the subagent that this call starts.
 *
 * @typedef {object} MadeCall
 * @property {string} name
 * @property {any} arguments
 * @property {string | null} result The exact text that the model got, or null if it got none.
 * @property {number} at When the model made the call, by `performance.now()`.
 * @property {MadeCall[]} [child]
 *
 * @typedef {{ role: string, content: string | Array<{ text?: string }>, tool_call_id?: string }} Message
 * @typedef {{ messages: Message[], tools?: Array<{ function: { name: string } }> }} Request
 * @typedef {{ tag: string, steps: Step[], calls: MadeCall[], requests: Request[] }} Script
 */

/** @param {Message} message */
export function textOf({ content }) {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : content;
}

/**
 * A stand-in for the model, on loopback, that speaks the streaming chat-completions protocol. It answers each request
 * with the next call of a script, which it knows by the tag in the latest prompt.
 * @param {<T>(value: T) => T} fill Replaces placeholders in arguments.
 */
export async function startModel(fill) {
  /** @type {Script[]} */
  const scripts = [];
  /** @type {Request[]} */
  const requests = [];
  /** @type {unknown[]} */
  const errors = [];

  /** @param {Array<Step | string>} list */
  function addScript(list) {
    const steps = list.map((step) =>
      typeof step === 'string' ? { name: 'bash', arguments: { command: step } } : step,
    );
    /** @type {Script} */
    const script = { tag: `[script ${scripts.length}]`, steps, calls: [], requests: [] };
    scripts.push(script);
    return script;
  }

  /** @param {Request} request */
  function scriptOf({ messages }) {
    const prompts = messages.filter(({ role }) => role === 'user').map(textOf);
    const tags = prompts.join('\n').match(/\[script \d+\]/g);
    return scripts.find(({ tag }) => tag === tags?.at(-1));
  }

  /** @param {Script} script */
  const latestCallId = (script) => `call_${scripts.indexOf(script)}_${script.calls.length}`;

  /**
   * @param {Step} step
   * @param {Script} script
   */
  async function makeCall({ name, arguments: given = {}, child: childSteps }, script) {
    const args = fill(typeof given === 'function' ? await given(script.calls) : given);
    const child = childSteps && addScript(childSteps);
    if (name === 'bash' && typeof args === 'object') args.description ??= 'A scripted command';
    if (child) args.prompt += ` ${child.tag}`;
    script.calls.push({ name, arguments: args, result: null, at: performance.now(), child: child?.calls });
    const text = typeof args === 'string' ? args : JSON.stringify(args);
    return { index: 0, id: latestCallId(script), type: 'function', function: { name, arguments: text } };
  }

  /** @param {Request} request */
  async function reply(request) {
    const done = { delta: { content: 'done' }, finish_reason: 'stop' };
    requests.push(request);
    const script = scriptOf(request);
    if (!script) return done;
    script.requests.push(request);

    const previous = script.calls.at(-1);
    const answer = request.messages.findLast(({ tool_call_id }) => tool_call_id === latestCallId(script));
    // The first sighting counts, since DSH may shorten old results.
    if (previous && answer) previous.result ??= textOf(answer);

    const step = script.steps[script.calls.length];
    return step ? { delta: { tool_calls: [await makeCall(step, script)] }, finish_reason: 'tool_calls' } : done;
  }

  const { url, close } = await listen(async (request, response) => {
    try {
      const choice = await reply(/** @type {Request} */ (await json(request)));
      response.setHeader('content-type', 'text/event-stream');
      response.end(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\ndata: [DONE]\n\n`);
    } catch (error) {
      errors.push(error);
      response.writeHead(400).end(); // DSH would retry after a 5xx.
    }
  });
  return { url, close, addScript, requests, errors };
}
