// What a share link holds. It lives in the URL's fragment, which browsers send to no server.

/**
 * @typedef {{ path: string, kind: string, text: string }} FileNode `text` is a file's contents or a link's target.
 * @typedef {{ tool: string, call: string, settings: string, files: FileNode[] }} State
 */

/** @param {State} state */
export function toFragment({ tool, call, settings, files }) {
  return `#${new URLSearchParams({ tool, call, settings, files: JSON.stringify(files) })}`;
}

/**
 * Throws if the link is damaged.
 * @param {string} fragment
 * @returns {State}
 */
export function fromFragment(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  const call = fields.get('call');
  if (call === null) throw new Error('it holds no call');
  // They come last, so a link that was cut anywhere has none.
  const files = filesIn(fields.get('files') ?? '');
  return {
    tool: fields.get('tool') ?? 'bash',
    call,
    settings: fields.get('settings') ?? '',
    files,
  };
}

/**
 * @param {string} json
 * @returns {FileNode[]}
 */
function filesIn(json) {
  try {
    return JSON.parse(json).map((/** @type {FileNode} */ { path, kind, text }) => ({
      path: String(path),
      kind: String(kind),
      text: String(text),
    }));
  } catch {
    throw new Error('it was cut short or changed');
  }
}
