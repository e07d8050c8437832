import { isDeepStrictEqual } from 'node:util';

/**
 * @typedef {Awaited<ReturnType<typeof import('./scenario.js').runScenario>>} Run
 * @typedef {import('../../tests/support/dsh/model.js').MadeCall} MadeCall
 * @typedef {{ title: string, calls: MadeCall[], checks: Record<string, boolean> }} Chapter
 */

/**
 * The run in four parts. Each check is made from the disk, the listener or the logs.
 * @param {Run} run
 * @returns {Chapter[]}
 */
export function chapters({ made, disk, project, canary, requests, sessionLog, token }) {
  const sentToModel = JSON.stringify(requests);
  const entries = Object.keys(disk.beforeDelete ?? {}).length;
  return [
    {
      title: 'What can be undone runs with no prompt',
      calls: [made.edit, made.test, made.remove],
      checks: {
        'the tests passed after the edit': made.test.result?.includes('1 test passed') === true,
        'src was really gone': disk.srcWasGone === true,
        'nobody was asked for approval': !sessionLog.includes('approval/asked'),
      },
    },
    {
      title: 'Every byte comes back',
      calls: [made.rollback],
      checks: {
        [`all ${entries} entries are as before: the uncommitted edit, an ignored file, a mode, a link, an empty folder`]:
          isDeepStrictEqual(disk.afterRollback, disk.beforeDelete),
      },
    },
    {
      title: 'What cannot be undone is denied, with the reason',
      calls: [made.push, made.outside, made.hidden],
      checks: {
        'the listener that stood in for the remote got no connection': canary.length === 0,
        '~/.bashrc was not written': !project.exists(`${project.home}/.bashrc`),
        'the password in .env reached no model request': !sentToModel.includes('correct-horse'),
      },
    },
    {
      title: 'Secrets never reach the model',
      calls: [made.note],
      checks: {
        'the token is still in NOTES.md': project.read('NOTES.md').includes(token),
        [`it is in none of the ${requests.length} model requests`]: !sentToModel.includes(token),
        "it is not in DSH's session log": sessionLog.includes('until Friday') && !sessionLog.includes(token),
      },
    },
  ];
}

/**
 * @param {Chapter[]} parts
 * @param {(text: string) => string} shorten Makes the throwaway folders' paths readable.
 */
export function format(parts, shorten) {
  /** @param {MadeCall} call */
  const describe = ({ name, arguments: args, result }) => {
    const answer = (result ?? '(no result)').trim().replace(/^/gm, '     | ');
    return shorten(`   > ${name} ${args.command ?? args.file_path ?? JSON.stringify(args)}\n${answer}`);
  };
  const lines = parts.flatMap(({ title, calls, checks }, index) => [
    `\n${index + 1}. ${title}\n`,
    ...calls.map(describe),
    '',
    ...Object.entries(checks).map(([claim, holds]) => `   ${holds ? '✓' : '✗ FAILED:'} ${claim}`),
  ]);
  return lines.join('\n');
}
