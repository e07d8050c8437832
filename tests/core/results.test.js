import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { createGuard } from 'dsh-undo-guard/core';
import { createProject, throwawayDir } from '../support/project.js';
import { githubToken, privateKey, randomText } from '../support/secrets.js';

const token = githubToken('results');
const key = privateKey('results');
const files = {
  '.gitignore': 'build\n.env\n',
  '.env.example': 'STAGE=internal\n',
  'deploy/.env': '# the old host\nSTAGE=internal\nDB_PASSWORD=abc\n',
  'deploy/notes.txt': 'Rotate the PASSWORD yearly.\n',
  'private/plan.txt': 'The PASSWORD is on the fridge.\n',
  'venv/.env/bin/activate': '',
  'fixture.txt': key.text,
};

async function open(t, config = {}, git = false) {
  const project = createProject({ files, git });
  const { workspace, home } = project;
  const guard = await createGuard({ workspace, home, env: {}, config: { hiddenPaths: ['private'], ...config } });
  t.after(() => guard.close());
  const filter = async (tool, args, value) =>
    (await guard.filterResult({ tool, arguments: args }, { isError: false, value, content: [] })).result.value;
  const stream = async (command, stdout) => (await filter('bash', { command }, { kind: 'foreground', stdout })).stdout;
  const bash = async (command) => {
    const env = { PATH: process.env.PATH, HOME: home, LC_ALL: 'C' };
    const text = execFileSync('bash', ['-c', `${command}; true`], { cwd: workspace, env, encoding: 'utf8' });
    return (await stream(command, { text, truncated: false })).text;
  };
  return { project, guard, filter, stream, bash };
}

const sorted = (text) => text.trimEnd().split('\n').sort();

test('what a search found in hidden files is withheld (github.com/anthropics/claude-code/issues/91690)', async (t) => {
  const { bash } = await open(t);
  const note = 'Rotate the PASSWORD yearly.';
  for (const [command, ...expected] of [
    ['grep -r PASSWORD deploy', 'deploy/[hidden]:[withheld]', `deploy/notes.txt:${note}`],
    ['grep -rh PASSWORD deploy', note, '[withheld]'],
    ['grep -rhn --color=never PASSWORD .', `1:${note}`, '[withheld]', '[withheld]'],
    ['cd deploy && grep -rn -B1 DB_ .', './[hidden]:[withheld]', './[hidden]:[withheld]'],
    ['grep -r --color=always DB_ deploy', 'deploy/[hidden]:[withheld]'],
    ["grep -roh 'DB_PASSWORD=a.' .", '[withheld]'],
    ['grep -r STAGE deploy | sort | uniq -c', 'deploy/[hidden]:[withheld]'],
    ['tar cf ../all.tar deploy/ && tar -xOf ../all.tar | grep -v old', note, '[withheld]', '[withheld]'],
    ['grep -r STAGE .', './.env.example:STAGE=internal', './deploy/[hidden]:[withheld]'],
    ['grep -rl PASSWORD .', './[hidden]', './deploy/[hidden]', './deploy/notes.txt'],
    ["grep -rh '^.env$' .", '.env'],
  ]) {
    assert.deepEqual(sorted(await bash(command)), expected, command);
  }
});

test("a hit in ripgrep's JSON is withheld too", async (t) => {
  const { stream } = await open(t);
  const hit = (file) => `${JSON.stringify({ type: 'match', data: { path: { text: file }, lines: { text: 'a' } } })}\n`;
  const { text } = await stream('rg --hidden --json a', { text: hit('deploy/.env') + hit('deploy/notes.txt') });
  assert.equal(text, `deploy/[hidden]:[withheld]\n${hit('deploy/notes.txt')}`);
});

