import fs from 'node:fs';
import { parse } from 'yaml';

/** The host would run such an expression. Here it is only carried over. */
const expression = { tag: 'tag:yaml.org,2002:js', resolve: (/** @type {string} */ source) => ({ '!!js': source }) };

/** @param {string} file */
export function readPatchFile(file) {
  const text = fs.readFileSync(file, 'utf8').replace(/\r\n?/g, '\n');
  try {
    return parse(text, { customTags: [expression], merge: true });
  } catch (error) {
    throw new Error(`${file}: ${/** @type {Error} */ (error).message.trimEnd()}`);
  }
}
