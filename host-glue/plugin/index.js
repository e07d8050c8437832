// The DSH plugin. It carries the host's events to the guard of each workspace, and the answers back.

import { Guard } from '../core/guard.js';
import { answerApprovals } from './approvals.js';
import { registerCommands } from './commands.js';
import { addPrompt, filterMessages, warnOfCodeMode } from './conversation.js';
import { Guards } from './guards.js';
import { attempt, log, messageOf } from './log.js';
import { guardTools } from './pipeline.js';
import { followSessions } from './sessions.js';
import { registerTools } from './tools.js';

export const name = 'undo-guard';
export const inject = ['tools', 'systemPrompt'];

/** DSH checks new settings before it disposes the plugin, so wrong ones stop a boot and leave a reload undone. */
export const Config = {
  '~standard': {
    version: 1,
    vendor: name,
    /** @param {any} config */
    validate(config) {
      try {
        const trial = new Guard({ config });
        attempt('close', () => trial.close());
        return { value: config };
      } catch (error) {
        return { issues: [{ message: messageOf(error) }] };
      }
    },
  },
};

/**
 * Runs again whenever the settings are saved. It is synchronous, so that no call falls between old hooks and new.
 * @param {import('./dsh.js').Context} ctx
 * @param {import('../core/types.js').Options['config']} config
 */
export function apply(ctx, config) {
  const guards = new Guards(ctx, config);
  const running = guardTools(ctx, guards);
  answerApprovals(ctx, guards, running);
  followSessions(ctx, guards);
  filterMessages(ctx, guards);
  addPrompt(ctx, guards);
  warnOfCodeMode(ctx, guards);
  registerTools(ctx, guards);
  registerCommands(ctx, guards);

  // DSH itself says nothing when it cannot take a saved file.
  ctx.on('hmr/config-update-failed', (file, error) => {
    log(`${file} was not applied, so the earlier settings stay in force: ${messageOf(rootCause(error))}`);
  });

  // Last, so that to the latch it means "fully wired".
  ctx.provide('undoGuard', {});
}

/**
 * @param {unknown} error
 * @returns {unknown}
 */
function rootCause(error) {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}