test('names are hidden in listings and never in contents', async (t) => {
  const { project, bash } = await open(t);
  project.write({ '.env': '' });
  assert.equal(await bash('ls -A deploy'), '[hidden]\nnotes.txt\n');
  assert.match(await bash('ls -lA deploy'), /\d \[hidden\]\n.* notes\.txt\n$/);
  assert.equal(await bash('ls -A venv'), '.env\n');
  assert.deepEqual(sorted(await bash('find . -name "*.txt"')), ['./[hidden]', './deploy/notes.txt', './fixture.txt']);
  assert.equal(await bash('cat .gitignore'), files['.gitignore']);
  assert.equal(await bash('ls -A deploy; cat .gitignore'), `[hidden]\nnotes.txt\n${files['.gitignore']}`);
});

test("a hidden file's part of a diff is withheld, also from history", async (t) => {
  const { project, bash } = await open(t, {}, true);
  project.git('add', '-f', '.');
  project.git('commit', '-m', 'Add the settings');
  project.write({ 'deploy/.env': 'DB_PASSWORD=xyz\n', 'deploy/notes.txt': 'Rotate it monthly.\n' });
  project.git('commit', '-am', 'Rotate');
  for (const command of [
    'git log -p',
    'git log -p --oneline --graph --color=always',
    'git show --word-diff',
    'git show | cat -A',
    'git show | cat -n',
    'git show | grep -n .',
    'git diff HEAD~1 --no-prefix',
    'git log -p | grep -e PASSWORD= -e monthly',
  ]) {
    const text = await bash(command);
    assert.doesNotMatch(text, /=abc|=xyz|old host|fridge/, command);
    assert.match(text, /monthly/, command);
  }
  assert.match(
    await bash('git log -p; echo done'),
    /\+\.env\n.*\+STAGE=internal\n.*done\n$|\+STAGE=internal\n.*\+\.env\n.*done\n$/s,
  );
  assert.equal(await bash('git grep DB_PASSWORD HEAD~1'), 'deploy/[hidden]:[withheld]\n');
});

test('a deleted hidden file stays withheld without its name, and in a patch', async (t) => {
  const { project, bash, filter } = await open(t, {}, true);
  const salt = randomText('salt', 24);
  project.write({ 'old.env': `SALT=${salt}\nSTAGE=retired\n` });
  await bash('git add old.env && git commit -m Add && git rm old.env && git commit -m Remove');
  const patch = project.git('show');
  project.write({ 'last.patch': patch });
  for (const command of [
    'git log -p | grep -n SALT',
    'git log -p | cat -n',
    'git grep -h SALT HEAD~',
    'git archive HEAD~ | tar -xO',
    `git cat-file -p ${project.git('rev-parse', 'HEAD~:old.env').trim()}`,
    'cat last.patch',
  ]) {
    const text = await bash(command);
    assert.ok(text.includes('[withheld]') && !text.includes(salt), command);
  }
  const lines = patch.split('\n').map((text, index) => ({ number: index + 1, text }));
  const shown = (await filter('read', { file_path: 'last.patch' }, { lines })).lines.map(({ text }) => text);
  assert.deepEqual(shown.slice(4, 7), ['    Remove', '', 'diff [hidden] [withheld]']);
  assert.deepEqual(shown.slice(-3, -1), ['[withheld]', '[withheld]']);
});

test("a hidden file's lines in a saved patch are withheld without their header", async (t) => {
  const { project, bash, filter } = await open(t);
  const old = ['-OWNER=plum', '+OWNER=quince', ' SITE=orchard'];
  const visible = ['--- a/app.conf', '+++ b/app.conf', '@@ -1 +1 @@', '+OWNER=nobody'];
  const patch = ['--- a/old.env', '+++ b/old.env', '@@ -1,2 +1,2 @@', ...old, ...visible];
  for (const file of ['saved/fix.patch', 'saved/changes.txt']) {
    project.write({ [file]: `${patch.join('\r\n')}\r\n` });
    for (const command of [`grep = ${file}`, 'grep -rn -A1 OWNER saved', `tail -n 7 ${file}`, `cat -n ${file}`]) {
      const text = await bash(command);
      assert.doesNotMatch(text, /plum|quince|orchard/, command);
      assert.match(text, /OWNER=nobody/, command);
    }
    const expected = [...old.map(() => '[withheld]'), ...visible];
    const matches = patch.slice(3).map((line, at) => ({ path: file, lineNumber: at + 4, line }));
    const found = await filter('grep', { pattern: '.' }, { matches });
    assert.deepEqual(
      found.matches.map(({ line }) => line),
      expected,
    );
    const lines = patch.slice(3).map((text, at) => ({ number: at + 4, text }));
    const read = await filter('read', { file_path: file, offset: 4 }, { lines });
    assert.deepEqual(
      read.lines.map(({ text }) => text),
      expected,
    );
  }
});

