// What reaches the model with no tool call.

import { filterInbox } from '../filter/inbox.js';
import { log } from './log.js';

/** @import { Agent, Context } from './dsh.js' */
/** @import { Guards } from './guards.js' */

/** Where DSH puts advice on tools. */
const PROMPT_ORDER = 150;

/**
 * @param {Context} ctx
 * @param {Guards} guards
 */
export function addPrompt(ctx, guards) {
  // As a variable's value the text stays text. In a section, a `{{` in some path would fail the turn.
  ctx.systemPrompt.variable('undo_guard', ({ agent }) => guards.of(agent).prompt());
  ctx.systemPrompt.section({ name: 'undo-guard', order: PROMPT_ORDER, text: '{{undo_guard}}' });
}

/**
 * Instruction files, skills and job notices come as messages: through the inbox, which logs them, or just before a step.
 * @param {Context} ctx
 * @param {Guards} guards
 */
export function filterMessages(ctx, guards) {
  const agents = () => ctx.get('agents')?.list() ?? [];
  /** @param {Agent} agent */
  const watch = (agent) => filterInbox(agent.inbox, (messages) => guards.of(agent).filterMessages(messages));
  ctx.on('agent/created', ({ agent }) => watch(agent), { prepend: true });
  ctx.effect(() => {
    agents().forEach(watch);
    return () => {
      for (const { inbox } of agents()) filterInbox(inbox, (messages) => messages);
    };
  });

  ctx.on(
    'agent/pre-step',
    async ({ agent }, next) => {
      const step = await next();
      return step.kind === 'enter' ? { ...step, messages: guards.of(agent).filterMessages(step.messages) } : step;
    },
    { prepend: true },
  );
}

/**
 * Tells the person, once, that an agent can do nothing at all because its only tool is denied.
 * @param {Context} ctx
 * @param {Guards} guards
 */
export function warnOfCodeMode(ctx, guards) {
  const warned = new WeakSet();
  ctx.on('system-prompt/assemble', ({ tools }, { agent }, next) => {
    if (agent && !warned.has(agent) && tools.length === 1 && tools[0].name === 'run_code') {
      warned.add(agent);
      const { decision, reason } = guards.of(agent).decide({ tool: 'run_code', arguments: { code: '' } });
      if (decision === 'deny') log(`run_code is the only tool that this session offers.\n${reason}`);
    }
    return next();
  });
}
