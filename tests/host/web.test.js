import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { subagent, tool } from '../support/calls.js';
import { createProject } from '../support/project.js';
import { githubToken } from '../support/secrets.js';
import { assertDenied, assertRan, auditLog, unmapped } from '../support/verdicts.js';
import { startWeb, waitFor } from '../support/web.js';

const web = await startWeb({});
after(() => web.stop());

/** A session in a workspace of its own, which is not the folder where DSH was started. */
async function sessionWith(files, preset) {
  const project = createProject({ files });
  return { project, session: await web.openSession({ workspace: project.workspace, preset }) };
}

describe('slash commands', async () => {
  const { project, session } = await sessionWith({ 'a.txt': 'first\n' });
  await session.turn(['echo second > a.txt']);
  await session.turn(['touch b.txt', subagent(['touch child.txt']), 'git ls-remote {{canary}}', 'echo third > a.txt']);

  async function succeeds(line) {
    const { kind, text } = await session.command(line);
    assert.equal(kind, 'success', text);
    return text;
  }

  test('/changes lists what the last turn changed', async () => {
    const text = await succeeds('/changes');
    for (const part of [/b\.txt/, /child\.txt/]) assert.match(text, part);
  });

  test('/guard gives the state of this workspace, and its log', async () => {
    assert.match(await succeeds('/guard log'), /git ls-remote/);
    assert.ok((await succeeds('/guard')).includes(project.workspace));
  });

  test('/undo takes back the last operation, and /redo brings it again', async () => {
    assert.match(await succeeds('/undo'), /a\.txt/);
    assert.deepEqual([project.read('a.txt'), project.exists('b.txt')], ['second\n', true]);
    await succeeds('/redo');
    assert.equal(project.read('a.txt'), 'third\n');
  });

  test("/undo --turn takes back a subagent's changes with its parent's, and no earlier turn", async () => {
    await succeeds('/undo --turn');
    assert.deepEqual([project.read('a.txt'), ['b.txt', 'child.txt'].filter(project.exists)], ['second\n', []]);
  });

  test('bad usage is an error that names the word', async () => {
    const { kind, text } = await session.command('/undo --trun');
    assert.equal(kind, 'error');
    assert.match(text, /--trun/);
  });
});

test('each session has its own workspace, log and undo', async () => {
  const [one, two] = await Promise.all([sessionWith({ 'a.txt': 'one' }), sessionWith({ 'a.txt': 'two' })]);
  const intrusion = (other) => `rm ${other.project.workspace}/a.txt`;
  const turns = await Promise.all([
    one.session.turn([intrusion(two), 'rm a.txt', 'touch {{workspace}}/started-here']),
    two.session.turn([intrusion(one), 'rm a.txt']),
  ]);
  for (const { results } of turns) assertDenied(results[0]);
  assertDenied(turns[0].results[2]);

  await one.session.command('/undo');
  assert.deepEqual([one.project.read('a.txt'), two.project.exists('a.txt')], ['one', false]);
  await two.session.command('/undo');
  assert.deepEqual(
    auditLog(two.project)
      .map(({ sessionId }) => sessionId)
      .slice(0, 2),
    [two.session.id, two.session.id],
  );
});

test('an instruction file that links to a secret is masked', async () => {
  const token = githubToken('instructions');
  const { session } = await sessionWith({ 'notes.txt': `Use ${token} to deploy.`, 'AGENTS.md': { link: 'notes.txt' } });
  const { context } = await session.turn([]);
  assert.match(context.join('\n'), /Use \[redacted:[\w-]+\] to deploy/);
});

test('where run_code is the only tool, the agent and the person are told the way out', async () => {
  const { project, session } = await sessionWith({}, 'code');
  const code = "await tools.bash({ command: 'touch ran', description: 'Touch' })";
  const { results, tools } = await session.turn([tool('run_code', { code, description: 'Touch' })]);
  assert.deepEqual([tools.length, project.exists('ran')], [1, false]);
  assertDenied(results[0], /DSH_TOOLS_MODE|preset/);
  assert.match(web.output.stderr, /run_code is the only tool/);
});

test("every preset's tools are mapped, and the editor that DSH leaves unfenced is fenced", async () => {
  const outside = tool('str_replace_editor', { command: 'create', path: '{{home}}/made', file_text: '' });
  for (const preset of ['standard', 'cordis', 'minimal']) {
    const { tools, results } = await (await sessionWith({}, preset)).session.turn([outside]);
    assert.deepEqual(unmapped(tools), [], preset);
    assertDenied(results[0], /write-outside/);
  }
});

test('a workspace that is the home folder takes only writes to named files, and boot says so', async () => {
  const { home } = web.project;
  const session = await web.openSession({ workspace: home });
  const { results } = await session.turn(['touch note', 'touch .bashrc', 'node -e 1']);
  assertRan(results[0]);
  assertDenied(results[1], /tamper/);
  assertDenied(results[2], /home-workspace/);
  assert.match(web.output.stderr, /holds the whole home folder/);
});

test('a workspace may be named through a link, with spaces and accents', async () => {
  const project = createProject({ files: { 'my café/a.txt': 'a', link: { link: 'my café' } } });
  const session = await web.openSession({ workspace: `${project.workspace}/link` });
  assertRan((await session.turn([`node -e "require('fs').rmSync('a.txt')"`])).results[0]);
  await session.command('/undo');
  assert.equal(project.read('link/a.txt'), 'a');
});

describe('the persistent shell', async () => {
  const { project, session } = await sessionWith({ 'src/a.txt': 'a' }, 'minimal');
  const resultsOf = async (...calls) => (await session.turn(calls)).results;

  test('keeps its folder, so that a relative write is saved where it lands', async () => {
    await resultsOf('cd src', 'rm a.txt');
    assert.equal(project.exists('src/a.txt'), false);
    await session.command('/undo');
    assert.equal(project.read('src/a.txt'), 'a');
  });

  test('keeps its folder and variables across a reload, and ignores workdir as DSH does', async () => {
    await resultsOf('cd {{home}}; target={{home}}/b');
    const boots = () => web.output.stderr.split('] Loaded.').length;
    const before = boots();
    web.configure({ retentionDays: 3 });
    await waitFor('the reload', () => boots() > before);

    const elsewhere = tool('bash', { command: 'touch a', workdir: project.workspace });
    for (const result of await resultsOf('touch a', 'touch "$target"', elsewhere)) assertDenied(result);
  });

  test('does not move for a call that was denied', async () => {
    const results = await resultsOf(`cd ${project.workspace} && git ls-remote {{canary}}`, 'touch a');
    assertDenied(results[1]);
  });

  test('is of unknown place after a reset, until a cd to an absolute path', async () => {
    const results = await resultsOf(
      `cd ${project.workspace}/src`,
      'exit',
      'touch c',
      `cd ${project.workspace}`,
      'touch d',
    );
    assertDenied(results[2]);
    assertRan(results[4]);
    assert.deepEqual(['c', 'src/c', 'd'].filter(project.exists), ['d']);
  });
});
