// The Files port for Node. The core takes any failure to mean that there is nothing at a path.

// Not an import: that would load every lazy part of the module and cost milliseconds at start-up.
const fs = process.getBuiltinModule('node:fs');

const OPEN_TO_READ = fs.constants.O_RDONLY | fs.constants.O_NONBLOCK;
const QUIETLY = /** @type {const} */ ({ throwIfNoEntry: false });

/** @param {import('node:fs').Stats | import('node:fs').Dirent} entry */
const kindOf = (entry) => (entry.isFile() ? 0 : entry.isDirectory() ? 1 : entry.isSymbolicLink() ? 2 : 3);

/**
 * @template T
 * @param {() => T} action
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** @param {string} path */
const lstat = (path) => attempt(() => fs.lstatSync(path, QUIETLY));

/**
 * @param {string} path
 * @param {number} limit
 */
function readStart(path, limit) {
  // Merely opening a device or a FIFO can have an effect.
  const stat = fs.statSync(path, QUIETLY);
  if (!stat?.isFile()) return undefined;
  const file = fs.openSync(path, OPEN_TO_READ);
  try {
    const bytes = Buffer.allocUnsafe(Math.min(stat.size, limit));
    return bytes.subarray(0, fs.readSync(file, bytes));
  } finally {
    fs.closeSync(file);
  }
}

/** @param {string} dir */
function list(dir) {
  if (!fs.existsSync(dir)) return undefined;
  const entries = fs.readdirSync(dir, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.map((entry) => `${kindOf(entry)}${entry.name}/`).join('');
}

/** @type {import('../../pkg/undo_guard.js').HostFiles} */
export const nodeFiles = {
  kind(path) {
    const stat = lstat(path);
    return stat && kindOf(stat);
  },
  stat(path) {
    const stat = lstat(path);
    return stat && Float64Array.of(kindOf(stat), stat.size, stat.nlink, stat.ino, stat.ctimeMs);
  },
  readLink: (path) => attempt(() => fs.readlinkSync(path)),
  list: (dir) => attempt(() => list(dir)),
  read: (path, limit) => attempt(() => readStart(path, limit)),
};
