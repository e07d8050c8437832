// A row of its own that keeps tools denied while the plugin is reloading, has failed, or was disabled alone.
// It imports nothing, so that it loads when the plugin cannot.

export const name = 'undo-guard-latch';
export const inject = ['tools'];

const NOT_RUNNING =
  'Denied: undo-guard is not running, so nothing can be checked or saved. Try once more, then stop and tell the ' +
  'person. To switch it off, they disable both of its rows: undo-guard and undo-guard-latch.';

/**
 * The calls that the plugin has let through at execution.
 * @type {WeakSet<import('./dsh.js').Execution>}
 */
export const cleared = new WeakSet();

/** @param {import('./dsh.js').Context} ctx */
export function apply(ctx) {
  ctx.tools.guard(() => (ctx.get('undoGuard') ? undefined : NOT_RUNNING));

  // Guards can be skipped, and the plugin can go away after them. Its listener is prepended, so this one comes later.
  ctx.on('tools/execute', (exec, next) => {
    if (!cleared.has(exec)) throw new Error(NOT_RUNNING);
    return next();
  });
}
