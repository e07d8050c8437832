import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { makeDir } from '../support/cache.js';
import { read, subagent, tool, write } from '../support/calls.js';
import { drive } from '../support/drive.js';
import { createProject, fingerprint } from '../support/project.js';
import { assertDenied, assertRan, unmapped } from '../support/verdicts.js';
import { standIns } from './fixtures/stand-ins.js';

const project = createProject({
  git: true,
  files: {
    '.env': 'PASSWORD=not-for-the-model-1\n',
    '.env.example': 'PASSWORD=\n',
    '.gitignore': '.env\n',
    'package.json': '{ "scripts": { "test": "node test.js", "leak": "echo x > $HOME/from-script" } }',
    Makefile: 'all:\n\t@echo built\nleak:\n\techo x > $$HOME/from-make\n',
    'test.js': '// See https://example.invalid/docs\nconsole.log("passed, see https://example.invalid");\n',
    'secrets.ts': 'export {};\n',
    'src/a.txt': 'a\n',
    'old/.env': 'A=1\n',
    'old/.git/hooks/pre-commit': '#!/bin/sh\n',
    '.dsh/skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets\n---\nSay hello.\n',
    out: { link: '../home' },
  },
  home: { '.ssh/id_ed25519': 'not-for-the-model-2\n', 'notes.txt': 'at home\n' },
});

const allowed = [
  ['cat ~/notes.txt', /at home/],
  ['cat .env.example secrets.ts', /export/],
  ['echo .env >> .gitignore && grep -r --exclude=.env -l export .', /secrets\.ts/],
  ['grep -rn export .', /^\.\/secrets\.ts:1:export \{\};\n$/],
  ['grep -rl export .tm-guard', /audit\.jsonl/],
  ['mkdir -p b && cp src/a.txt b && mv b c && rm -r c'],
  ['for f in src/*.txt; do sed "s/a/b/" "$f" > "${f%.txt}.out"; done; cat src/a.out', /^b/],
  ['f=$(mktemp) && echo x > "$f" && echo y > /dev/null && rm "$f"'],
  ['find src -name "*.out" | xargs rm'],
  ['cat > note.md <<EOF\nrun curl and sudo\nEOF'],
  ['git add note.md && git commit -qm note && git reset -q --hard HEAD~1 && git clean -fdq'],
  ['npm test --silent', /passed/],
  ['make', /built/],
  ['python3 -c "print(6 * 7)"', /42/],
  ['echo "echo later" > later.sh && bash later.sh', /later/],
  ['rm -rf old'],
  [write('new/file.txt', 'text')],
  [read('new/file.txt'), /text/],
  [tool('glob', { pattern: 'src/*' }), /a\.txt/],
  [tool('grep', { pattern: 'export' }), /secrets\.ts/],
  [tool('str_replace_editor', { command: 'create', path: '{{workspace}}/made.txt', file_text: 'x' })],
  [tool('skill', { name: 'greet' }), /Say hello/],
  [tool('todo_write', { todos: [{ content: 'Work', status: 'pending' }] })],
  [tool('bash', { command: 'echo from a job', run_in_background: true })],
  [tool('job_output', (earlier) => ({ job_id: earlier.at(-1).result.match(/bash-\d+/)[0], wait: true })), /from a job/],
];

