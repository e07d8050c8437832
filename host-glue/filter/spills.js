// The files in which the host keeps long shell output. It writes them before any hook runs.

const fs = process.getBuiltinModule('node:fs');
const path = process.getBuiltinModule('node:path');

/** @typedef {(raw: Uint8Array) => string | undefined} Sift Returns nothing if the bytes can stay. */

const FOLDER_PREFIX = 'dsh-subprocess-';
const OWN_NAME = new RegExp(`^${FOLDER_PREFIX}${process.pid}-\\d+-[0-9a-f]+-std(out|err)\\.log$`);
const JOB_NOTICE = /^\[some output was dropped from memory; full output: (.*)\]$/m;

/** Spill files that some guard of this process has dealt with. */
const handled = new Set();

/**
 * Filters a finished stream's file, and returns the stream with the end of that file as its text.
 * Only there is a secret whole that the host's cut has split.
 * @param {{ text: string, spillPath?: string }} stream
 * @param {Sift} sift
 */
export async function filterStream(stream, sift) {
  const { spillPath, ...inline } = stream;
  if (typeof spillPath !== 'string') return stream;
  handled.add(spillPath);
  try {
    const filtered = sift(await fs.promises.readFile(spillPath));
    if (filtered === undefined) return stream;
    await replaceFile(spillPath, filtered);
    return { ...stream, text: filtered.slice(Math.max(0, filtered.length - stream.text.length)).toWellFormed() };
  } catch {
    await fs.promises.rm(spillPath, { force: true });
    return inline;
  }
}

/**
 * The files of background jobs. The host goes on writing to them, so each is held open and a filtered copy takes
 * its name. What comes later then has no name on the disk until it has been filtered too.
 */
export class JobSpills {
  /** @type {Map<string, Map<string, import('node:fs/promises').FileHandle>>} */
  #jobs = new Map();

  /**
   * @param {string} job
   * @param {{ text: string, job?: { finishedAt?: number } }} output
   * @param {Sift} sift
   */
  async filter(job, output, sift) {
    const files = this.#jobs.get(job) ?? new Map();
    // A job can print such a notice itself, and must not get just any file rewritten.
    for (const file of JOB_NOTICE.exec(output.text)?.[1]?.split(', ') ?? []) {
      if (!files.has(file) && unhandledSpills().includes(file)) files.set(file, await hold(file));
    }
    if (files.size > 0) this.#jobs.set(job, files);
    for (const [file, handle] of files) await copyFiltered(handle, file, sift);
    if (output.job?.finishedAt !== undefined) await this.#release(job);
  }

  /**
   * Also filters the files that the host never mentioned: those of cancelled calls and of jobs that nobody read.
   * @param {Sift} sift
   */
  async close(sift) {
    for (const job of this.#jobs.keys()) await this.#release(job);
    for (const file of unhandledSpills()) await filterStream({ text: '', spillPath: file }, sift);
  }

  /** @param {string} job */
  async #release(job) {
    for (const handle of this.#jobs.get(job)?.values() ?? []) await handle.close();
    this.#jobs.delete(job);
  }
}

/** @param {string} file */
function hold(file) {
  handled.add(file);
  return fs.promises.open(file, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW);
}

/**
 * @param {import('node:fs/promises').FileHandle} handle
 * @param {string} file
 * @param {Sift} sift
 */
async function copyFiltered(handle, file, sift) {
  const { size } = await handle.stat();
  const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(size), 0, size, 0);
  const raw = buffer.subarray(0, bytesRead);
  await replaceFile(file, sift(raw) ?? raw);
}

/**
 * @param {string} file
 * @param {string | Uint8Array} contents
 */
async function replaceFile(file, contents) {
  await fs.promises.rm(file, { force: true });
  await fs.promises.writeFile(file, contents, { mode: 0o600, flag: 'wx' });
}

function unhandledSpills() {
  /** @param {string} dir */
  const list = (dir) => {
    try {
      return fs.readdirSync(dir, { withFileTypes: true });
    } catch {
      return [];
    }
  };
  const temp = process.getBuiltinModule('node:os').tmpdir();
  return list(temp)
    .filter((folder) => folder.isDirectory() && folder.name.startsWith(FOLDER_PREFIX))
    .flatMap(({ name }) => list(path.join(temp, name)))
    .filter((file) => file.isFile() && OWN_NAME.test(file.name))
    .map((file) => path.join(file.parentPath, file.name))
    .filter((file) => !handled.has(file));
}