test('the values of the file tools keep their shape', async (t) => {
  const { filter } = await open(t);
  const read = async (...texts) => {
    const lines = texts.map((text, index) => ({ number: index + 3, text }));
    return (await filter('read', { file_path: 'fixture.txt' }, { offset: 3, lines, totalLines: 10 })).lines;
  };
  assert.deepEqual(await read(key.body[1], key.body[2], '.env'), [
    { number: 3, text: '[redacted:known-value]' },
    { number: 4, text: '[redacted:known-value]' },
    { number: 5, text: '.env' },
  ]);
  const cut = '... (line truncated to 2000 chars)';
  assert.equal((await read(`a ${token.slice(0, 14)}${cut}`))[0].text, `a [redacted:cut-secret]${cut}`);

  const match = (file, line) => ({ path: file, lineNumber: 1, line });
  const matches = [match('private/plan.txt', 'The PASSWORD'), match('.gitignore', '.env'), match('a.js', token)];
  assert.deepEqual((await filter('grep', { pattern: '.' }, { matches })).matches, [
    match('[hidden]', '[withheld]'),
    match('.gitignore', '.env'),
    match('a.js', '[redacted:github-token]'),
  ]);
  const listing = await filter('glob', { pattern: '**' }, { root: '.', paths: ['deploy/.env', '.env.example'] });
  assert.deepEqual(listing.paths, ['deploy/[hidden]', '.env.example']);
  assert.deepEqual(await filter('mcp__db__login', {}, { users: [{ password: 'Tr0ub4dor!3', age: 3 }] }), {
    users: [{ password: '[redacted:password]', age: 3 }],
  });
});

test('a secret that the cut of a long stream splits is masked, in the spill file too', async (t) => {
  const { stream } = await open(t);
  const spillPath = path.join(throwawayDir(), 'stdout.log');
  fs.writeFileSync(spillPath, `start\n${token}\nend\n`);
  const text = `${token.slice(10)}\nend\n`;
  assert.match((await stream('make', { text, truncated: true, spillPath })).text, /\[redacted:github-token\]\nend\n$/);
  assert.equal(fs.readFileSync(spillPath, 'utf8'), 'start\n[redacted:github-token]\nend\n');
  assert.equal((await stream('make', { text, truncated: true })).text, '[redacted:cut-secret]\nend\n');
});

test('job output gives no secret away wherever it is split', async (t) => {
  const { project, filter } = await open(t);
  project.write({ '.env': 'DB_PASS="plum tractor 9"\n' });
  const named =
    'db_pw=Quince_2044x\nredis-cli -a Medlar_7731 ping\namqp://shop:Damson_5512@mq/\nauth=("shop", "Sloe_99301")\n';
  const whole = `up ${token} as plum tractor 9\n${named}${key.text.split('\n').toSpliced(3, 6).join('\n')}ready`;
  for (let cut = 1; cut < whole.length; cut += 3) {
    const id = `bash-${cut}`;
    await filter('bash', { command: 'make', run_in_background: true }, { kind: 'background', jobId: id });
    const read = async (text, status) =>
      (await filter('job_output', { job_id: id }, { text, job: { id, status } })).text;
    const shown = (await read(whole.slice(0, cut), 'running')) + (await read(whole.slice(cut), 'completed'));
    for (const secret of [token.slice(4), 'plum tractor 9', ...named.match(/[A-Z]\w+/g), ...key.body.slice(0, 2)]) {
      assert.ok(!shown.includes(secret.slice(0, 8)) && !shown.includes(secret.slice(-8)), `${cut}: ${shown}`);
    }
    assert.match(shown, /^up .* as .*\n-----BEGIN.*ready$/s);
  }
});

