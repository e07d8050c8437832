import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { cacheDir, makeDir } from './cache.js';

/**
 * Files by relative path. A path that ends in a slash is an empty folder.
 * @typedef {Record<string, string | Buffer | { link: string } | { text: string, mode: number }>} Tree
 * @typedef {ReturnType<typeof createProject>} Project
 */

const GIT_CONFIG = '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n';

/** @type {string | undefined} */
let scratch;

/** A new empty folder, removed when this process exits. */
export function throwawayDir() {
  if (!scratch) {
    const root = fs.mkdtempSync(path.join(makeDir(path.join(cacheDir(), 'runs')), 'run-'));
    process.on('exit', () => {
      execFileSync('chmod', ['-R', 'u+rwX', root]);
      fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    });
    scratch = root;
  }
  return fs.mkdtempSync(`${scratch}/`);
}

/**
 * @param {string} dir
 * @param {Tree} tree
 */
export function writeTree(dir, tree) {
  for (const [name, entry] of Object.entries(tree)) {
    const file = path.join(dir, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (name.endsWith('/')) fs.mkdirSync(file, { recursive: true });
    else if (typeof entry === 'string' || Buffer.isBuffer(entry)) fs.writeFileSync(file, entry);
    else if ('link' in entry) fs.symlinkSync(entry.link, file);
    else fs.writeFileSync(file, entry.text, { mode: entry.mode });
  }
}

/**
 * All that an exact undo must bring back, by relative path: kinds, modes, bytes and link targets.
 * @param {string} dir
 * @param {string[]} [skipped] Names to leave out.
 * @returns {Record<string, string>}
 */
export function fingerprint(dir, skipped = ['.tm-guard']) {
  /** @type {(name: string) => Array<[string, string]>} */
  const describe = (name) => {
    const file = path.join(dir, name);
    const stat = fs.lstatSync(file);
    if (stat.isSymbolicLink()) return [[name, `link to ${fs.readlinkSync(file)}`]];
    const mode = stat.mode.toString(8);
    if (!stat.isDirectory()) return [[name, `${mode} ${fs.readFileSync(file, 'latin1')}`]];
    const children = fs.readdirSync(file).filter((child) => !skipped.includes(child));
    return [[name, mode], ...children.flatMap((child) => describe(path.join(name, child)))];
  };
  return Object.fromEntries(describe('.'));
}

/**
 * A throwaway workspace beside a throwaway home folder.
 * @param {{ files?: Tree, home?: Tree, git?: boolean }} [contents] With `git`, the workspace's files are committed.
 */
export function createProject({ files = {}, home: homeFiles = {}, git: committed = false } = {}) {
  const root = throwawayDir();
  const workspace = makeDir(path.join(root, 'workspace'));
  const home = makeDir(path.join(root, 'home'));
  writeTree(workspace, files);
  writeTree(home, { '.gitconfig': GIT_CONFIG, ...homeFiles });

  /** @param {string[]} args */
  const git = (...args) =>
    execFileSync('git', args, { cwd: workspace, env: { PATH: process.env.PATH, HOME: home }, encoding: 'utf8' });
  if (committed) {
    git('init', '-q');
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', 'Start');
  }

  return {
    root,
    workspace,
    home,
    dshHome: path.join(home, '.dsh'),
    git,
    /** @param {string} name */
    read: (name) => fs.readFileSync(path.resolve(workspace, name), 'utf8'),
    /** @param {string} name */
    exists: (name) => fs.existsSync(path.resolve(workspace, name)),
    /** @param {Tree} tree */
    write: (tree) => writeTree(workspace, tree),
  };
}
