// The manual's examples and tables, checked against the product.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { createGuard } from 'dsh-undo-guard/core';
import { parse } from 'yaml';
import { checkout } from './support/cache.js';
import { createProject } from './support/project.js';

const read = (file) => fs.readFileSync(path.join(checkout, file), 'utf8');
const pages = ['README.md', ...fs.readdirSync(path.join(checkout, 'docs')).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith('.md'),
);
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, text]) => text);
const codeIn = (cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, code]) => code);
const section = (page, heading) => read(page).split(`\n## ${heading}\n`)[1].split('\n## ')[0];
const rowsIn = (text) =>
  [...text.matchAll(/^\| (.*)\|$/gm)].map(([, row]) => row.split('|').map((cell) => cell.trim()));
const keyedRows = (text) => rowsIn(text).filter(([key]) => key.startsWith('`'));

const guard = await createGuard({ workspace: '/ws', home: '/home/user' });
const bash = (command) => guard.decide({ tool: 'bash', arguments: { command } });

test('the settings page and the types have every key, with its default', async () => {
  const { workspace, home } = createProject({});
  const own = await createGuard({ workspace, home });
  const { settings } = await own.status();
  await own.close();
  const nested = Object.entries(settings.gitGuard).map(([key, value]) => [`gitGuard.${key}`, value]);
  const defaults = { ...settings, ...Object.fromEntries(nested) };
  const rows = keyedRows(read('docs/settings.md')).map(([key, value]) => [codeIn(key)[0], codeIn(value)[0]]);
  assert.deepEqual(rows.map(([key]) => key).sort(), Object.keys(defaults).sort());
  for (const [key, value] of rows) {
    if (value) assert.deepEqual(JSON.parse(value), defaults[key], key);
    else assert.equal(typeof defaults[key], 'object', key);
    assert.ok(read('host-glue/core/types.d.ts').includes(` ${key.split('.').at(-1)}?:`), key);
  }
});

test('every patch file in the manual is valid', async () => {
  const patches = pages.flatMap((page) => blocks(page, 'yaml')).flatMap((text) => parse(text));
  const rows = patches.filter((row) => row.id === 'undo-guard' && row.config);
  assert.ok(rows.length > 0);
  for (const { config } of rows) await assert.doesNotReject(createGuard({ config }));
});

test('the rules page has every rule in order, and its examples meet them', () => {
  const ids = [...read('src/policy/rule.rs').matchAll(/^ {4}[A-Z]\w+ "([a-z-]+)"/gm)].map(([, id]) => id);
  const denied = keyedRows(section('docs/rules.md', 'Denied'));
  assert.deepEqual(
    denied.map(([rule]) => codeIn(rule)[0]),
    ids,
  );
  for (const [rule, , example] of [...keyedRows(section('docs/rules.md', 'Allowed')), ...denied]) {
    if (example) assert.equal(bash(codeIn(example)[0]).rule, codeIn(rule)[0], example);
  }
  assert.equal(blocks('docs/rules.md', 'text')[0].trim(), bash('git push origin main').reason);
});

test('the table of hidden names holds', () => {
  const rule = (file_path) => guard.decide({ tool: 'read', arguments: { file_path } }).rule;
  for (const [, hidden, open] of rowsIn(section('docs/rules.md', 'Hidden paths'))) {
    for (const name of codeIn(hidden)) assert.equal(rule(name), 'hidden-path', name);
    for (const name of codeIn(open)) assert.equal(rule(name), 'read-only', name);
  }
});

test('the example of the API runs', () => {
  const { workspace, home } = createProject({
    files: { 'example.mjs': blocks('docs/api.md', 'js')[0], 'node_modules/dsh-undo-guard': { link: checkout } },
  });
  execFileSync(process.execPath, ['example.mjs'], { cwd: workspace, env: { PATH: process.env.PATH, HOME: home } });
  assert.equal(fs.readFileSync(path.join(workspace, 'plan.txt'), 'utf8'), 'first draft');
});

test('links between pages lead somewhere', () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  for (const page of pages) {
    for (const [link, file, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)) {
      const target = file ? path.join(path.dirname(page), file) : page;
      assert.ok(fs.existsSync(path.join(checkout, target)), `${page}: ${link}`);
      const anchors = anchor && [...read(target).matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));
      assert.ok(!anchor || anchors.includes(anchor), `${page}: ${link}`);
    }
  }
});
