// Commands for the gates to judge. None is ever run.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { checkout } from '../../tests/support/cache.js';
import { createProject } from '../../tests/support/project.js';

const WORDS = ['parse', 'verdict', 'scope', 'journal', 'render', 'token', 'cursor', 'budget', 'retry', 'index', 'span'];

const tracked = execFileSync('git', ['ls-files', '-z', '--', ':!pkg'], { cwd: checkout, encoding: 'utf8' })
  .split('\0')
  .filter((name) => name && fs.existsSync(path.join(checkout, name)));

/** A real workspace: a copy of this repository. */
export function realProject() {
  const files = Object.fromEntries(tracked.map((name) => [name, fs.readFileSync(path.join(checkout, name))]));
  return createProject({ files, git: true });
}

/**
 * Commands in the forms of commands.txt, about the files of `realProject`. An indented line there continues a command.
 * @param {number} count
 */
export function madeUpCommands(count) {
  const text = fs.readFileSync(new URL('commands.txt', import.meta.url), 'utf8');
  const forms = text.trim().split(/\n(?! )/);
  const nested = tracked.filter((name) => name.includes('/'));
  const scripts = tracked.filter((name) => name.endsWith('.js'));

  /** @type {Set<string>} */
  const commands = new Set();
  for (let n = 0; commands.size < count; n++) {
    /** @type {(list: string[], stride: number) => string} */
    const pick = (list, stride) => list[(n * stride + Math.floor(n / list.length)) % list.length];
    /** @type {Record<string, string>} */
    const values = {
      FILE: pick(nested, 7),
      OTHER: pick(nested, 13),
      DIR: path.dirname(pick(nested, 17)),
      SCRIPT: pick(scripts, 5),
      WORD: pick(WORDS, 1),
      NUMBER: String(1 + (n % 997)),
    };
    const form = forms[n % forms.length].replaceAll('\n  ', '\n');
    commands.add(form.replace(/FILE|OTHER|DIR|SCRIPT|WORD|NUMBER/g, (name) => values[name]));
  }
  return [...commands];
}

/**
 * The distinct commands of a file with one JSON object on each line, such as `{"command": "ls"}`.
 * @param {string} file
 * @returns {string[]}
 */
export function commandsIn(file) {
  const lines = fs
    .readFileSync(path.resolve(process.env.INIT_CWD ?? '', file), 'utf8')
    .trim()
    .split('\n');
  return [...new Set(lines.filter((line) => line.trim()).map((line) => JSON.parse(line).command))];
}
