const os = process.getBuiltinModule('node:os');
const { fileURLToPath } = process.getBuiltinModule('node:url');

/**
 * The words that start this copy of the command from any shell, since a profile's `bin` folder is not on PATH.
 * @param {string} home Named only if it is not the account's own. The command finds the checkpoints through it.
 */
export function launcher(home) {
  const words = [process.execPath, fileURLToPath(new URL('main.js', import.meta.url))];
  return home === accountHome() ? words : ['env', `HOME=${home}`, ...words];
}

function accountHome() {
  try {
    return os.userInfo().homedir;
  } catch {
    // A container's user may have no entry in the password file.
    return undefined;
  }
}
