// The usual way to checkpoint: a second git repository whose work tree is the workspace. It does what Gemini CLI's
// checkpointing does, `add .` and a commit, with no user settings.

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/**
 * Gives the function that takes a checkpoint.
 * @param {string} workspace
 * @param {string} store An empty folder outside the workspace.
 */
export async function shadowGit(workspace, store) {
  const env = {
    PATH: process.env.PATH,
    HOME: store,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_DIR: `${store}/.git`,
    GIT_WORK_TREE: workspace,
  };
  const settings = ['user.name=Shadow', 'user.email=shadow@example.invalid', 'maintenance.auto=false'];
  const options = settings.flatMap((setting) => ['-c', setting]);
  /** @param {string[]} args */
  const git = async (...args) =>
    (await promisify(execFile)('git', [...options, ...args], { cwd: workspace, env, maxBuffer: 1 << 28 })).stdout;

  await git('init', '-q', '-b', 'main');
  await git('commit', '-q', '--allow-empty', '-m', 'empty');
  return async () => {
    await git('add', '.');
    if (await git('status', '--porcelain'))
      await git('commit', '-q', '--no-verify', '--allow-empty', '-m', 'checkpoint');
    return git('rev-parse', 'HEAD');
  };
}
