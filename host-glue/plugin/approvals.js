import { describeCall } from './calls.js';

/** @import { ApprovalRequest, Context, Execution, Session } from './dsh.js' */

/**
 * The arguments of each session's calls in this step, as JSON, by call id. It outlives a reload.
 * @type {WeakMap<Session, Map<string | undefined, string | undefined>>}
 */
const announced = new WeakMap();

/**
 * Hands a call that cannot be undone to the person. With nobody to ask, the answer is no.
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {string} reason
 */
export async function askPerson(ctx, { agent, name, callId, signal }, reason) {
  const outcome = agent && (await ctx.get('approval')?.request({ agent, toolName: name, callId, reason, signal }));
  return outcome === 'allowed-once';
}

/**
 * Answers in the person's place where the core says so.
 * @param {Context} ctx
 * @param {import('./guards.js').Guards} guards
 * @param {ReadonlySet<Execution>} running
 */
export function answerApprovals(ctx, guards, running) {
  /** @param {ApprovalRequest} request */
  function approves(request) {
    const { agent, callId } = request;
    // A tool that is already running asks for one thing only: to leave the sandbox.
    const inside = [...running].find((exec) => exec.agent === agent && exec.callId === callId);
    const exec = inside ?? announcedCall(request);
    if (!exec) return false;
    const escalation = inside && (ctx.get('sandboxPolicy')?.resolve({ session: agent.session }).mode ?? 'unknown');
    const { guard, call } = describeCall(ctx, guards, exec);
    return guard.autoApproves(call, { escalation });
  }

  ctx.on('session/event', (session, { type, data }) => {
    if (type === 'step/end') announced.delete(session);
    if (type === 'tool/call')
      announced.set(session, (announced.get(session) ?? new Map()).set(data.callId, data.arguments));
  });
  ctx.on('approval/request', async (request, next) => (approves(request) ? 'allowed-once' : next()), { prepend: true });
}

/**
 * A request carries no arguments, and another plugin can ask before this one is handed the call.
 * @param {ApprovalRequest} request
 * @returns {Execution | undefined}
 */
function announcedCall({ agent, callId, toolName }) {
  try {
    return { name: toolName, arguments: JSON.parse(announced.get(agent.session)?.get(callId) ?? ''), agent };
  } catch {
    return undefined;
  }
}
