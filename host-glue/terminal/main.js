#!/usr/bin/env node
// The `dsh-undo-guard` command. What it accepts and prints is decided in src/api/commands.

import { nodeFiles } from '../core/files.js';
import { loadWasm, toJson } from '../core/wasm.js';
import { print, wantsColour } from './output.js';

/** Gives the current folder, which may be one that the agent has deleted, and moves to one that cannot be. */
function leaveFolder() {
  try {
    return process.cwd();
  } catch {
    return process.env.PWD ?? '/';
  } finally {
    process.chdir('/');
  }
}

/** @returns {Promise<import('../core/history.js').Answer>} */
async function answer() {
  const wasm = loadWasm();
  const { argv, env, platform } = process;
  const home = process.getBuiltinModule('node:os').homedir();
  const launch = { words: argv.slice(2), dir: leaveFolder(), colour: wantsColour(), setup: { home, env, platform } };
  /** @type {import('../core/history.js').Opening} */
  const opening = JSON.parse(wasm.openTerminal(toJson(launch), nodeFiles));
  if ('answer' in opening) return opening.answer;
  if ('session' in opening) return (await import('./with-keeper.js')).runWithKeeper(opening.session);

  const { readPatchFile } = await import('./patch-file.js');
  const { files, json } = opening.migration;
  return JSON.parse(wasm.migrate(toJson({ documents: files.map(readPatchFile), json })));
}

/** @param {Error} error */
function failure({ message }) {
  const isJson = process.argv.includes('--json');
  return { text: `${isJson ? JSON.stringify({ error: message }) : message}\n`, exitCode: 2, complaint: !isJson };
}

print(await answer().catch(failure));
