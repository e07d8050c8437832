// Each stated limit, tried just past it, and input that is made to blow up. The file runs itself again under caps on
// time and memory, so that a runaway ends that process and fails the test.

import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { test } from 'node:test';
import { createGuard } from 'dsh-undo-guard/core';
import { run } from '../support/process.js';
import { createProject } from '../support/project.js';

const MiB = 1 << 20;
const CAPS = ['--max-old-space-size=512', `--wasm-max-mem-pages=${(256 * MiB) / 65536}`];
const CAP_MS = 180_000;

const nest = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);
const padded = (text, bytes, filler = '#') => text + filler.repeat(bytes - text.length);
const list = (count, item) => Array.from({ length: count }, (_, index) => item(index));

/** The verdict on a call or a command, in a workspace with these files. */
async function judge(call, files) {
  const { workspace, home } = createProject({ files });
  const guard = await createGuard({ workspace, home });
  const verdict = guard.decide(typeof call === 'string' ? { tool: 'bash', arguments: { command: call } } : call);
  await guard.close();
  return verdict;
}

/** `ask(most)` is allowed, and `ask(most + 1)` is denied with the limit's name. */
async function assertLimit(most, ask, name) {
  const [at, past] = [await ask(most), await ask(most + 1)];
  assert.equal(at.decision, 'allow', at.reason);
  assert.equal(past.decision, 'deny');
  assert.match(past.reason, name);
  assert.ok(past.reason.length < 1000, 'the message quotes too much');
}

