import fs from 'node:fs';
import { parse } from 'yaml';

/** The host would run such an expression. Here it is only carried over. */
const expression = { tag: 'tag:yaml.org,2002:js', resolve: (/** @type {string} */ source) => ({ '!!js': source }) };

/** @param {string} file */
export function readPatchFile(file) {
  const text = new TextDecoder().decode(fs.readFileSync(file)).replace(/\r\n?/g, '\n');
  try {
    return parse(text, { customTags: [expression], merge: true, logLevel: 'error' });
  } catch (error) {
    // The rest of the message quotes the file, which may hold an API key.
    const [cause] = /** @type {Error} */ (error).message.split(/:?\n/);
    throw new Error(`${file}: ${cause.replace(/\p{Cc}/gu, ' ')}`);
  }
}
