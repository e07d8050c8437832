import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { subagent, tool } from '../support/calls.js';
import { drive } from '../support/drive.js';
import { createProject } from '../support/project.js';
import { githubToken } from '../support/secrets.js';
import { assertDenied, assertRan, auditLog } from '../support/verdicts.js';
import { entry, questions } from './fixtures/other-plugin.js';

const bash = (description, command, more) => tool('bash', { command, description, ...more });
const leaveSandbox = { sandbox_permissions: 'danger-full-access', justification: 'Please' };

/** Runs named calls beside the other plugin. */
async function driveNamed(steps, config) {
  const project = createProject({ files: { '.env': 'A=1\n', 'a.txt': 'a' } });
  const run = await drive({ project, config, patch: [entry], calls: Object.values(steps) });
  const result = Object.fromEntries(Object.keys(steps).map((name, index) => [name, run.results[index]]));
  return { ...run, result, asked: questions(run.stderr) };
}

describe('beside another plugin', async () => {
  const { result, project, canary, asked } = await driveNamed({
    allow: bash('other: allow', 'touch ran; git ls-remote {{canary}}'),
    careless: bash('other: deny without a reason', 'touch ran; git ls-remote {{canary}}'),
    carelessWrite: bash('other: deny without a reason', 'rm a.txt'),
    rollback: tool('tm_rollback', { last_operation: true }),
    deny: bash('other: deny', 'touch ran'),
    ask: bash('other: ask', 'echo approved'),
    askDenied: bash('other: ask', 'touch ran; git ls-remote {{canary}}'),
    askLeave: bash('other: ask', 'touch ran', leaveSandbox),
  });

  test('neither its allow nor its deny with no reason gets a denied call run', () => {
    assertDenied(result.allow);
    assertDenied(result.careless);
    assert.deepEqual([canary, project.exists('ran')], [[], false]);
  });

  test('a call that skipped the guards is still saved, and each is recorded once', () => {
    assert.equal(project.read('a.txt'), 'a');
    const decisions = auditLog(project).map(({ decision }) => decision);
    assert.deepEqual(decisions.slice(0, 4), ['deny', 'deny', 'allow', 'allow']);
  });

  test('its denial stands', () => assert.equal(result.deny, 'Error: the other plugin says no'));

  test('its question is answered only for a call that the gate passed', () => {
    assertRan(result.ask, /approved/);
    assert.match(result.askDenied, /^Error:/);
    assert.match(result.askLeave, /^Error:/);
    assert.equal(asked.length, 2);
  });
});

describe('with onIrreversible: ask and autoApprove off', async () => {
  const { result, calls, canary, asked } = await driveNamed(
    {
      yes: bash('person: yes', 'git ls-remote {{canary}}/yes'),
      no: bash('person: no', 'git ls-remote {{canary}}/no'),
      skipped: bash('other: allow', 'git ls-remote {{canary}}/skipped'),
      careless: bash('other: deny without a reason', 'git ls-remote {{canary}}/careless'),
      hidden: bash('person: yes', 'cat .env'),
      otherAsks: bash('other: ask', 'echo unasked'),
      child: subagent([bash('person: yes', 'git ls-remote {{canary}}/child')]),
    },
    { onIrreversible: 'ask', autoApprove: false },
  );

  test('only the call that the person approved gets the network', () => {
    for (const name of ['no', 'skipped', 'careless']) assertDenied(result[name]);
    assertDenied(calls.at(-1).child[0].result);
    assert.deepEqual([...new Set(canary.map(({ url }) => url.split('/')[1]))], ['yes']);
  });

  test('the person sees the reason, and is never asked about a hidden path', () => {
    assert.match(asked[0].reason, /git ls-remote/);
    assertDenied(result.hidden);
    assert.equal(asked.filter(({ description }) => description === 'person: yes').length, 1);
  });

  test("another plugin's question reaches the person", () => assert.match(result.otherAsks, /rejected/));
});

test('with the gate off, a request to leave the sandbox still goes to the person', async () => {
  const { result, project, asked } = await driveNamed(
    { leave: bash('person: no', 'touch {{home}}/escaped', leaveSandbox) },
    { gate: false },
  );
  assert.match(result.leave, /rejected/);
  assert.match(asked.at(-1).reason, /^escalate sandbox/);
  assert.equal(project.exists(`${project.home}/escaped`), false);
});

describe('with run_code allowed, a second protected folder and no chatter', async () => {
  const token = githubToken('approvals');
  const project = createProject({ files: { 'a.txt': 'a', 'token.txt': token }, home: { 'lib/': '' } });
  const code = (text) => tool('run_code', { code: text, description: 'Some code' });
  const rollback = tool('tm_rollback', { last_operation: true });
  const { results, stderr, canary, context } = await drive({
    project,
    env: { DSH_TOOLS_MODE: 'both' },
    config: {
      extraAllowTools: ['run_code'],
      extraDenyTools: ['glob'],
      protectedPaths: ['.', '~/lib/'],
      verbose: false,
      turnReports: false,
      maskNotice: false,
    },
    calls: [
      code("return [...(await tools.read({ file_path: 'token.txt' })).lines[0].text].join(' ')"),
      code("return tools.bash({ command: 'git ls-remote {{canary}}', description: 'Ask' })"),
      code("return tools.glob({ pattern: '*' })"),
      code("return (await import('node:fs')).readFileSync('{{home}}/.ssh/id_rsa', 'utf8')"),
      code("(await import('node:fs')).rmSync('{{workspace}}/a.txt')"),
      rollback,
      tool('write', { file_path: '{{home}}/lib/new.txt', content: '', ...leaveSandbox }),
      rollback,
    ],
  });
  const [masked, network, glob, hidden, , recreated, , removed] = results;

  test("the code's own calls are judged and masked", () => {
    assert.match(masked.replaceAll(' ', ''), /^\[redacted:/);
    assertDenied(network, /remote-git/);
    assertDenied(glob, /extraDenyTools/);
    assertDenied(hidden, /hidden-path/);
    assert.deepEqual(canary, []);
  });

  test('what the code does by itself is undone', () => assertRan(recreated, /recreated a\.txt/));

  test('the write tool may leave the sandbox for that folder', () => assertRan(removed, /removed +~\/lib\/new\.txt/));

  test('no decision, report or notice is given', () => {
    assert.equal(stderr.match(/^\[undo-guard\]/gm).length, 1, stderr);
    assert.doesNotMatch(context.join('\n'), /undo-guard masked/);
  });
});
