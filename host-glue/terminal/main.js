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
  const { answer, migration, session } = JSON.parse(wasm.openTerminal(toJson(launch), nodeFiles));
  if (answer) return answer;
  if (migration) {
    const { readPatchFile } = await import('./patch-file.js');
    return JSON.parse(wasm.migrate(toJson({ ...migration, documents: migration.files.map(readPatchFile) })));
  }
  const { runWithKeeper } = await import('./with-keeper.js');
  return runWithKeeper(session);
}

print(await answer().catch((error) => ({ text: `${error.message}\n`, exitCode: 2, complaint: true })));
