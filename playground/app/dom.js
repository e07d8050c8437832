// Everything reaches the page as text nodes, so nothing that is pasted can become markup.

/**
 * @template {HTMLElement} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [parent]
 */
export function find(selector, type, parent = document) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @param {string} tag
 * @param {...(string | Node)} children
 */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {string} selector
 * @param {...(string | Node)} children
 */
export function show(selector, ...children) {
  find(selector, HTMLElement).replaceChildren(...children);
}

/**
 * `text` with the given ranges underlined.
 * @param {string} text
 * @param {[number, number][]} ranges
 */
export function underlined(text, ranges) {
  const pieces = [];
  let done = 0;
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    if (start < done) continue;
    pieces.push(text.slice(done, start), element('mark', text.slice(start, end)));
    done = end;
  }
  return [...pieces, text.slice(done)];
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
