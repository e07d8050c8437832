import { attempt, log } from './log.js';

/** @import { Agent, Context, Session } from './dsh.js' */

/**
 * The person's session and turn that each session now works for. It outlives a reload, which can come in mid-turn.
 * @type {WeakMap<Session, { session: string, turn: number }>}
 */
const origins = new WeakMap();

/**
 * Whose turn an agent's changes belong to. A subagent's go to the turn that set it to work, and are undone with it.
 * @param {Agent} [agent]
 * @returns {{ session?: string, turn?: number }}
 */
export function originOf(agent) {
  return agent ? (origins.get(agent.session) ?? { session: agent.session.header.id }) : {};
}

/**
 * Starts the first capture with each session, and the report after each turn.
 * @param {Context} ctx
 * @param {import('./guards.js').Guards} guards
 */
export function followSessions(ctx, guards) {
  ctx.on('agent/created', ({ agent }) => {
    if (agent.session.header.origin !== 'subagent') attempt('save the workspace', () => guards.startSession(agent));
  });

  ctx.on('session/event', (session, { type, data }) => {
    if (type !== 'turn/start' && type !== 'turn/end') return;
    const { id, origin, parentSession = '' } = session.header;
    const parent = origin === 'subagent' ? ctx.get('sessions')?.get(parentSession) : undefined;
    const own = { session: id, turn: data.turn };

    if (type === 'turn/start') origins.set(session, (parent && origins.get(parent)) ?? own);
    else if (origin !== 'subagent') guards.keepOpen(attempt('report on the turn', () => report(session, own)));
  });

  /**
   * @param {Session} session
   * @param {{ session: string, turn: number }} turn
   */
  async function report(session, turn) {
    const { report: file } = await guards.of({ session }).endTurn(turn);
    if (file) log(`Report: ${file}`);
  }
}
