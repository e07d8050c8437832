import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { cacheDir, makeDir } from '../../support/cache.js';
import { tool } from '../../support/calls.js';
import { drive } from '../../support/drive.js';
import { createProject } from '../../support/project.js';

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
  '.gitignore': '.env\n',
};

test('toolchains work as usual, with their settings and caches in the home folder', async () => {
  const project = createProject({
    files: PROJECTS,
    git: true,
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
    // Git ignores the only masked file, so tests and a commit can share a command.
    'make -C c && git add -A c && git commit -qam Built && git show --name-status': /sum 2[\s\S]*Built\s+A\tc\/sums\n$/,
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
    project.write({ '.env': 'REGION=south\n', '.env.local': 'A=b\n', 'new.txt': 'new', 'x.log': '' });
    return project;
  };
  const [guarded, plain] = [makeProject(), makeProject()];
  const commit = 'git add -A && git commit -qm Work';
  // With a hook, the commit itself runs code.
  const commitWithHook = tool('bash', () => {
    const hook = { text: '#!/bin/sh\npython3 check.py\n', mode: 0o755 };
    guarded.write({ '.env': 'REGION=east\n', '.git/hooks/pre-commit': hook });
    return { command: 'git commit -qam More' };
  });
  const { results } = await drive({
    project: guarded,
    calls: [
      `python3 check.py && ${commit}`,
      'python3 check.py',
      commit,
      commitWithHook,
      'git add -A',
      'git commit -qm More',
    ],
  });
  plain.git('add', '-A');
  plain.git('commit', '-qm', 'Work');

  assert.match(results[0], /split-command/);
  assert.match(results[1], /^checked/);
  assert.equal(guarded.git('ls-tree', '-r', 'HEAD~'), plain.git('ls-tree', '-r', 'HEAD'));
  assert.match(results[3], /split-command[\s\S]*stage with git add/);
  assert.match(results[5], /checked/);
  assert.equal(guarded.git('show', 'HEAD:.env'), 'REGION=east\n');
  assert.equal(guarded.git('status', '--porcelain'), '');
});
