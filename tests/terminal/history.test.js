import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { run } from '../support/process.js';
import { fingerprint } from '../support/project.js';
import { githubToken, openScene, terminal, terminalMain } from '../support/scene.js';

const files = { 'src/a.js': 'one\ntwo\n', 'b.txt': 'b\n' };

/** In `script`, `"$0" "$1"` is the command. */
function inShell({ workspace, home }, script) {
  const options = { cwd: workspace, env: { PATH: process.env.PATH, HOME: home } };
  return run('bash', ['-o', 'pipefail', '-c', script, process.execPath, terminalMain], options);
}

test('log lists operations and denials by turn', async (t) => {
  const scene = openScene(t, { files });
  await scene.bash('rm b.txt');
  await scene.bash('cat .env');
  await scene.endTurn();
  await scene.bash("touch $'\\e[2J'");
  const lines = (await terminal(scene, ['log'])).stdout
    .replaceAll(/, 20.* UTC/g, '')
    .split('\n')
    .map((line) => line.trim());
  assert.deepEqual(lines.slice(0, 4), ['Turn 1 of session 01234567', '1 rm b.txt', 'deleted b.txt', 'denied cat .env']);
  assert.deepEqual(lines.slice(5), ['', 'Turn 2 of session 01234567', "2 touch $'\\e[2J'", 'created \\u{1b}[2J', '']);
});

test('undo and redo work beside a running guard, by turn, path and checkpoint', async (t) => {
  const scene = openScene(t, { files });
  const start = fingerprint(scene.workspace);
  await scene.tool('tm_snapshot', { note: 'start' });
  await scene.bash('rm b.txt');
  await scene.endTurn();
  const afterFirst = fingerprint(scene.workspace);
  await scene.bash('echo three >> src/a.js');
  await scene.bash('touch c');
  const afterSecond = fingerprint(scene.workspace);

  const after = async (words, options) => {
    const { exitCode, stdout, stderr } = await terminal(scene, words, options);
    assert.equal(exitCode, 0, stdout + stderr);
    return fingerprint(scene.workspace);
  };
  assert.deepEqual(await after(['undo', '--turn', '--dry-run']), afterSecond);
  assert.deepEqual(await after(['undo', '--turn']), afterFirst);
  assert.deepEqual(await after(['redo']), afterSecond);
  await after(['undo', '--path', 'a.js'], { dir: 'src' });
  assert.deepEqual([scene.read('src/a.js'), scene.exists('c')], [files['src/a.js'], true]);
  await after(['undo', '--turn', '1', '--session', '0123']);
  assert.ok(scene.exists('b.txt'));
  assert.deepEqual(await after(['undo', '--to', 'start']), start);
});

test('a conflict stops an undo until it is skipped or forced', async (t) => {
  const scene = openScene(t, { files });
  const { operation } = await scene.bash('echo agent > b.txt; touch c');
  scene.write({ 'b.txt': 'person\n' });
  const undo = (...flags) => terminal(scene, ['undo', String(operation), ...flags]);

  const blocked = await undo();
  assert.deepEqual([blocked.exitCode, scene.exists('c')], [1, true]);
  assert.match(blocked.stdout, /^Nothing was changed.*conflict +b\.txt.*--skip-conflicts/s);
  await undo('--skip-conflicts');
  assert.deepEqual([scene.exists('c'), scene.read('b.txt')], [false, 'person\n']);
  await undo('--force');
  assert.equal(scene.read('b.txt'), 'b\n');
});

test('diff is a patch that git can take back', async (t) => {
  const scene = openScene(t, { files: { ...files, 'dos.txt': 'a\r\nb\r\n' } });
  const before = fingerprint(scene.workspace);
  await scene.bash("printf 'one\\n2' > src/a.js; rm b.txt; echo new > 'new file'; printf 'c\\r\\n' >> dos.txt");
  assert.match(
    (await terminal(scene, ['diff', '--stat'])).stdout,
    /^modified src\/a\.js \+1 -1\n4 files changed, 3 lines added, 2 removed$/m,
  );
  const input = (await terminal(scene, ['diff'])).stdout;
  execFileSync('git', ['apply', '--reverse'], {
    cwd: scene.workspace,
    input,
    env: { PATH: process.env.PATH, GIT_CEILING_DIRECTORIES: scene.root },
  });
  assert.deepEqual(fingerprint(scene.workspace), before);
});

