import { Guard } from '../core/guard.js';
import { showProgress } from './output.js';

/** @param {import('../core/history.js').TerminalSession} session */
export async function runWithKeeper({ options, command }) {
  const guard = new Guard({
    ...options,
    onProgress: ({ task, done, total }) => showProgress(`${task}: ${done} of ${total}`),
  });
  try {
    return await guard.command(command);
  } finally {
    await guard.close();
    showProgress('');
  }
}
