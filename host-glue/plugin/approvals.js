import { describeCall } from './calls.js';

/** @import { ApprovalRequest, Context, Execution } from './dsh.js' */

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
    const exec = inside ?? loggedCall(request);
    if (!exec) return false;
    const escalation = inside && (ctx.get('sandboxPolicy')?.resolve({ session: agent.session }).mode ?? 'unknown');
    const { guard, call } = describeCall(ctx, guards, exec);
    return guard.autoApproves(call, { escalation });
  }

  ctx.on('approval/request', async (request, next) => (approves(request) ? 'allowed-once' : next()), { prepend: true });
}

/**
 * A request carries no arguments, and another plugin can ask before this one has seen the call. The session's log has it.
 * @param {ApprovalRequest} request
 * @returns {Execution | undefined}
 */
function loggedCall({ agent, callId, toolName }) {
  const event = agent.session.events.findLast(({ type, data }) => type === 'tool/call' && data.callId === callId);
  try {
    return event && { name: toolName, arguments: JSON.parse(event.data.arguments ?? ''), agent };
  } catch {
    return undefined;
  }
}