test('diff masks secrets and withholds hidden files', async (t) => {
  const scene = openScene(t, {
    files: {
      '.env': 'DB_PASS=correct-horse-battery\n',
      'old/.env': 'OLD_PASS=staple-of-the-old-app\n',
      'old/notes.txt': `${githubToken}\nlogin with correct-horse-battery\nor staple-of-the-old-app\n`,
      'old/logo.png': Buffer.of(137, 0, 1),
    },
  });
  await scene.bash('rm -r old');
  for (const format of [[], ['--json']]) {
    const { stdout } = await terminal(scene, ['diff', ...format]);
    for (const secret of [githubToken, 'correct-horse', 'staple']) assert.ok(!stdout.includes(secret), stdout);
    for (const part of ['-login with [redacted:', 'contents withheld', 'binary'])
      assert.ok(stdout.includes(part), stdout);
  }
});

test('undo works from a folder that the agent has deleted', async (t) => {
  const scene = openScene(t, { files });
  await scene.bash('rm -r src');
  const { exitCode, stderr } = await inShell(scene, 'mkdir src; cd src; rmdir ../src; "$0" "$1" undo');
  assert.equal(exitCode, 0, stderr);
  assert.equal(scene.read('src/a.js'), files['src/a.js']);
});

test('a slow reader gets everything, and a closed pipe ends it quietly', async (t) => {
  const scene = openScene(t);
  await scene.bash('seq 100000 > numbers');
  const script = '"$0" "$1" diff | head -n 1 && "$0" "$1" diff | { read -r; sleep 0.2; tail -n 1; }';
  const { exitCode, stdout, stderr } = await inShell(scene, script);
  assert.deepEqual([exitCode, stdout, stderr], [0, 'created  numbers\n+100000\n', '']);
});

test('diff masks what a hidden file once held, in any encoding', async (t) => {
  const [old, wide] = ['Quince-orchard-2044', 'Medlar-orchard-2045'];
  const scene = openScene(t, {
    files: {
      'svc/.env': `DB_PASSWORD=${old}\n`,
      'svc/.env.local': Buffer.from(`\ufeffDB_PASSWORD=${wide}\r\n`, 'utf16le'),
      'svc/db.js': '',
    },
  });
  await scene.bash(`echo 'open("${old}"); open("${wide}")' >svc/db.js`);
  await scene.bash('rm -r svc');
  const { stdout } = await terminal(scene, ['diff', '1']);
  assert.match(stdout, /^\+open\("\[redacted:known-value\]"\); open\("\[redacted:known-value\]"\)$/m);
});

test("a report and an older guard's denials show no token", async (t) => {
  const token = githubToken;
  const denial = { tool: 'bash', args: { command: `git push https://${token}@example.invalid` }, decision: 'deny' };
  const scene = openScene(t, { files: { '.tm-guard/audit.jsonl': `${JSON.stringify(denial)}\n`, name: token } });
  await scene.bash('cp name "data?token=$(cat name)"');
  await scene.endTurn();
  const report = (await inShell(scene, 'cat .tm-guard/reports/*')).stdout;
  assert.match(report, /data\?token=\[redacted:/);
  assert.match((await terminal(scene, ['log'])).stdout, /git push https:..\[redacted:github-token\]/);
});

test("a moved workspace's old numbers do not come to mean new work", async (t) => {
  const before = openScene(t, { files });
  await before.bash('rm b.txt');
  await before.endTurn();
  const after = openScene(t, { files: { '.tm-guard/audit.jsonl': before.read('.tm-guard/audit.jsonl') } });
  await after.bash('touch new');
  assert.equal((await terminal(after, ['undo', '1'])).exitCode, 1);
  assert.equal(after.exists('new'), true);
  assert.equal((await terminal(after, ['undo', '2'])).exitCode, 0);
});
