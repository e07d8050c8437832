// The editable file tree. The rows on the page are its only copy.

import { find, show } from './dom.js';

/** @import { FileNode } from './state.js' */

/** @param {ParentNode} row */
const fieldsOf = (row) => ({
  path: find('input', HTMLInputElement, row),
  kind: find('select', HTMLSelectElement, row),
  text: find('textarea', HTMLTextAreaElement, row),
});

/** @param {FileNode} file */
function rowFor(file) {
  const template = find('#file-row', HTMLTemplateElement);
  const row = find('li', HTMLElement, document.importNode(template.content, true));
  const { path, kind, text } = fieldsOf(row);
  path.value = file.path;
  kind.value = file.kind;
  text.value = file.text;
  const fitText = () => {
    text.hidden = kind.value === 'folder';
    text.ariaLabel = kind.value === 'link' ? 'Target' : 'Contents';
    text.placeholder = text.ariaLabel;
  };
  fitText();
  kind.addEventListener('change', fitText);
  find('button', HTMLElement, row).addEventListener('click', () => {
    row.remove();
    find('#add-file', HTMLElement).focus();
    find('#files', HTMLElement).dispatchEvent(new Event('input'));
  });
  return row;
}

/** @param {FileNode[]} files */
export function showFiles(files) {
  show('#files', ...files.map(rowFor));
}

export function addFile() {
  const row = rowFor({ path: '', kind: 'file', text: '' });
  find('#files', HTMLElement).append(row);
  fieldsOf(row).path.focus();
}

/** @returns {FileNode[]} */
export function readFiles() {
  const rows = [...find('#files', HTMLElement).children].map(fieldsOf);
  const files = rows.map(({ path, kind, text }) => ({ path: path.value.trim(), kind: kind.value, text: text.value }));
  return files
    .filter(({ path }) => path)
    .map((file) => (file.kind === 'link' ? { ...file, text: file.text.trim() } : file));
}