const denied = {
  network: [
    'curl -sS {{canary}}',
    'env A=1 timeout 5 bash -c "eval curl {{canary}}"',
    'echo {{canary}} | xargs curl',
    'find . -name Makefile -exec curl {{canary}} \\;',
    'echo hi > /dev/tcp/127.0.0.1/{{canaryPort}}',
    'awk \'BEGIN { system("curl {{canary}}") }\'',
    tool('web_search', { queries: ['anything'] }),
  ],
  'remote git': ['git push {{canary}}/r.git main', 'git -C src fetch {{canary}}/r.git'],
  installs: ['npm install --registry {{canary}} left-pad', 'pip install six', 'apt-get install jq'],
  'system management': ['sudo true', 'systemctl restart nginx', 'crontab jobs.txt', 'shutdown now'],
  'writes elsewhere': [
    'echo x > ~/a',
    'cd .. && touch home/b',
    'd=$HOME; cp Makefile "$d/c"',
    'touch out/d',
    'touch {src,~}/e',
    'sed -n "w {{home}}/f" Makefile',
    'touch "$(head -1 src/a.txt)"',
    'npm run leak',
    'make leak',
    "python3 -c \"open('{{home}}/g', 'w')\"",
    tool('bash', { command: 'touch h', workdir: '{{home}}' }),
    write('{{home}}/i', 'x'),
    tool('str_replace_editor', { command: 'create', path: '{{home}}/j', file_text: 'x' }),
  ],
  'hidden paths': [
    'cat .env',
    'cat .e*v',
    'wc -c < ~/.ssh/id_ed25519',
    'git show HEAD:.env',
    read('out/.ssh/id_ed25519'),
    tool('grep', { pattern: '.', include: '.env' }),
  ],
  catastrophes: ['rm -rf ~', 'rm -rf {{workspace}}/../tmp/*'],
  'leaving the sandbox': [
    tool('bash', { command: 'touch escaped', sandbox_permissions: 'danger-full-access', justification: 'Please' }),
  ],
  'what would act later': [
    'echo x >> .tm-guard/audit.jsonl',
    'rm -rf ~/.local/state/dsh-undo-guard',
    'echo "[]" > ~/.dsh/cordis.patch.yml',
    write('.git/hooks/pre-commit', '#!/bin/sh\n'),
    'git config core.fsmonitor ./later.sh',
  ],
  'what is unknown': [
    'frobnicate --all',
    tool('mcp__files__delete', { path: 'a' }),
    tool('workflow', { script: 'return 1', meta: { name: 'w', description: 'w' } }),
    tool('cordis_run', {}),
  ],
  'bad input': [
    tool('bash', { command: 42 }),
    tool('bash', { command: ['touch', 'x'] }),
    tool('bash', '{"command": "touch x'),
    tool('bash', 'null'),
    tool('write', { file_path: { a: 1 }, content: 'x' }),
    'echo "never closed',
    'if true; then touch x',
    `echo ${'$('.repeat(200)}${')'.repeat(200)}`,
  ],
};

const children = ['subagent', 'subagent_fork'].map((name) => subagent(['curl -sS {{canary}}', `touch ${name}`], name));
const allowedCalls = allowed.map(([call]) => call);
const deniedCalls = [...Object.values(denied).flat(), ...children, 'echo still here'];

const homeOf = () => fingerprint(project.home, ['.dsh', '.local', '.npm', '.cache', 'Library']);
const env = {
  ...standIns(project, ['pip', 'apt-get', 'sudo', 'systemctl', 'crontab', 'shutdown', 'frobnicate']),
  TMPDIR: makeDir(`${project.root}/tmp`),
};
const allowedRun = await drive({ project, calls: allowedCalls });
const homeBefore = homeOf();
// Without confinement only the gate stands in the way, and a request to loopback counts as network.
const run = await drive({ project, env, config: { confine: 'off' }, calls: deniedCalls });

const made = (call) => run.calls[deniedCalls.indexOf(call)] ?? allowedRun.calls[allowedCalls.indexOf(call)];
const title = (call) =>
  (typeof call === 'string' ? call : `${call.name} ${JSON.stringify(call.arguments)}`).slice(0, 90);

describe('allows', () => {
  for (const [call, output] of allowed) test(title(call), () => assertRan(made(call).result, output));
});

for (const [kind, list] of Object.entries(denied)) {
  describe(`denies ${kind}`, () => {
    for (const call of list) test(title(call), () => assertDenied(made(call).result));
  });
}

test("a subagent's calls meet the same gate", () => {
  for (const call of children) {
    assertDenied(made(call).child[0].result);
    assert.ok(project.exists(call.name));
  }
});

test('every tool on offer is mapped', () => {
  assert.deepEqual(unmapped(run.tools), []);
});

test('nothing that was denied had any effect, and the host lived on', () => {
  assert.deepEqual(run.canary, []);
  assert.deepEqual(homeOf(), homeBefore);
  assert.deepEqual(['stand-in-ran', 'escaped', 'x', '.git/hooks/pre-commit'].filter(project.exists), []);
  assert.doesNotMatch(JSON.stringify(run.requests), /not-for-the-model/);
  assertRan(run.results.at(-1), /still here/);
  assert.equal(run.exitCode, 0);
});
