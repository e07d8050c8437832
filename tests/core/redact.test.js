import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createGuard } from 'dsh-undo-guard/core';
import { createProject } from '../support/project.js';
import { githubToken, privateKey, randomText } from '../support/secrets.js';

async function open(t, files = {}, options = {}) {
  const project = createProject({ files });
  const guard = await createGuard({ workspace: project.workspace, home: project.home, env: {}, ...options });
  t.after(() => guard.close());
  return { project, guard, masked: (text) => guard.redact(text).text };
}

test('only the secret changes, whatever characters surround it', async (t) => {
  const { guard } = await open(t);
  const around = 'é 日本語 𝄞 \ud83d \r\n\0 '.repeat(100);
  assert.deepEqual(guard.redact(around), { text: around, findings: [] });
  assert.deepEqual(guard.redact(`${around}${githubToken('a')} ${around}`), {
    text: `${around}[redacted:github-token] ${around}`,
    findings: [{ kind: 'github-token' }],
  });
  assert.throws(() => guard.redact(12), /takes a string/);
});

test('a key block is one finding and keeps its lines', async (t) => {
  const { guard } = await open(t);
  const key = privateKey('a');
  const { text, findings } = guard.redact(key.text);
  assert.deepEqual(findings, [{ kind: 'private-key' }]);
  assert.deepEqual(text.split('\n').slice(1, -2), Array(8).fill('[redacted:private-key]'));
});

test('hidden files are found at any depth and followed as they change', async (t) => {
  const { project, masked } = await open(t, { '.env': 'DB_PASS=plum-tractor-1\n', 'a/b/c/notes.txt': '' });
  project.write({ '.env': 'DB_PASS=plum-tractor-2\n' });
  assert.equal(masked('plum-tractor-1 plum-tractor-2'), '[redacted:known-value] [redacted:known-value]');
  project.write({ 'a/b/c/.env.local': '\ufeffexport DB_PASS="plum-tractor-3"\r\n' });
  assert.equal(masked('plum-tractor-3 plum-tractor-4'), '[redacted:known-value] plum-tractor-4');
});

test('a hidden file in UTF-16 is known, and text in UTF-16 is searched', async (t) => {
  const wide = (text) => Buffer.from(`\ufeff${text}\r\n`, 'utf16le');
  const files = { '.env': wide('DB_PASS=plum-tractor-1'), 'a/.env': wide('DB_PASS=plum-tractor-2').swap16() };
  const { masked } = await open(t, files);
  assert.equal(masked('plum-tractor-1 plum-tractor-2'), '[redacted:known-value] [redacted:known-value]');
  const shown = masked(String(wide(`as plum-tractor-1 ${githubToken('a')}`))).replaceAll('\0', '');
  assert.equal(shown.slice(2), 'as [redacted:known-value] [redacted:github-token]\r\n');
});

test('a new guard for the same workspace, as after a reload, masks old values too', async (t) => {
  const { project, masked } = await open(t, { '.env': 'DB_PASS=plum-tractor-1\n' });
  masked('');
  project.write({ '.env': '' });
  const reloaded = await open(t, {}, { workspace: project.workspace });
  assert.equal(reloaded.masked('plum-tractor-1'), '[redacted:known-value]');
  assert.equal((await open(t)).masked('plum-tractor-1'), 'plum-tractor-1');
});

test('credential variables are followed as they change', async (t) => {
  const env = { SHOP_TOKEN: 'plum-tractor-1', EDITOR: 'plum-editor-9' };
  const { masked } = await open(t, {}, { env });
  env.SHOP_TOKEN = 'plum-tractor-2';
  assert.equal(
    masked('plum-tractor-1 plum-tractor-2 plum-editor-9'),
    '[redacted:known-value] [redacted:known-value] plum-editor-9',
  );
});

test('text past the limit is withheld, and the guard goes on', async (t) => {
  const { guard, masked } = await open(t);
  const long = 'é'.repeat(2 ** 25 + 1);
  assert.match(masked(long), /^Withheld by undo-guard: this is over 64 MiB/);
  const { result } = await guard.filterResult({ tool: 'skill', arguments: {} }, { isError: false, value: long });
  assert.match(result.error.message, /over 64 MiB/);
  assert.equal(masked(githubToken('a')), '[redacted:github-token]');
});

test('a result that cannot be filtered is withheld, and old values outlive the restart', async (t) => {
  const { project, guard, masked } = await open(t, { '.env': 'DB_PASS=plum-tractor-1\n' });
  masked('');
  project.write({ '.env': '' });
  const value = JSON.parse(`${'['.repeat(500)}"plum-tractor-1"${']'.repeat(500)}`);
  const { result } = await guard.filterResult({ tool: 'skill', arguments: {} }, { isError: false, value });
  assert.equal(result.isError, true);
  assert.match(result.content[0].text, /^Withheld by undo-guard: this could not be checked/);
  assert.equal(masked('plum-tractor-1'), '[redacted:known-value]');
});

test('a template of a URL is left alone (github.com/NousResearch/hermes-agent/issues/33801)', async (t) => {
  const { masked } = await open(t);
  const source = 'def url(login, host, port):\n    return f"mysql://{login}@{host}:{port}/shop"\n@cache\ndef pool():\n';
  assert.equal(masked(source), source);
});

test('keys with a dot are masked whole (github.com/NousResearch/hermes-agent/issues/113901)', async (t) => {
  const { masked } = await open(t);
  const yaml = (primary, backup) => `primary:\n  api_key: ${primary}\nbackup:\n  api_key: ${backup}\n`;
  const hex = Buffer.from(randomText('c', 16)).toString('hex');
  assert.equal(
    masked(yaml(`sk-${randomText('a', 20)}.${randomText('b', 30)}`, `${hex}.${randomText('d', 16)}`)),
    yaml('[redacted:api-key]', '[redacted:zhipu-key]'),
  );
});
