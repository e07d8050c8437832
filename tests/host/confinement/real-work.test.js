import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { cacheDir, makeDir } from '../../support/cache.js';
import { drive } from '../../support/drive.js';
import { createProject, writeTree } from '../../support/project.js';

const PROJECTS = {
  'rust/Cargo.toml': '[package]\nname = "sums"\nversion = "0.1.0"\nedition = "2021"\n',
  'rust/src/lib.rs': '#[test]\nfn adds() { assert_eq!(1 + 1, 2); }\n',
  'js/package.json': JSON.stringify({ name: 'sums', scripts: { test: 'node --test --test-reporter=tap' } }),
  'js/.npmrc': 'fund=false\n',
  'js/server.test.mjs': `import { once } from 'node:events';
import http from 'node:http';
import { test } from 'node:test';

test('serves', async () => {
  const server = http.createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  await fetch('http://localhost:' + server.address().port);
  server.close().closeAllConnections();
});
`,
  'py/pyproject.toml': '[project]\nname = "sums"\nversion = "0.1.0"\nrequires-python = ">=3.9"\n',
  'py/test_sums.py': 'def test_writes(tmp_path):\n    (tmp_path / "sum").write_text(str(1 + 1))\n',
  'go/go.mod': 'module sums\n\ngo 1.21\n',
  'go/sums_test.go': 'package sums\n\nimport "testing"\n\nfunc TestAdds(t *testing.T) { t.TempDir() }\n',
  'c/Makefile': 'check: sums\n\t./sums\n',
  'c/sums.c': '#include <stdio.h>\nint main(void) { printf("sum %d\\n", 1 + 1); }\n',
  '.env': 'REGION=north\n',
};

test('toolchains work as usual, with their settings and caches in the home folder', async () => {
  const project = createProject({
    files: PROJECTS,
    home: {
      '.cargo/registry/': '',
      '.cache/uv/': '',
      // Kept from run to run, because Go compiles its standard library into it.
      '.cache/go-build': { link: makeDir(`${cacheDir()}/go-build`) },
      '.config/uv/uv.toml': 'python-downloads = "never"\n',
      '.npmrc': `//registry.example.invalid/:_authToken=${'made-up-'.repeat(3)}\n`,
    },
  });
  const sysroot = execFileSync('rustc', ['--print', 'sysroot'], { encoding: 'utf8' }).trim();
  const expected = {
    'cd rust && cargo test --offline --lib': /1 passed/,
    'cd js && npm test': /# pass 1/,
    'cd js && pnpm test': /# pass 1/,
    'cd js && npm config get fund': /^false/,
    'cd py && uv run pytest -q': /1 passed/,
    'cd go && go test ./...': /^ok\s+sums/,
    'make -C c': /sum 2/,
  };
  const env = { PATH: `${sysroot}/bin:${process.env.PATH}` };
  const { results } = await drive({ project, env, calls: Object.keys(expected) });
  Object.values(expected).forEach((pattern, index) => {
    assert.match(results[index], pattern);
    assert.doesNotMatch(results[index], /exit code|undo-guard\]|EACCES|EROFS/);
  });
  assert.notDeepEqual(fs.readdirSync(`${project.home}/.cache/uv`), []);
});

test('git records exactly what it would have without the guard', async () => {
  const makeProject = () => {
    const files = { '.env': 'REGION=north\n', '.gitignore': '.env.local\n', 'check.py': 'print("checked")\n' };
    const project = createProject({ files, git: true, home: { '.config/git/ignore': '*.log\n' } });
    writeTree(project.workspace, { '.env': 'REGION=south\n', '.env.local': 'A=b\n', 'new.txt': 'new', 'x.log': '' });
    return project;
  };
  const [guarded, plain] = [makeProject(), makeProject()];
  const commit = 'git add -A && git commit -qm Work';
  const { results } = await drive({
    project: guarded,
    calls: [`python3 check.py && ${commit}`, 'python3 check.py', commit],
  });
  plain.git('add', '-A');
  plain.git('commit', '-qm', 'Work');

  assert.match(results[0], /split-command/);
  assert.match(results[1], /^checked/);
  assert.equal(guarded.git('ls-tree', '-r', 'HEAD'), plain.git('ls-tree', '-r', 'HEAD'));
  assert.equal(guarded.git('status', '--porcelain'), '');
});

test('where git ignores the hidden files, tests and a commit can share a command', async () => {
  const files = { '.gitignore': '.env*\n', '.env': 'REGION=north\n', 'make.py': 'open("made.txt", "w")\n' };
  const project = createProject({ files, git: true });
  await drive({ project, calls: ['python3 make.py && git add -A && git commit -qm Work'] });
  assert.equal(project.git('show', '--name-status', '--format=%s'), 'Work\n\nA\tmade.txt\n');
  assert.equal(project.read('.env'), files['.env']);
});

test('a commit that runs a hook still records a tracked hidden file as it is', async () => {
  const project = createProject({ files: { '.env': 'REGION=north\n', 'check.py': 'print("checked")\n' }, git: true });
  const hook = { text: '#!/bin/sh\npython3 check.py\n', mode: 0o755 };
  project.write({ '.env': 'REGION=south\n', '.git/hooks/pre-commit': hook });
  const { results } = await drive({ project, calls: ['git commit -qam Work', 'git add -A', 'git commit -qm Work'] });
  assert.match(results[0], /split-command[\s\S]*stage with git add/);
  assert.match(results[2], /checked/);
  assert.equal(project.git('show', 'HEAD:.env'), 'REGION=south\n');
});
