import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { cached, checkout, makeDir } from '../cache.js';
import { mustRun } from '../process.js';
import { dshBin } from './install.js';

/**
 * Runs `dsh plugin` on a profile. It keeps the caller's environment, where pnpm finds its registry and its store.
 * @param {string} dshHome
 * @param {string} profile
 * @param {string[]} args
 */
export async function dshPlugin(dshHome, profile, ...args) {
  const env = { ...process.env, DSH_HOME: dshHome, DSH_TELEMETRY_DISABLED: '1' };
  return mustRun(process.execPath, [await dshBin(), 'plugin', '--profile', profile, ...args], { env });
}

/**
 * Packs this checkout into `dir` and returns the tarball's path.
 * @param {string} dir
 */
export async function pack(dir) {
  const { stdout } = await mustRun('npm', ['pack', '--silent', '--pack-destination', dir], { cwd: checkout });
  return path.join(dir, stdout.trim());
}

/** The files of this checkout that the package ships, by relative path. */
export function shippedFiles() {
  /** @type {(name: string) => string[]} */
  const filesIn = (name) => {
    const file = path.join(checkout, name);
    return fs.statSync(file).isFile() ? [name] : fs.readdirSync(file).flatMap((child) => filesIn(`${name}/${child}`));
  };
  const { files } = JSON.parse(fs.readFileSync(path.join(checkout, 'package.json'), 'utf8'));
  /** @type {string[]} */
  const wanted = ['package.json', ...files.filter((/** @type {string} */ name) => !name.startsWith('!'))];
  return wanted
    .flatMap(filesIn)
    .filter((name) => !files.includes(`!${name}`))
    .sort();
}

/**
 * Gives `dshHome` a profile with the packed plugin in it. The tarball is installed once for each state of the
 * checkout, and profiles share that installation, which makes a run cheap.
 * @param {string} dshHome
 * @param {string} profile
 */
export async function addPackedPlugin(dshHome, profile) {
  const target = makeDir(path.join(dshHome, 'profiles', profile));
  if (fs.existsSync(path.join(target, 'node_modules'))) return;

  const hash = createHash('sha256').update(await dshBin());
  for (const name of shippedFiles()) hash.update(name).update(fs.readFileSync(path.join(checkout, name)));
  const template = await cached(`packed/${profile}-${hash.digest('hex').slice(0, 16)}`, async (dir) => {
    await dshPlugin(dir, profile, 'add', '--prefer-offline', await pack(dir));
  });

  const source = path.join(template, 'profiles', profile);
  fs.copyFileSync(path.join(source, 'package.json'), path.join(target, 'package.json'));
  fs.symlinkSync(path.join(source, 'node_modules'), path.join(target, 'node_modules'));
}
