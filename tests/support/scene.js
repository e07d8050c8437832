import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Guard } from '../../host-glue/core/guard.js';
import { checkout } from './cache.js';
import { run } from './process.js';
import { createProject } from './project.js';

export const terminalMain = path.join(checkout, 'host-glue/terminal/main.js');

/**
 * Runs the `dsh-undo-guard` command in a project, with the project's home folder.
 * @param {import('./project.js').Project} project
 * @param {string[]} words
 * @param {{ dir?: string, env?: object }} [options]
 */
export function terminal({ workspace, home }, words, { dir = '.', env } = {}) {
  const cwd = path.resolve(workspace, dir);
  return run(process.execPath, [terminalMain, ...words], { cwd, env: { PATH: process.env.PATH, HOME: home, ...env } });
}

/**
 * A project with a guard, in which a test plays the agent without DSH.
 * @param {import('node:test').TestContext} test Closes the guard when it ends.
 * @param {Parameters<typeof createProject>[0] & { project?: import('./project.js').Project, config?: object, env?: object }} [options]
 */
export function openScene(test, { config, env, project: given, ...contents } = {}) {
  const project = given ?? createProject(contents);
  const { workspace, home } = project;
  const shellEnv = { PATH: process.env.PATH, HOME: home };
  const guard = new Guard({
    workspace,
    home,
    config: { verbose: false, ...config },
    env: { ...shellEnv, ...env },
  });
  test.after(() => guard.close());
  const origin = { session: 'session-0123456789abcdef', turn: 1 };

  /** @param {string} name */
  const guardFile = (name) => path.join(workspace, '.tm-guard', name);
  return {
    ...project,
    guard,
    origin,
    /** @param {string} command */
    bash: (command) =>
      guard.run({ tool: 'bash', arguments: { command }, ...origin }, ({ fail }) => {
        try {
          execFileSync('bash', ['-c', command], { cwd: workspace, env: shellEnv, stdio: 'ignore' });
        } catch (error) {
          fail(`exit ${/** @type {{ status: number }} */ (error).status}`);
        }
      }),
    /** @type {(name: string, args?: unknown) => Promise<{ text: string, isError: boolean }>} */
    tool: (name, args = {}) => guard.tool(name, args, origin),
    /** Gives the turn's report, if it has one. */
    async endTurn() {
      const { report } = await guard.endTurn({ ...origin });
      origin.turn += 1;
      return report && fs.readFileSync(report, 'utf8');
    },
    /** The lines of `.tm-guard/audit.jsonl`, once all jobs sent so far are done. */
    async audit() {
      await guard.log();
      return fs
        .readFileSync(guardFile('audit.jsonl'), 'utf8')
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line));
    },
  };
}

/**
 * The command that a turn's report gives for undoing it.
 * @param {string} report
 */
export const undoLine = (report) => report.match(/^`{3,}sh\n(.*)$/m)?.[1];

/** Built from parts, so that no scanner takes this file for a leak. */
export const githubToken = ['ghp', 'Zk3VqT8mWx1LbN5rYc7HdJ2sPf9GaE4uKo6i'].join('_');
