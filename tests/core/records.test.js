import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { fingerprint } from '../support/project.js';
import { githubToken, openScene, undoLine } from '../support/scene.js';

describe('the audit log', () => {
  test('has a line for each decision, with no secret in it', async (t) => {
    const scene = openScene(t, { files: { 'a.txt': 'a' } });
    await scene.bash('cat a.txt');
    const { operation } = await scene.bash(`echo ${githubToken} > a.txt`);
    await scene.bash('cat ~/.ssh/id_rsa');
    const [read, write, denial] = await scene.audit();

    const fields = 'v ts sessionId tool args category decision rule reason targetPaths snapshotId'.split(' ');
    for (const entry of [read, write, denial])
      assert.deepEqual(
        fields.filter((field) => !(field in entry)),
        [],
      );
    assert.deepEqual([read.args, read.decision, read.snapshotId], [{ command: 'cat a.txt' }, 'allow', null]);
    assert.deepEqual([write.targetPaths, write.snapshotId], [[`${scene.workspace}/a.txt`], String(operation)]);
    assert.match(write.args.command, /^echo \[redacted:[\w-]+\] > a\.txt$/);
    assert.deepEqual([denial.decision, denial.rule], ['deny', 'hidden-path']);
  });

  test('is unseen by git, and whole again after git clean', async (t) => {
    const scene = openScene(t, { files: { 'a.txt': 'a' }, git: true });
    await scene.bash('ls');
    await scene.audit();
    assert.equal(scene.git('status', '--porcelain'), '');
    await scene.bash('git clean -fdx');
    assert.deepEqual(
      (await scene.audit()).map(({ args }) => args.command),
      ['ls', 'git clean -fdx'],
    );
    assert.equal(scene.git('status', '--porcelain'), '');
  });

  test('and the reports are not written through a link', async (t) => {
    for (const link of ['.tm-guard', '.tm-guard/reports']) {
      const scene = openScene(t, { home: { 'elsewhere/': '' } });
      scene.write({ [link]: { link: path.join(scene.home, 'elsewhere') } });
      await scene.bash('touch a');
      assert.match(await scene.endTurn(), /created `a`/);
      assert.deepEqual(fs.readdirSync(path.join(scene.home, 'elsewhere')), []);
    }
  });
});

describe('the ledger', () => {
  const ledger = async (t, gitGuard, commands) => {
    const scene = openScene(t, { git: true, config: { gitGuard } });
    await scene.guard.bootLine();
    for (const command of commands) await scene.bash(command);
    await scene.guard.log();
    const file = path.join(scene.dshHome, 'playform/plugin-dsh-gitguard.log');
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined;
  };

  test('has the lines of plugin-dsh-gitguard', async (t) => {
    assert.equal(
      await ledger(t, { enabled: true }, ['git status', 'env git -C . add -A', 'cat .env']),
      'gitguard: activated (strict=false, denyPatterns=23, allowPatterns=7)\ngitguard: denied add (deny-list: git add)\n',
    );
    assert.equal(
      await ledger(t, { enabled: true, strict: true }, ['git']),
      'gitguard: activated (strict=true, denyPatterns=23, allowPatterns=7)\n' +
        'gitguard: denied bare (strict mode denies every git command (bare))\n',
    );
    assert.equal(await ledger(t, {}, ['git add -A']), 'gitguard: disabled (enabled=false)\n');
  });

  test('is not written with log: false', async (t) => {
    assert.equal(await ledger(t, { enabled: true, log: false }, ['git add -A']), undefined);
  });
});

describe('a turn report', () => {
  test('tells what changed and what was denied, and its undo line works when pasted', async (t) => {
    const scene = openScene(t, { files: { 'src/a.js': 'a\n', 'b.txt': 'b\n' }, config: { storeDir: '~/store' } });
    const before = fingerprint(scene.workspace);
    await scene.bash('rm -r src');
    await scene.bash('echo more >> b.txt');
    await scene.bash('cat .env');
    const report = await scene.endTurn();

    for (const part of ['- deleted `src/a.js`', '- modified `b.txt`', '- `cat .env`', 'acceptance check **passed**']) {
      assert.ok(report.includes(part), `${part} is missing from:\n${report}`);
    }
    execFileSync('/bin/sh', ['-c', undoLine(report)], { cwd: '/', env: { PATH: process.env.PATH } });
    assert.deepEqual(fingerprint(scene.workspace), before);
  });

  test('goes by the disk, not by what the calls claim', async (t) => {
    const scene = openScene(t, { files: { 'old.txt': 'old\n' } });
    const write = (file_path, body) =>
      scene.guard.run({ tool: 'write', arguments: { file_path, content: 'new\n' }, ...scene.origin }, body);
    await write('real.txt', () => scene.write({ 'real.txt': 'new\n' }));
    await write('claimed.txt', () => {});
    await write('old.txt', () => {});
    await scene.bash('python3 -c pass');
    scene.write({ 'stray.txt': 'by someone else' });
    await scene.bash('ls missing');
    await scene.bash('touch x; false');
    const findings = (await scene.endTurn()).split('## Acceptance check')[1].match(/^ *- .*/gm);

    assert.deepEqual(
      findings,
      [
        '- [ ] The writes are on the disk',
        '  - `claimed.txt` was written, but is not there',
        '  - `old.txt` does not hold the text that was written',
        '- [ ] Every change belongs to an allowed call',
        '  - `stray.txt` was created between calls',
        '- [x] The checkpoints restore',
        '- [ ] No call failed',
        '  - `touch x; false` failed: `exit 1`',
        '  - `ls missing` failed: `exit 2`',
      ].map((line) => (process.platform === 'darwin' ? line.replace('exit 2', 'exit 1') : line)),
    );
  });

  test('keeps odd names and commands as text', async (t) => {
    const scene = openScene(t);
    await scene.bash(`touch $'a\\n# Heading' '\`b\`' $'\\e[2J'`);
    const report = await scene.endTurn();
    assert.ok(report.includes('created `a\\n# Heading`') && report.includes('created `` `b` ``'), report);
    assert.ok(!report.includes('\n# Heading') && !report.includes('\x1b'));
  });

  test('tells of a rollback of an earlier turn', async (t) => {
    const scene = openScene(t);
    await scene.bash('touch a');
    await scene.endTurn();
    const call = { tool: 'tm_rollback', arguments: { last_operation: true }, ...scene.origin };
    await scene.guard.run(call, () => scene.tool(call.tool, call.arguments));
    assert.match(await scene.endTurn(), /- deleted `a` \(by a rollback\)/);
  });

  test('comes back after git clean, and not when it alone is deleted', async (t) => {
    const scene = openScene(t, { git: true });
    const folder = path.join(scene.workspace, '.tm-guard/reports');
    await scene.bash('touch a');
    await scene.endTurn();
    const before = fingerprint(folder);
    await scene.bash('git clean -fdx');
    assert.deepEqual(fingerprint(folder), before);
    fs.rmSync(folder, { recursive: true });
    await scene.bash('touch b');
    assert.ok(!fs.existsSync(folder));
  });

  test('covers the calls from before a reload', async (t) => {
    const first = openScene(t);
    await first.bash('touch a');
    await first.guard.close();
    const second = openScene(t, { project: first });
    await second.bash('touch b');
    assert.match(await second.endTurn(), /2 calls, 0 denied, 2 changes/);
  });

  test('is written only for a turn with calls, and only if wanted', async (t) => {
    assert.equal(await openScene(t).endTurn(), null);
    const scene = openScene(t, { config: { turnReports: false } });
    await scene.bash('touch a');
    assert.equal(await scene.endTurn(), null);
  });
});
