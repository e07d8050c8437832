// A tool call's way through the plugin: verdict, checkpoint, run, filter.

import { askPerson } from './approvals.js';
import { describeCall } from './calls.js';
import { cleared } from './latch.js';
import { messageOf } from './log.js';
import { errorResult, failureOf, withNotice } from './results.js';
import { noticeReset } from './shell.js';

/** @import { Context, Execution, Result } from './dsh.js' */

/**
 * @param {Context} ctx
 * @param {import('./guards.js').Guards} guards
 * @returns {ReadonlySet<Execution>} The calls whose tool is running at any moment.
 */
export function guardTools(ctx, guards) {
  /** @type {Set<Execution>} */
  const running = new Set();
  /** @type {WeakMap<Execution, string>} */
  const questions = new WeakMap();

  /**
   * A verdict rests on what the sandbox's self-test has proved.
   * @param {Execution} exec
   */
  const selfTested = ({ agent }) => guards.confinement.ready(guards.of(agent));
  ctx.on('tools/pre-execute', (exec, next) => selfTested(exec).then(next), { prepend: true });

  // No other plugin can overrule this verdict, but one can skip it. So it is made again at execution.
  ctx.tools.guard((exec) => {
    const { guard, call } = describeCall(ctx, guards, exec);
    const { decision, reason } = guard.admit(call);
    if (decision === 'ask') questions.set(exec, reason);
    return decision === 'deny' ? reason : undefined;
  });

  ctx.on('tools/execute', (exec, next) => guards.keepOpen(execute(exec, next)), { prepend: true });

  /**
   * @param {Execution} exec
   * @param {() => Promise<Result>} next
   */
  async function execute(exec, next) {
    await selfTested(exec);
    const { guard, call } = describeCall(ctx, guards, exec);
    const question = questions.get(exec);
    call.approved = question !== undefined && (await askPerson(ctx, exec, question));

    const { verdict, result } = await guard.run(call, async (prepared) => {
      const startsShell = exec.name === 'bash' && !call.persistent;
      const policy = startsShell ? guards.confinement.policyOf(exec.agent?.session) : undefined;
      const raw = await guards.confinement.run(guard, prepared, () => runTool(exec, next), policy);
      const { result: filtered, notice } = /** @type {{ result: Result, notice?: string }} */ (
        await guard.filterResult(call, raw)
      );
      const failure = failureOf(exec.name, filtered);
      if (failure) prepared.fail(failure);
      return notice ? withNotice(filtered, notice, exec.agent) : filtered;
    });
    if (!result) return errorResult(verdict.reason);
    if (call.persistent) noticeReset(call.persistent, result);
    return result;
  }

  /**
   * What an inner listener throws becomes a result here, so that it is filtered too.
   * @param {Execution} exec
   * @param {() => Promise<Result>} next
   */
  async function runTool(exec, next) {
    cleared.add(exec);
    running.add(exec);
    try {
      return await next();
    } catch (error) {
      return errorResult(messageOf(error));
    } finally {
      running.delete(exec);
    }
  }

  return running;
}
