import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createGuard } from 'dsh-undo-guard/core';

const config = { trustedCommands: ['terraform apply'] };
const guard = await createGuard({ workspace: '/ws', home: '/home/user', config });
const explain = (command) => guard.explain({ tool: 'bash', arguments: { command } });

test('an allowed call lists its effects and what is saved', () => {
  const { effects, saves, fault } = explain('sort a.txt > b.txt');
  assert.deepEqual(effects.map(({ kind, path }) => `${kind} ${path}`).sort(), ['read /ws/a.txt', 'write /ws/b.txt']);
  assert.deepEqual([saves, fault], [['b.txt'], null]);
});

test('a trusted client has the whole workspace saved', () => {
  assert.deepEqual(explain('terraform apply').saves, ['the whole workspace']);
});

test('the part at fault is a range of the command', () => {
  const command = 'echo 😀; git push';
  assert.equal(command.slice(...explain(command).fault), 'git push');
});
