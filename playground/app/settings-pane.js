// The settings as YAML, with each mistake underlined where it stands.

import { Document, isMap, isScalar, parseDocument } from 'yaml';
import { element, find, messageOf, show, underlined } from './dom.js';
import { checkSettings } from './engine.js';

/** @typedef {{ message: string, range: [number, number] }} Mistake */

/**
 * Shows the mistakes in `text`, or the patch file that it makes.
 * @param {string} text
 * @returns {{ config: unknown, patch: string } | undefined}
 */
export function showSettings(text) {
  const document = parseDocument(text, { prettyErrors: false });
  const mistakes = mistakesIn(document, text);
  const lineOf = (/** @type {Mistake} */ { range }) => text.slice(0, range[0]).split('\n').length;
  show(
    '#settings-marks',
    ...underlined(
      text,
      mistakes.map(({ range }) => range),
    ),
    '\n',
  );
  show('#settings-errors', ...mistakes.map((mistake) => element('li', `Line ${lineOf(mistake)}: ${mistake.message}`)));
  find('#settings', HTMLElement).ariaInvalid = String(mistakes.length > 0);
  find('#copy-patch', HTMLButtonElement).disabled = mistakes.length > 0;
  if (mistakes.length > 0) {
    show('#patch');
    return undefined;
  }
  const config = configIn(document) ?? {};
  const patch = String(new Document([{ id: 'undo-guard', config }]));
  show('#patch', patch);
  return { config, patch };
}

/**
 * People paste the settings alone, under `config:`, or as their whole patch file.
 * @param {Document.Parsed} document
 * @returns {Array<string | number>}
 */
function wayToConfig(document) {
  const top = document.toJS();
  const row = Array.isArray(top) ? top.findIndex((row) => row?.id === 'undo-guard') : -1;
  return row >= 0 ? [row, 'config'] : document.has('config') ? ['config'] : [];
}

/** @param {Document.Parsed} document */
const configIn = (document) => wayToConfig(document).reduce((block, key) => block[key], document.toJS());

/**
 * @param {Document.Parsed} document
 * @param {string} text
 * @returns {Mistake[]}
 */
function mistakesIn(document, text) {
  const unparsed = [...document.errors, ...document.warnings];
  if (unparsed.length > 0) return unparsed.map(({ message, pos }) => ({ message, range: pos }));
  try {
    const whole = /** @type {[number, number]} */ ([0, text.length]);
    return checkSettings(configIn(document)).map(({ key, message }) => ({
      message,
      range: rangeOf(document, key) ?? whole,
    }));
  } catch (error) {
    return [{ message: messageOf(error), range: [0, text.length] }];
  }
}

/**
 * @param {Document.Parsed} document
 * @param {string} key With dots for nesting.
 * @returns {[number, number] | undefined}
 */
function rangeOf(document, key) {
  const path = key.split('.');
  const name = path.pop();
  const block = document.getIn([...wayToConfig(document), ...path], true);
  const found = isMap(block) && block.items.find((pair) => isScalar(pair.key) && pair.key.value === name)?.key;
  return isScalar(found) && found.range ? [found.range[0], found.range[1]] : undefined;
}
