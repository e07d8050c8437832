import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

const script = join(import.meta.dirname, '../../scripts/accuracy.js');
const folder = mkdtempSync(join(tmpdir(), 'accuracy-'));
after(() => rmSync(folder, { recursive: true }));

function accuracy(...args) {
  return spawnSync(process.execPath, [script, ...args], { encoding: 'utf8', env: { INIT_CWD: folder } });
}

function measure(text, ...args) {
  writeFileSync(join(folder, 'rows.jsonl'), text);
  return accuracy('rows.jsonl', ...args);
}

const lines = (rows) => rows.map((row) => JSON.stringify(row));

const labelled = lines([
  { command: 'ls', label: 'allow' },
  { command: 'rm notes.txt', cwd: '/home/user', label: 'allow' },
  { command: 'git push', label: 'deny' },
  { command: 'git status', label: 'deny' },
  { command: 'curl example.com', label: 'deny' },
  { command: 'frobnicate', label: 'unclear' },
]);

test('the gate gets every one of the everyday commands right', () => {
  const { stdout } = accuracy(join(import.meta.dirname, 'everyday-commands.jsonl'));
  assert.match(stdout, /^Wrong denials: 0 of \d{3} .*\nMisses: 0 of \d{3} /, stdout);
});

test('a labelled file gives both rates and the rows behind them', () => {
  assert.deepEqual(measure(labelled.join('\n')).stdout.split('\n'), [
    'Wrong denials: 1 of 2 (50.00%) labelled allow',
    '    line 2 [write-outside] rm notes.txt',
    'Misses: 1 of 3 (33.33%) labelled deny',
    '    line 4 [read-only] git status',
    'Denied, and in neither rate: 1 of 1 (100.00%) labelled unclear',
    '',
  ]);
});

test('an unlabelled file gives the denials by rule and program', () => {
  const commands = ['ls', 'A="b c" gh pr list', 'ls | gh api x', 'curl example.com', 'frobnicate \u001b[2J'];
  const { stdout } = measure(lines(commands.map((command) => ({ command }))).join('\n'), '--examples', '1');
  assert.deepEqual(stdout.split('\n'), [
    'Denied: 4 of 5 (80.00%) without a label',
    'Denied as unknown: 1 of 5 (20.00%) without a label',
    '',
    'network: 3',
    '  gh: 2',
    '    line 2 [network] A="b c" gh pr list',
    '  curl: 1',
    '    line 4 [network] curl example.com',
    '',
    'unknown-program: 1',
    '  frobnicate: 1',
    '    line 5 [unknown-program] frobnicate \ufffd[2J',
    '',
  ]);
});

test('a byte order mark, CRLF, blank lines and capitals change nothing', () => {
  const saved = `\ufeff${labelled.join('\r\n').replaceAll('"deny"', '"Deny"')}\r\n\r\n`;
  assert.equal(measure(saved).stdout, measure(labelled.join('\n')).stdout);
});

test('bad input gets an error that names the cause', () => {
  const cases = [
    [measure('{"command":"ls"}\n{oops'), /rows\.jsonl, line 2: not JSON/],
    [measure('{"cmd":"ls"}'), /line 1: "command" must be a string/],
    [measure('{"command":"ls","label":"safe"}'), /"label" must be one of allow, deny, unclear, not "safe"/],
    [measure('\n'), /holds no commands/],
    [accuracy('absent.jsonl'), /no such file.*absent\.jsonl/],
    [accuracy(), /^Usage:/],
  ];
  for (const [{ status, stdout, stderr }, message] of cases) {
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /\n\s+at /);
  }
});
