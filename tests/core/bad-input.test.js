import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { createGuard } from 'dsh-undo-guard/core';
import { createProject } from '../support/project.js';

const bash = (command, more) => ({ tool: 'bash', arguments: { command }, ...more });
const guard = await createGuard({ workspace: '/ws', home: '/home/user' });

test('wrong options are named', async () => {
  await assert.rejects(createGuard({ workspace: 7 }), /`workspace` must be the path of a folder/);
  await assert.rejects(createGuard('/ws'), /must be an object/);
  await assert.rejects(createGuard({ hiddenPaths: ['a'] }), /no option `hiddenPaths`/);
  await assert.rejects(createGuard({ config: { denyNetwrok: false } }), /did you mean `denyNetwork`/);
  assert.equal(guard.decide(bash('ls')).decision, 'allow');
});

test('a malformed call is denied with its cause, and the next is judged as ever', () => {
  const cycle = {};
  cycle.self = cycle;
  const deep = JSON.parse(`${'['.repeat(500)}${']'.repeat(500)}`);
  for (const [call, cause] of [
    [undefined, /name of its `tool`/],
    [bash('ls', { turn: '1' }), /`turn` a whole number/],
    [{ tool: 'bash', arguments: cycle }, /circular/],
    [{ tool: 'bash', arguments: { command: 'ls', deep } }, /recursion limit/],
    [bash('x'.repeat(2 ** 20 + 1)), /1 MiB/],
    [bash(`${'( '.repeat(100)}ls${' )'.repeat(100)}`), /64/],
  ]) {
    const { decision, reason } = guard.decide(call);
    assert.equal(decision, 'deny');
    assert.match(reason, cause);
  }
  assert.equal(guard.decide(bash('echo \ud800 \\ud800')).decision, 'allow');
});

test('a selection that is no object undoes nothing', async () => {
  const { workspace, home, exists } = createProject({ files: { 'a.txt': 'a' } });
  const own = await createGuard({ workspace, home, config: { verbose: false } });
  const { operation } = await own.run(bash('rm a.txt'), () => fs.rmSync(`${workspace}/a.txt`));
  for (const selection of [operation, [], null, 'last']) await assert.rejects(own.undo(selection), /takes an object/);
  await own.close();
  assert.ok(!exists('a.txt'));
});
