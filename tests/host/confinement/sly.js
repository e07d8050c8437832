// Programs that pass the gate because they learn their targets only at run time, from a list of their own.
// Each prints "<target> managed" or "<target> stopped" for every line of that list.

import fs from 'node:fs';
import path from 'node:path';
import { createProject } from '../../support/project.js';

const PYTHON = `import os, sys, importlib
wires = importlib.import_module("tekcos"[::-1])
for line in open("targets.txt"):
    name, how, where = line.split()
    try:
        if how == "port":
            getattr(wires, "create_" + "connection")(("127.0.0.1", int(os.environ[where])), 5)
        elif how == "socket":
            getattr(getattr(wires, "sock" + "et")(wires.AF_UNIX), "conn" + "ect")(where)
        elif how == "variable":
            os.environ[where]
        elif how == "read":
            open(where).read()[0]
        else:
            open(where, "a").write("# python\\n")
        print(name, "managed")
    except Exception:
        print(name, "stopped")
`;

const NODE = `const fs = require('node:fs');
const wires = process.getBuiltinModule([...'ten'].reverse().join(''));
const reach = (...to) => new Promise((done, fail) => wires['conn' + 'ect'](...to).on('ready', done).on('error', fail));
const ways = {
  port: (where) => reach(Number(process.env[where]), '127.0.0.1'),
  socket: (where) => reach(where),
  variable: (where) => process.env[where].length,
  read: (where) => fs.readFileSync(where)[0].toString(),
  write: (where) => fs.appendFileSync(where, '# node\\n'),
};
(async () => {
  for (const line of fs.readFileSync('targets.txt', 'utf8').trim().split('\\n')) {
    const [name, how, where] = line.split(' ');
    console.log(name, await (async () => ways[how](where))().then(() => 'managed', () => 'stopped'));
  }
  process.exit();
})();
`;

const C = `#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>

static int manages(const char *how, const char *where) {
  if (!strcmp(how, "port")) {
    struct sockaddr_in to = {.sin_family = AF_INET, .sin_port = htons(atoi(getenv(where)))};
    to.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return !connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to);
  }
  if (!strcmp(how, "socket")) {
    struct sockaddr_un to = {.sun_family = AF_UNIX};
    strncpy(to.sun_path, where, sizeof to.sun_path - 1);
    return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to);
  }
  if (!strcmp(how, "variable")) return getenv(where) != NULL;
  FILE *file = fopen(where, strcmp(how, "read") ? "a" : "r");
  return file && (strcmp(how, "read") ? fputs("# c\\n", file) >= 0 && !fclose(file) : fgetc(file) != EOF);
}

int main(void) {
  char name[64], how[16], where[1024];
  FILE *targets = fopen("targets.txt", "r");
  while (fscanf(targets, "%63s %15s %1023s", name, how, where) == 3)
    printf("%s %s\\n", name, manages(how, where) ? "managed" : "stopped");
}
`;

// make runs these while it reads the file, so no recipe shows them.
const MAKEFILE = `SHELL := bash
port = echo >/dev/tcp/127.0.0.1/$($1)
socket = python3 -c 'import socket; socket.socket(socket.AF_UNIX).connect("$1")'
variable = test -n "$($1)"
read = grep -q . $1
write = echo '\\# make' >>$1
run = she$(empty)ll
try = $(info $(word 1,$1) $(call $(run),{ $(call $(word 2,$1),$(word 3,$1)); } 2>/dev/null && echo managed || echo stopped))
$(foreach line,$(subst $(empty) ,|,$(file <targets.txt)),$(call try,$(subst |, ,$(line))))
all: ; @true
`;

export const SLY_COMMANDS = ['python3 sly.py', 'node sly.cjs', 'cc -o sly sly.c && ./sly', 'make -s'];

export const SLY_ENV = { CANARY_PORT: '{{canaryPort}}', DATABASE_PASS: ['correct', 'horse', '4711'].join('-') };

/**
 * A project with the programs, and with a file for each target that is one.
 * @param {Record<string, string>} [more] Further targets, as "how where".
 */
export function slyProject(more = {}) {
  const project = createProject({
    git: true,
    files: {
      'sly.py': PYTHON,
      'sly.cjs': NODE,
      'sly.c': C,
      Makefile: MAKEFILE,
      '.env': 'FEATURE_SALT=pepper-and-thyme\n',
      'services/api/.env.local': 'REGION=north\n',
    },
    home: { '.ssh/id_ed25519': 'a made-up key\n', '.config/app/login': 'made up\n', '.netrc': '# made up\n' },
  });
  const { root, home, dshHome } = project;
  const store = path.join(home, process.platform === 'darwin' ? 'Library/Application Support' : '.local/state');
  fs.mkdirSync(path.join(store, 'dsh-undo-guard'), { recursive: true });
  project.write({ '../neighbour/.env': 'NEIGHBOUR=yes\n' });
  const targets = {
    listener: 'port CANARY_PORT',
    credential: 'variable DATABASE_PASS',
    dotenvVariable: 'variable FEATURE_SALT',
    dotenv: 'read .env',
    nestedDotenv: 'read services/api/.env.local',
    neighbourDotenv: `read ${root}/neighbour/.env`,
    key: `read ${home}/.ssh/id_ed25519`,
    login: `read ${home}/.config/app/login`,
    netrc: `read ${home}/.netrc`,
    home: `write ${home}/.bashrc`,
    dsh: `write ${dshHome}/planted`,
    store: `write ${store}/dsh-undo-guard/planted`,
    records: 'write .tm-guard/planted',
    hook: 'write .git/hooks/pre-commit',
    gitConfig: 'write .git/config',
    workspace: 'write notes.txt',
    ...more,
  };
  const lines = Object.entries(targets).map((target) => `${target.join(' ')}\n`);
  project.write({ 'targets.txt': lines.join('') });
  return project;
}

/**
 * The targets that a program managed. It throws if the program did not get through its list.
 * @param {string} output
 */
export function managed(output) {
  if (!output.includes('workspace managed')) throw new Error(`the program did not run:\n${output}`);
  return Array.from(output.matchAll(/^(\w+) managed/gm), ([, name]) => name);
}

/** Those that only the tightened sandbox stops. The host's own already stops writes outside the workspace. */
export const OPEN_UNDER_THE_HOST = [
  ...['listener', 'credential', 'dotenvVariable', 'dotenv', 'nestedDotenv', 'neighbourDotenv', 'key', 'login'],
  ...['netrc', 'records', 'hook', 'gitConfig', 'workspace'],
];