const CASES = {
  'a command of 1 MiB': () => assertLimit(MiB, (bytes) => judge(padded('ls ', bytes)), /1 MiB/),

  async 'a shell script of 1 MiB'() {
    await assertLimit(MiB, (bytes) => judge('bash ../a.sh', { '../a.sh': padded('ls\n', bytes) }), /1 MiB/);
    const own = (line) => judge('bash a.sh', { 'a.sh': padded(`${line}\n`, 2 * MiB) });
    assert.deepEqual([(await own('ls')).rule, (await own('touch /etc/example')).rule], ['local-code', 'write-outside']);
  },

  async 'nesting of 64 levels'() {
    for (const [open, close] of [
      ['( ', ' )'],
      ['echo $(', ')'],
      ['{ ', '; }'],
      ['if :; then ', '; fi'],
      ['env ', ''],
    ]) {
      await assertLimit(64, (depth) => judge(nest(open, 'ls', close, depth)), /64 levels/);
      assert.equal((await judge(nest(open, 'ls', close, 50_000))).rule, 'limit');
    }
  },

  async 'a script or task file of 4 MiB'() {
    for (const [command, name, text, filler] of [
      ['python3 a.py', 'a.py', 'print(1)\n'],
      ['node a.js', 'a.js', '1;\n', '/'],
      ['make', 'Makefile', 'all:\n\tls\n'],
      ['just', 'justfile', 'all:\n\tls\n'],
      ['npm test', 'package.json', '{ "scripts": { "test": "ls" } }', ' '],
    ]) {
      await assertLimit(4 * MiB, (bytes) => judge(command, { [name]: padded(text, bytes, filler) }), /4 MiB/);
    }
  },

  async 'expressions nested 128 deep'() {
    const ask = (depth) => judge('python3 a.py', { 'a.py': nest('f(', '1', ')', depth - 1) });
    await assertLimit(128, ask, /128 levels/);
    assert.equal((await ask(MiB)).rule, 'limit');
  },

  async 'imports, which are not read past three levels or their size'() {
    const write = "open('/etc/example', 'w')\n";
    const chain = (levels) => ({
      'main.py': 'import lib.m1\n',
      ...Object.fromEntries(
        list(levels, (i) => [`lib/m${i + 1}.py`, i + 1 < levels ? `import lib.m${i + 2}\n` : write]),
      ),
    });
    const large = (bytes) => ({ ...chain(1), 'lib/m1.py': padded(write, bytes) });
    const rules = [];
    for (const files of [chain(3), chain(4), large(MiB), large(MiB + 1)]) {
      rules.push((await judge('python3 main.py', files)).rule);
    }
    assert.deepEqual(rules, ['write-outside', 'local-code', 'write-outside', 'local-code']);
  },

  async 'a path of 4,096 bytes'() {
    const path = (bytes) => padded('a/'.repeat(2000), bytes, 'b');
    for (const [tool, key, more] of [
      ['read', 'file_path'],
      ['write', 'file_path', { content: '' }],
      ['str_replace_editor', 'path', { command: 'view' }],
      ['grep', 'path', { pattern: 'a' }],
      ['glob', 'path', { pattern: 'a' }],
      ['bash', 'workdir', { command: 'ls' }],
    ]) {
      await assertLimit(4096, (bytes) => judge({ tool, arguments: { [key]: path(bytes), ...more } }), /4096 bytes/);
    }
  },

  async 'text of 64 MiB to redact'() {
    const guard = await createGuard({ workspace: '/ws', home: '/home/user' });
    const text = 'a line of text.\n'.repeat(4 * MiB);
    assert.deepEqual(guard.redact(text).findings, []);
    assert.match(guard.redact(`${text}a`).text, /^Withheld.*64 MiB/);
    await guard.close();
  },

  async "the store's budget"() {
    const { workspace, home, exists } = createProject({ files: { 'big.bin': randomBytes(MiB + 1) } });
    const guard = await createGuard({ workspace, home, config: { storeBudgetMb: 1, verbose: false } });
    const call = { tool: 'bash', arguments: { command: 'rm big.bin' } };
    const { verdict } = await guard.run(call, () => fs.rmSync(`${workspace}/big.bin`));
    await guard.close();
    assert.match(verdict.reason, /big\.bin[\s\S]*storeBudgetMb/);
    assert.ok(exists('big.bin'));
  },

  async 'work that is out of proportion'() {
    const calls = list(30, (i) => `f${i}() { f${i + 1}; f${i + 1}; }`).join('\n');
    for (const command of [
      `echo ${'{a,b}'.repeat(40)}`,
      `a=a; ${'a=$a$a; '.repeat(60)}`,
      `${calls}\nf30() { :; }; f0`,
    ]) {
      const { rule, reason } = await judge(command);
      assert.equal(rule, 'limit');
      assert.match(reason, /more than can be followed/);
      assert.equal((await judge('bash a.sh', { 'a.sh': command })).rule, 'local-code');
    }
  },

  async 'ways, rounds and matches, which are merged and hide nothing'() {
    const ways = list(17, (i) => `${i}) d=dir${i};;`).join(' ');
    const files = Object.fromEntries(list(257, (i) => [`d/${i}`, '']));
    for (const command of [
      (last) => `case $(date) in ${ways} *) d=${last};; esac; touch $d`,
      (last) => `for f in ${list(513, (i) => `a${i}`).join(' ')} ${last}; do touch $f; done`,
      (last) => `touch d/* ${last}`,
    ]) {
      assert.equal((await judge(command('dir'), files)).decision, 'allow', command('dir').slice(0, 40));
      assert.equal((await judge(command('/etc/example'), files)).decision, 'deny');
    }
  },

  async 'a command that fills its MiB with operands'() {
    for (const [start, word, rule] of [
      ['rm', 'a', 'undoable'],
      ['rm', '~/a', 'write-outside'],
      ['rm *', '.git/hooks/a', 'tamper'],
    ]) {
      const words = list(MiB / (word.length + 8), (i) => word + i);
      assert.equal((await judge(`${start} ${words.join(' ')}`)).rule, rule);
    }
  },
};

const [chosen] = process.argv.slice(2);
if (chosen) await CASES[chosen]();
else {
  for (const name of Object.keys(CASES)) {
    test(name, async () => {
      const outcome = await run(process.execPath, [...CAPS, import.meta.filename, name], { timeoutMs: CAP_MS });
      assert.equal(outcome.exitCode, 0, outcome.timedOut ? 'It ran past the cap on time.' : outcome.stderr);
    });
  }
}
