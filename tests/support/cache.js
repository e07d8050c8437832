import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** The root of this checkout. */
export const checkout = fs.realpathSync(new URL('../..', import.meta.url));

/**
 * Holds what tests download, and their throwaway folders. It is not below /tmp, where the guard's rules and the
 * host's sandbox both differ from those for a real project.
 */
export function cacheDir() {
  const userCache = process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache');
  return makeDir(process.env.UNDO_GUARD_CACHE || path.join(userCache, 'dsh-undo-guard'));
}

/**
 * The cache's folder `name`, which `fill` fills on first use. It is filled aside and then renamed, so that a parallel
 * or interrupted run never sees half of it.
 * @param {string} name
 * @param {(dir: string) => Promise<unknown>} fill
 */
export async function cached(name, fill) {
  const target = path.join(cacheDir(), name);
  if (fs.existsSync(target)) return target;
  makeDir(path.dirname(target));
  const staging = fs.mkdtempSync(`${target}-staging-`);
  try {
    await fill(staging);
    fs.renameSync(staging, target);
  } catch (error) {
    const parallelRunWon = fs.existsSync(target);
    if (!parallelRunWon) throw error;
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
  return target;
}

/**
 * Creates a folder if needed and returns its real path.
 * @param {string} dir
 */
export function makeDir(dir) {
  fs.mkdirSync(dir, { recursive: true });
  return fs.realpathSync(dir);
}

/**
 * JSON is valid YAML, so this writes `.yml` files too.
 * @param {string} file
 * @param {unknown} value
 */
export function writeJson(file, value) {
  fs.writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);
}
