// Judges an undo: names as bytes, modes, contents and links, and each repository by what git says of it.
// Times, owners, extended attributes and which names share an inode are not compared.

import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { resolve } from 'node:path';

/** Bytes as printable ASCII, reversibly: anything else, and `%`, becomes %xx. */
const printable = (bytes) =>
  bytes.toString('latin1').replace(/[^ -$&-~]/g, (c) => `%${c.charCodeAt(0).toString(16).padStart(2, '0')}`);

// What is asked of each repository. None of these writes to it. The reflog shows a
// pruned commit that no ref named; the config shows a lost remote or submodule.
const GIT_FACTS = {
  head: ['rev-parse', '--verify', '-q', 'HEAD'],
  branch: ['symbolic-ref', '-q', 'HEAD'],
  refs: ['for-each-ref', '--format=%(refname) %(objectname) %(symref)'],
  index: ['ls-files', '--stage', '-v', '-z'],
  stash: ['stash', 'list', '--format=%H %gs'],
  reflog: ['log', '--walk-reflogs', '--all', '--format=%gD %H'],
  config: ['config', '--local', '--list'],
};

function describeRepository(workTree) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !key.startsWith('GIT_')));
  Object.assign(env, {
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_OPTIONAL_LOCKS: '0',
    LC_ALL: 'C',
  });
  const git = (args) => {
    // --git-dir keeps git from falling back on an enclosing repository.
    const run = spawnSync('git', ['--git-dir=.git', '-c', 'core.fsmonitor=false', ...args], {
      cwd: workTree,
      env,
      maxBuffer: 1 << 28,
    });
    if (run.error) throw run.error;
    return run;
  };
  const facts = {};
  for (const [fact, args] of Object.entries(GIT_FACTS)) {
    const { status, stdout } = git(args);
    const lines = stdout
      .toString('latin1')
      .split(args.includes('-z') ? '\0' : '\n')
      .filter(Boolean);
    facts[fact] =
      status === 0 ? lines.map((line) => printable(Buffer.from(line, 'latin1'))).join('\n') : `exit ${status}`;
  }
  facts.fsck = git(['fsck', '--no-dangling', '--no-progress']).status === 0 ? 'clean' : 'broken';
  return facts;
}

/**
 * Describes the tree under `dir` as a plain object of strings, fit for JSON.
 * Keys are `./path` and, for a repository, `./path/.git/<fact>`. Links are not followed.
 */
export function describeTree(dir) {
  if (typeof dir !== 'string' || dir === '') throw new TypeError('describeTree needs a directory');
  const found = {};
  const walk = (parent, parentKey) => {
    for (const name of readdirSync(parent, { encoding: 'buffer' }).sort(Buffer.compare)) {
      const key = `${parentKey}/${printable(name)}`;
      if (key.endsWith('/.tm-guard')) continue;
      const path = Buffer.concat([parent, Buffer.from('/'), name]);
      const stat = lstatSync(path);
      const mode = (stat.mode & 0o7777).toString(8).padStart(4, '0');
      // A child process cannot be given a cwd that is not UTF-8: such a .git is compared raw.
      const isRepository = key.endsWith('/.git') && Buffer.from(parent.toString()).equals(parent);
      try {
        if (stat.isSymbolicLink()) {
          found[key] = `symlink -> ${printable(readlinkSync(path, 'buffer'))}`;
        } else if (stat.isFile()) {
          found[key] = `file ${mode} ${createHash('sha256').update(readFileSync(path)).digest('hex')}`;
        } else if (stat.isDirectory()) {
          found[key] = `directory ${mode}`;
          if (!isRepository) walk(path, key);
        } else {
          found[key] = `${stat.isFIFO() ? 'fifo' : stat.isSocket() ? 'socket' : 'device'} ${mode}`;
        }
      } catch (error) {
        if (error.code !== 'EACCES') throw error;
        found[key] = `unreadable ${mode}`;
      }
      if (isRepository) {
        for (const [fact, value] of Object.entries(describeRepository(parent.toString()))) {
          found[`${key}/<${fact}>`] = value;
        }
      }
    }
  };
  walk(Buffer.from(resolve(dir)), '.');
  return found;
}

/** One line for each way in which description `b` departs from `a`; empty when they are equal. */
export function differences(a, b) {
  const onlyIn = (value, other) => {
    const others = new Set(other.split('\n'));
    return JSON.stringify(
      value
        .split('\n')
        .filter((line) => line && !others.has(line))
        .join('; '),
    );
  };
  const lines = [];
  for (const key of [...new Set([...Object.keys(a), ...Object.keys(b)])].sort()) {
    if (!(key in b)) lines.push(`missing ${key}`);
    else if (!(key in a)) lines.push(`extra ${key}`);
    else if (a[key] !== b[key])
      lines.push(`changed ${key}: was ${onlyIn(a[key], b[key])}, now ${onlyIn(b[key], a[key])}`);
  }
  return lines;
}
