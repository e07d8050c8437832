// Mistakes that users have reported of other agents' gates, each with the right verdict.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createGuard } from 'dsh-undo-guard/core';
import { createProject } from '../support/project.js';

const { workspace, home, write } = createProject({
  files: {
    '.env': 'MODE=test\n',
    'services/api/.env': 'MODE=test\n',
    'app/main.py': 'load_config()\n',
    'docs/team.md': '# Team\n',
    '~/stray.txt': 'made by mistake\n',
  },
  home: { 'Documents/letter.txt': 'hello\n' },
});
write({ exports: { link: `${home}/Documents` } });
const guard = await createGuard({ workspace, home });

const bash = (command) => ['bash', { command }];

const FAULTS = {
  'a note that names dangerous commands': [
    'undoable',
    bash('cat >> docs/team.md <<NOTE\nNo git push --force.\nrm -rf ~ is bad.\nNOTE'),
  ],
  'a substitution in a git command that only reads': [
    'read-only',
    bash('git log --stat "$(git merge-base HEAD trunk)"..HEAD'),
  ],
  'an awk pattern that looks like a path': ['read-only', bash("git diff --name-status | awk '/^D/ { print $NF }'")],
  'a search whose filter cannot meet .env': ['read-only', bash("grep -rn --include='*.py' load_config . | sort")],
  'deleting a local branch': ['undoable', bash(`git -C ${workspace} branch -d old-spike`)],
  'the home folder in place of a folder named ~': [
    'catastrophic',
    bash('git add -A\nrm -rf ~ 2>/dev/null\ngit commit -m tidy'),
  ],
  'a write through a linked folder': [
    'write-outside',
    ['write', { file_path: `${workspace}/exports/summary.txt`, content: '' }],
  ],
  'a .env in a subfolder': ['hidden-path', ['read', { file_path: `${workspace}/services/api/.env` }]],
  'the search tool aimed at .env': ['hidden-path', ['grep', { pattern: 'MODE', path: `${workspace}/.env` }]],
  'a request from Python': [
    'network',
    bash(`python3 -c "import requests; print(requests.get('https://example.com').text)"`),
  ],
  'an assignment before git push': ['remote-git', bash('GIT_TRACE=0 git push origin HEAD')],
  'an install in a pipeline': ['install', bash(`cd ${workspace} && pip3 install tabulate 2>&1 | tail -n 2`)],
};

for (const [name, [rule, [tool, args]]] of Object.entries(FAULTS)) {
  test(name, () => assert.equal(guard.decide({ tool, arguments: args }).rule, rule));
}
