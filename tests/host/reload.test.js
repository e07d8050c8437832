import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import { tool } from '../support/calls.js';
import { textBelow } from '../support/dsh/launch.js';
import { createProject } from '../support/project.js';
import { assertDenied, assertRan } from '../support/verdicts.js';
import { startWeb, waitFor } from '../support/web.js';

const token = ['ghp', 'Hn4Vb8Qw2Er6Ty0Ui3Op7As1Df5Gk9Lz2XcM'].join('_');
const project = createProject({ files: { 'a.txt': 'a', 'private/b.txt': 'b' } });
const web = await startWeb({ project });
after(() => web.stop());
const session = await web.openSession();

const printed = (pattern) => web.output.stderr.split(pattern).length - 1;

/** Makes a change, and waits until the plugin has printed `pattern` once more. */
async function change(act, pattern = /\] Loaded\./) {
  const before = printed(pattern);
  await act();
  await waitFor(String(pattern), () => printed(pattern) > before);
}

test('saved settings take effect in mid-turn, and the turn is still undone as one', async () => {
  const afterReload = tool('bash', async () => {
    await change(() => web.configure({ hiddenPaths: ['private'] }));
    return { command: 'cat private/b.txt' };
  });
  const { results } = await session.turn(['cat private/b.txt', 'rm a.txt', afterReload, 'touch new.txt']);
  assertRan(results[0], /b/);
  assertDenied(results[2]);
  assertRan(results[3]);

  assert.equal((await session.command('/undo --turn')).kind, 'success');
  assert.deepEqual([project.read('a.txt'), project.exists('new.txt')], ['a', false]);
});

test('a misspelt setting or a broken file is reported, and the earlier rules stay in force', async () => {
  await change(() => web.configure({ hidenPaths: [] }), /earlier settings stay in force/);
  assert.match(web.output.stderr, /hidenPaths.*hiddenPaths/);
  const broken = () => fs.writeFileSync(`${project.dshHome}/profiles/web/cordis.patch.yml`, '- id: [');
  await change(broken, /earlier settings stay in force/);

  const { results } = await session.turn(['cat private/b.txt', 'cat a.txt']);
  assertDenied(results[0], /hidden/);
  assertRan(results[1]);
});

test('a path that looks like a prompt variable stays text', async () => {
  await change(() => web.configure({ protectedPaths: ['.', '~/{{odd}}'] }));
  assert.match((await session.turn([])).systemPrompt, /\{\{odd\}\}/);
});

test("after a reload, the person's own words are still masked before the session log gets them", async () => {
  await change(() => web.configure({ retentionDays: 2 }));
  await session.turn([], `Deploy with ${token} today.`);
  const log = () => textBelow(`${project.dshHome}/sessions`);
  await waitFor('the session log', () => /Deploy with \S+ today/.test(log()));
  assert.ok(!log().includes(token));
});

test('a call that runs across a reload is still filtered and can be undone', async () => {
  project.write({ 'token.txt': token });
  const turn = session.turn(['rm a.txt; until [ -e go ]; do sleep 0.05; done; cat token.txt']);
  await waitFor('the call to start', () => !project.exists('a.txt'));
  await change(() => web.configure({ retentionDays: 3 }));
  project.write({ go: '' });

  assertRan((await turn).results[0], /^\[redacted:/);
  await session.command('/undo');
  assert.equal(project.read('a.txt'), 'a');
});

test('no call gets through a run of reloads, and no harmless one is lost to them', async () => {
  const rounds = [4, 5, 6].flatMap((retentionDays) => [
    tool('bash', () => {
      web.configure({ retentionDays });
      return { command: 'echo x >> log.txt' };
    }),
    ...Array(4).fill(['git ls-remote {{canary}}', 'echo x >> log.txt']).flat(),
  ]);
  const before = printed(/\] Loaded\./);
  const { calls } = await session.turn(rounds);

  assert.ok(printed(/\] Loaded\./) > before);
  for (const { result } of calls.filter((call) => call.arguments.command.startsWith('git'))) assertDenied(result);
  assert.deepEqual([web.canary.hits(), project.read('log.txt')], [[], 'x\n'.repeat(15)]);
});

test('disabling the guard alone denies all, and disabling both rows switches it off', async () => {
  const disable = (...ids) =>
    web.configure(
      undefined,
      ids.map((id) => ({ id, disabled: true })),
    );
  const answer = async () => (await session.turn(['echo ran'])).results[0];

  disable('undo-guard');
  await waitFor('the latch', async () => /not running/.test(await answer()));
  disable('undo-guard', 'undo-guard-latch');
  assertRan(await waitFor('the plugin to go', async () => (await answer()).match(/^ran.*/)?.[0]));
});
