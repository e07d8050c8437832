import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { createGuard } from 'dsh-undo-guard/core';

/** A guard on a throwaway project, and a shell in it for the agent and for the person. */
export async function openSession({ workspace, home }, { config, env, ...options } = {}) {
  const guard = await createGuard({ workspace, home, config: { verbose: false, ...config }, env, ...options });
  const person = async (script) => {
    const ran = promisify(execFile)('bash', ['-c', script], {
      cwd: workspace,
      env: { PATH: process.env.PATH, HOME: home },
    });
    return (await ran).stdout;
  };
  /** Runs `body`, by default the command itself, if the guard allows the command. */
  const attempt = (command, body = () => person(command)) => guard.run({ tool: 'bash', arguments: { command } }, body);
  const agent = async (command, body) => {
    const { verdict, operation } = await attempt(command, body);
    assert.equal(verdict.decision, 'allow', verdict.reason);
    return operation;
  };
  const undo = async (selection) => {
    const outcome = await guard.undo(selection);
    assert.ok(outcome.ok, JSON.stringify(outcome));
    return outcome;
  };
  return { guard, person, attempt, agent, undo };
}

/** A session that is closed when the test `t` ends. */
export async function sessionFor(t, project, options) {
  const session = await openSession(project, options);
  t.after(() => session.guard.close());
  return session;
}
