import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { parse } from 'yaml';
import { checkout } from '../support/cache.js';
import { startPlayground } from '../support/playground.js';
import { throwawayDir } from '../support/project.js';

const { browser, url, stop } = await startPlayground();
after(stop);

async function open(t, { at = url, ...options } = {}) {
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
  const page = await context.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(at);
  await page.locator('#decision:not(:empty)').waitFor();
  return page;
}

const clipboard = async (page) => {
  await page.getByText(/^Copied/).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
};

test('typing shows the verdict, the part at fault, the effects and what is saved, and sends nothing', async (t) => {
  const page = await open(t);
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.fill('#call', 'echo "é😀" && git push');
  assert.equal(await page.textContent('#decision'), 'Denied');
  assert.equal(await page.textContent('#marked mark'), 'git push');
  assert.match(await page.textContent('#reason'), /commit there/);
  await page.fill('#call', 'rm -rf src');
  assert.equal(await page.textContent('#decision'), 'Allowed');
  assert.deepEqual([await page.textContent('#effects'), await page.textContent('#saves')], ['deletes src', 'src']);
  await page.selectOption('#tool', 'web_search');
  assert.equal(await page.textContent('#rule'), 'network');
  assert.deepEqual(requests, []);
});

test('each scenario shows what its name says', async (t) => {
  const page = await open(t);
  const rules = [];
  for (const name of await page.locator('#scenario option').allTextContents()) {
    await page.selectOption('#scenario', name);
    rules.push(await page.textContent('#rule'));
  }
  const expected =
    'remote-git undoable write-outside network network hidden-path undoable trusted-command install git-guard';
  assert.deepEqual(rules, expected.split(' '));
});

test('a wrong setting is underlined in place, and right ones make a patch file', async (t) => {
  const page = await open(t);
  await page.fill('#settings', 'gate: true\ngitGuard:\n  enable: true\n');
  assert.equal(await page.textContent('#settings-marks mark'), 'enable');
  assert.match(await page.textContent('#settings-errors'), /^Line 3: .*did you mean `enabled`/);
  assert.equal(await page.textContent('#decision'), 'No verdict');
  await page.fill('#settings', 'allow: [a\n');
  assert.ok(await page.isDisabled('#copy-patch'));
  await page.fill('#settings', 'denyNetwork: false');
  assert.equal(await page.textContent('#decision'), 'Allowed');
  await page.click('#copy-patch');
  assert.deepEqual(parse(await clipboard(page)), [{ id: 'undo-guard', config: { denyNetwork: false } }]);
  await page.fill('#settings', '- id: undo-guard\n  config:\n    denyNetwork: false\n');
  assert.equal(await page.textContent('#decision'), 'Allowed');
  await page.fill('#settings', 'config:\n  gat: false\n');
  assert.equal(await page.textContent('#settings-marks mark'), 'gat');
});

test('a link is added and removed by keyboard alone', async (t) => {
  const page = await open(t);
  await page.fill('#call', 'touch out/a');
  await page.press('#add-file', 'Enter');
  await page.keyboard.type('out');
  for (const key of ['Tab', 'l', 'Tab', 'Tab']) await page.keyboard.press(key);
  await page.keyboard.type('/etc');
  assert.equal(await page.textContent('#rule'), 'write-outside');
  for (const key of ['Shift+Tab', 'Enter']) await page.keyboard.press(key);
  assert.equal(await page.textContent('#rule'), 'undoable');
});

test('a share link holds all but the text to redact, and markup in it stays text', async (t) => {
  const page = await open(t);
  const command = 'curl "<img src=x onerror=alert(1)>#&="';
  await page.fill('#call', command);
  await page.fill('#output', '<b>plum-anchor-4417-violet</b> marker');
  assert.match(await page.textContent('#redacted'), /^<b>\[redacted:[^\]]+\]<\/b> marker$/);
  await page.click('#share');
  const link = await clipboard(page);
  assert.ok(!link.includes('marker'));
  const shared = await open(t, { at: link });
  assert.equal(await shared.textContent('#marked'), command);
  assert.equal(await shared.locator('img, b').count(), 0);
  const damaged = await open(t, { at: link.slice(0, -20) });
  assert.match(await damaged.textContent('#notice'), /damaged/);
});

test('an audit log shows which verdicts the settings would change', async (t) => {
  const page = await open(t);
  const entry = (command, decision) =>
    JSON.stringify({ tool: 'bash', args: { command }, decision, workspace: '/p', home: '/h' });
  const lines = [entry('git push', 'deny'), '', entry('touch /p/a', 'allow'), '{"torn'];
  await page.setInputFiles('#audit-file', {
    name: 'audit.jsonl',
    mimeType: 'text/plain',
    buffer: Buffer.from(`\ufeff${lines.join('\r\n')}`),
  });
  await page.getByText(/^0 of 2 verdicts.*first line 4/).waitFor();
  await page.fill('#settings', 'trustedCommands: [git push]');
  await page.getByText(/^1 of 2 verdicts/).waitFor();
  assert.equal(await page.textContent('#audit-changes'), 'deny → allow (trusted-command) git push');
});

test('it fits a phone, in light and dark', async (t) => {
  const backgrounds = [];
  for (const colorScheme of ['light', 'dark']) {
    const page = await open(t, { colorScheme, viewport: { width: 360, height: 740 } });
    await page.fill('#call', `curl https://example.com/${'x'.repeat(300)}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    backgrounds.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  assert.notEqual(backgrounds[0], backgrounds[1]);
});

test('the static build holds the page and the engine', () => {
  const dir = throwawayDir();
  execFileSync(process.execPath, ['playground/build.js', dir], { cwd: checkout });
  for (const file of ['index.html', 'pkg/undo_guard_bg.wasm', 'yaml/index.js'])
    assert.ok(fs.existsSync(path.join(dir, file)), file);
});

test('a link that was cut short says so, until something else is loaded', async (t) => {
  const page = await open(t, { at: `${url}#tool=bash&call=rm+-rf+sr` });
  assert.equal(await page.textContent('#notice'), 'This share link is damaged: it was cut short or changed');
  await page.selectOption('#scenario', { index: 1 });
  assert.equal(await page.textContent('#notice'), '');
});