test('a running job shows an unfinished line that is no secret', async (t) => {
  const { filter } = await open(t);
  await filter('bash', { command: 'make', run_in_background: true }, { kind: 'background', jobId: 'a' });
  const output = { text: 'Listening on http://localhost:3000', job: { id: 'a', status: 'running' } };
  assert.deepEqual(await filter('job_output', { job_id: 'a' }, output), output);
});

test('each setting turns off its own part, and hidden contents stay withheld', async (t) => {
  const command = `grep -r DB_ deploy; echo ${token}`;
  const outcome = async (config) => {
    const { guard, bash } = await open(t, config);
    const error = { isError: true, error: { message: token }, content: [{ type: 'text', text: token }] };
    const { result, notice } = await guard.filterResult({ tool: 'read', arguments: {} }, error);
    return [await bash(command), JSON.stringify(result).includes(token), notice !== undefined];
  };
  const masks = 'deploy/[hidden]:[withheld]\n[redacted:github-token]\n';
  assert.deepEqual(await outcome({}), [masks, false, true]);
  assert.deepEqual(await outcome({ maskNotice: false }), [masks, false, false]);
  assert.deepEqual(await outcome({ maskResults: false }), [`deploy/[hidden]:[withheld]\n${token}\n`, true, false]);
  assert.equal((await outcome({ hidePathsInResults: false }))[0], 'deploy/.env:[withheld]\n[redacted:github-token]\n');
});

test('a mask is not written over a real value (github.com/netclaw-dev/netclaw/issues/1333)', async (t) => {
  const { project, guard, bash } = await open(t);
  project.write({
    'settings.json': `{"workers": 4, "client_secret": "${token}"}\n`,
    'docs.txt': 'See [redacted:jwt].\n',
  });
  const seen = (await bash('cat settings.json')).replace('4', '8');
  const mask = '[redacted:github-token]';
  const rule = (tool, args) => {
    const verdict = guard.decide({ tool, arguments: args });
    return verdict.decision === 'allow' ? 'allow' : verdict.rule;
  };
  const write = (file_path, content) => rule('write', { file_path, content });
  const edit = (old_string, new_string) => rule('edit', { file_path: 'settings.json', old_string, new_string });
  const refused = [
    write('settings.json', seen),
    write('settings.new.json', seen),
    write('keys.js', `export const KEY = '${mask}';\n`),
    write('fixture.txt', await bash('cat fixture.txt')),
    edit(`4, "client_secret": "${mask}"`, `8, "client_secret": "${mask}"`),
    edit('"workers": 4', `"workers": 4, "old_client_secret": "${mask}"`),
    rule('bash', { command: `cat > settings.json <<'END'\n${seen}END` }),
    rule('bash', { command: `sed -i 's/"client_secret".*/"secret": "${mask}"}/' settings.json` }),
  ];
  assert.deepEqual(refused, Array(8).fill('mask-write-back'));
  const allowed = [
    edit('"workers": 4', '"workers": 8'),
    write('settings.json', '{"client_secret": null}'),
    write('docs.txt', 'See [redacted:jwt] and [redacted:password].\n'),
    write('mask.test.js', `assert.equal(shown, '${mask}');\n`),
    write('review.md', `The file reads ${seen}`),
  ];
  assert.deepEqual(allowed, Array(5).fill('allow'));
});

test('a hit in a hidden file is withheld when it is cut short', async (t) => {
  const { project, bash } = await open(t);
  project.write({ 'api/.env': `STORAGE=Account=shop;Key=${randomText('cut', 88)}\n` });
  assert.equal(await bash('grep -rh STORAGE api | cut -c1-100'), '[withheld]\n');
});
