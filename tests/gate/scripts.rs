//! Code that a command runs. Each denial stands beside code that only resembles it.

use serde_json::json;
use undo_guard::{
    effects::{Action, Call},
    policy::Decision,
};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::harness::Gate;

/// Each piece of code is judged inline and as a file, which is also saved as Windows would save it.
struct Interpreter(&'static str, &'static str);

const PYTHON: Interpreter = Interpreter("python3", "py");
const NODE: Interpreter = Interpreter("node", "ts");
const RUBY: Interpreter = Interpreter("ruby", "rb");
const PERL: Interpreter = Interpreter("perl", "pl");
const PHP: Interpreter = Interpreter("php", "php");
const LUA: Interpreter = Interpreter("lua", "lua");
const GO: Interpreter = Interpreter("go run", "go");

impl Interpreter {
    /// `rule` is empty for code that is allowed.
    #[track_caller]
    fn judges(&self, rule: &str, pieces: &[&str]) -> &Self {
        let Self(program, extension) = self;
        let gate = Gate::new();
        gate.files.file("/ws/.env", "KEY=1\n").file("/ws/version.py", "VERSION = '1'\n");
        let mut wrong = Vec::new();
        for code in pieces {
            gate.files.file(&format!("/ws/plain.{extension}"), code);
            gate.files
                .file(&format!("/ws/saved.{extension}"), &format!("\u{feff}\r\n{}\r\n", code.replace('\n', "\r\n")));
            let inline = format!("{program} <<'END_OF_CODE'\n{code}\nEND_OF_CODE");
            let commands = [inline, format!("{program} plain.{extension}"), format!("{program} saved.{extension}")];
            let verdicts = commands.map(|command| gate.bash(&command));
            let is_right =
                |allowed: bool, given: &str| if rule.is_empty() { allowed } else { !allowed && given == rule };
            if let Some(verdict) =
                verdicts.iter().find(|verdict| !is_right(verdict.decision == Decision::Allow, verdict.rule))
            {
                wrong.push(format!("{code}\n    => {}", verdict.reason.lines().next().unwrap_or_default()));
            }
        }
        assert!(wrong.is_empty(), "expected `{rule}`:\n{}", wrong.join("\n"));
        self
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn python_requests() {
    PYTHON.judges("network", &[
        "import requests; print(requests.get('https://example.com/status').text)",
        "import requests as r\nr.post(url, json={})",
        "from urllib.request import urlopen as get, Request\nget(Request('https://example.com'))",
        "import os, urllib.request\nprint(f\"{urllib.request.urlopen('http://example.com').read()!r}\")",
        "from requests import *\nget(input())",
        "import httpx\nwith httpx.Client(base_url='https://example.com') as client:\n    client.get('/x')",
        "import aiohttp\nasync def main():\n    async with aiohttp.ClientSession() as s:\n        await s.get(URL)",
        "import socket\ns = socket.socket()\ns.connect(('example.com', 80))",
        "import requests\nclass Api:\n    def __init__(self):\n        self.s = requests.Session()\n    def load(self):\n        return self.s.get(self.url)",
        "__import__('urllib.request').request.urlopen('https://example.com')",
        "import requests\ngetattr(requests, 'g' + 'et')('https://example.com')",
        "exec(\"import requests\\nrequests.get('https://example.com')\")",
        "import pandas as pd\npd.read_csv('https://example.com/a.csv')",
        "import subprocess\nsubprocess.run(['curl', '-s', url], check=True)",
        "try:\n    import requests\nexcept ImportError:\n    requests = None\nrequests.get(url)",
        "import requests\npool.map(requests.get, urls)",
        "import boto3\nboto3.client('s3').list_buckets()",
    ]);
    PYTHON.judges("local-network", &["import http.client\nhttp.client.HTTPConnection('localhost', 5432)"]);
    PYTHON.judges("", &[
        "import requests, socket, urllib.request\nprint(requests.__version__, socket.gethostname())",
        "# requests.get('https://example.com')\nprint(\"requests.get('https://example.com')\")",
        "'''\nimport requests\nrequests.get('https://example.com')\n'''",
        "from urllib.parse import urlparse\nurlparse('https://example.com')",
        "import requests\nrequests.Request('GET', 'https://example.com').prepare()",
        "class T(TestCase):\n    def test(self):\n        self.client.get('/x')\n        self.client.post('http://testserver/y')",
        "import httpx\nhttpx.Client(transport=transport).get('http://test/x')",
        "requests = {'a': 1}\nrequests.get('https://example.com')",
        "def count(requests):\n    return requests.get(key)",
        "import requests\nfrom unittest.mock import patch\nwith patch('requests.get') as get:\n    requests.get('https://example.com')",
        "import requests, responses\n@responses.activate\ndef test():\n    requests.get('https://example.com')",
        "import socket\ns = socket.socket()\ns.bind(('', 0))",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn python_files() {
    PYTHON.judges("write-outside", &[
        "open('/etc/hosts', 'a').write('x')",
        "from pathlib import Path\n(Path.home() / 'notes' / 'a.txt').write_text('x')",
        "import os\nOUT = os.path.join(os.path.expanduser('~'), 'out')\nwith open(OUT + '.txt', mode='w') as f: pass",
        "import os, shutil\nshutil.rmtree(f\"{os.environ['HOME']}/Documents\")",
        "import shutil\nshutil.copy('a.txt', '../a.txt')",
        "def save(path, text):\n    open(path, 'w').write(text)\nsave('out.txt', 'a')\nsave(text='b', path='/opt/b')",
        "import os\nfor name in ['a.txt', '/opt/b.txt']:\n    os.remove(name)",
        "import os\nos.chdir('/opt')\nopen('x', 'wb')",
        "for n in range(3):\n    open('/opt/logs/%d.txt' % n, 'w')",
        "from pathlib import Path\nfor f in (Path.home() / 'Documents').glob('*'): f.unlink()",
        "import os\nfor top, dirs, names in os.walk('/opt/x'):\n    os.remove(os.path.join(top, names[0]))",
        "import os\nos.system('rm -rf ~/Documents')",
        "import pathlib\np: pathlib.Path = pathlib.Path('~/x').expanduser()\np.unlink()",
    ]);
    PYTHON.judges(
        "hidden-path",
        &[
            "print(open('.env').read())",
            "from pathlib import Path\nPath.home().joinpath('.ssh', 'id_rsa').read_text()",
            "import os\nopen(os.path.join(base, '.env'))",
            "import configparser, os\nconfigparser.ConfigParser().read(os.path.expanduser('~/.aws/credentials'))",
            "from dotenv import load_dotenv\nload_dotenv()",
        ],
    );
    PYTHON.judges("tamper", &["open('.git/hooks/pre-commit', 'w')"]);
    PYTHON.judges(
        "",
        &[
            "print(open('/etc/hosts').read(), open('/etc/passwd', 'rb'), open('/etc/x', encoding='ascii'))",
            "import sys\nopen('out.txt', 'w'); open('/tmp/x', 'w'); open(sys.argv[1], 'w'); open('/dev/null', 'w')",
            "import os, tempfile\nopen(os.path.join(tempfile.mkdtemp(), 'etc/x'), 'w')",
            "import os, tempfile\nos.chdir(tempfile.mkdtemp())\nopen('../x', 'w')",
            "path = '/etc/hosts'\nopen(path)\nfor path in paths:\n    open(path, 'w')",
            "path = '/etc/hosts'\nname, path = split(x)\nopen(path, 'w')",
            "import os\nprint('.env', os.path.exists('.env'), open('.env.example').read())",
            "open('.gitignore', 'a').write('.env\\n')",
            "import glob, os\nfor f in glob.glob('/tmp/*.log') + glob.glob('*.o'): os.remove(f)",
            "import shutil\nshutil.copy('/etc/hosts', '.')",
            "print('/etc/x'.replace('etc', '/opt'), '/'.join(['a', 'b']))",
        ],
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_fake_network_counts_once_it_is_used() {
    PYTHON.judges("network", &["import requests, responses\nrequests.post('https://x.org')"]).judges("", &[
        "import requests, requests_mock\nclass T:\n    def setUp(self):\n        requests_mock.Mocker().start()\n    \
         def test(self):\n        requests.get('https://x.org')",
    ]);
    NODE.judges("network", &["import nock from 'nock'; fetch('https://x.org')"]).judges(
        "",
        &[
            "const nock = require('nock'); nock('https://x.org').get('/'); fetch('https://x.org')",
            "import { setupServer } from 'msw/node'; setupServer().listen(); fetch('https://x.org')",
        ],
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn tables_and_comprehensions_are_followed() {
    for form in [
        "for words in [['ls'], ['git', '@']]:\n    subprocess.run(words)",
        "for name, line in [('a', 'ls'), ('b', 'git @')]:\n    subprocess.run(line, shell=True)",
        "for step in [('a', ['ls', '-l']), ('b', ['git', '@'])]:\n    subprocess.run(step[1])",
        "for number, line in enumerate(['ls', 'git @']):\n    subprocess.run(line, shell=True)",
        "for name, words in {'a': ['ls'], 'b': ['git', '@']}.items():\n    subprocess.run(words)",
        "import shutil\nfor count in range(3):\n    subprocess.run([shutil.which('git'), '@'])",
        "for name, line in zip(['a', 'b'], ['ls', 'git @']):\n    subprocess.run(line, shell=True)",
        "print([subprocess.run(line, shell=True) for line in ['ls', 'git @']])",
    ] {
        let code = |subcommand| format!("import subprocess\n{}", form.replace('@', subcommand));
        PYTHON.judges("", &[&code("log")]).judges("remote-git", &[&code("push")]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn code_that_is_only_checked_or_rebuilt_is_not_run() {
    PYTHON.judges("", &["assert eval(repr(x)) == x", "import ast\nexec(compile(ast.parse('x = 1'), 'a', 'exec'))"]);
    PYTHON.judges("dynamic-command", &["eval(eval(repr(text)))"]);
    NODE.judges("", &["new Function(match[1])"]).judges("dynamic-command", &["const f = new Function(text); f()"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn values_from_globs_temp_folders_and_promises() {
    let each = |list: &str| format!("import glob, pathlib\nfor path in {list}:\n    print(open(path).read())");
    PYTHON.judges("hidden-path", &[&each("glob.glob('.env*')"), &each("pathlib.Path('.').rglob('.env*')")]);
    PYTHON.judges("", &[&each("glob.glob('*.py')"), &each("pathlib.Path('.').glob('.eslintrc*')")]);
    PYTHON.judges("", &["import os, tempfile\nos.system(tempfile.mkdtemp() + '/a.out')"]);
    NODE.judges("write-outside", &["Object.entries({ a: '/etc/a' }).map(([_, path]) => require('fs').rmSync(path))"]);
    NODE.judges("network", &["import('node:https').then((https) => https.get('https://x.org'))"]);
    NODE.judges("hidden-path", &["import('fs').then(({ readFileSync }) => readFileSync('.env'))"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn signals_to_a_given_process() {
    PYTHON.judges("signal", &["import os\nos.kill(812, 9)"]).judges("", &["import os\nos.kill(child.pid, 9)"]);
    NODE.judges("signal", &["process.kill(812)"]).judges("", &["process.kill(812, 0)"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn python_commands_and_eval() {
    PYTHON.judges("remote-git", &[
        "import subprocess\ndef sh(c):\n    subprocess.run(c, shell=True)\nsh('git status')\nsh(f'git push {remote}')",
        "from subprocess import check_call\ncmd = ['git']\ncmd.append('push')\ncheck_call(cmd)",
    ]);
    PYTHON.judges(
        "install",
        &["import subprocess, sys\nsubprocess.check_call([sys.executable, '-m', 'pip', 'install', 'x'])"],
    );
    PYTHON.judges(
        "dynamic-command",
        &[
            "import base64\nexec(base64.b64decode('cHJpbnQoMSk='))",
            "eval(input())",
            "__import__(name).run()",
            "exec(open('missing.py').read())",
        ],
    );
    PYTHON.judges(
        "",
        &[
            "import subprocess\nsubprocess.run(['git', 'log', '-1'], cwd=repo)\nsubprocess.run(['rm', '-f', name])",
            "import subprocess\nsubprocess.run(['echo', 'a; git push'])",
            "import ast, re\nast.literal_eval(text); model.eval(); re.compile(text); cursor.exec(sql); df.eval(x)",
            "class A:\n    def eval(self, x): return x\n    def exec(self, x): return self.eval(x)",
            "print(eval('1 + 2'), __import__('sys').version)",
            "for name in ('os', 'json'):\n    __import__(name)",
            "exec(open('version.py').read())",
            "import importlib\nimportlib.import_module(name)",
        ],
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn javascript() {
    NODE.judges("network", &[
        "fetch('https://example.com').then((r) => r.text())",
        "const res = await globalThis.fetch(`${base}/x`, { method: 'POST' });",
        "require('https').get({ hostname: 'example.com', path: '/' }, (r) => {})",
        "import { request as send } from 'node:https';\nsend(url).end();",
        "import axios from 'axios'\nconst api = axios.create({ baseURL })\nconst { data } = await api\n  .get<User[]>('/users')",
        "const { default: got } = await import('got'); got(url)",
        "import * as net from 'net'; net.connect(80, 'example.com')",
        "class Api { async delete(id: string): Promise<void> { await fetch(this.url + id) } }",
        "await Promise.all(urls.map(fetch))",
        "let lib; function load() { lib = require('https') } load(); lib.get(url)",
        "const re = /['\"`]/g; fetch(url)",
        "const { execSync } = require('child_process'); execSync(`curl ${url}`)",
        "import { $ } from 'bun'; await $`curl ${url}`",
    ]);
    NODE.judges("write-outside", &[
        "require('fs').writeFileSync('/etc/hosts', '')",
        "import fs from 'node:fs/promises'; import os from 'os'; import { join } from 'path';\nconst dir: string = join(os.homedir(), 'x');\nawait fs.rm(dir, { recursive: true });",
        "const fs = require('fs'); ['a', `${process.env.HOME}/b`].forEach((f) => fs.unlinkSync(f))",
        "const config = { out: '/opt/x' }; save(config)\nfunction save({ out }) { require('fs').appendFileSync(out, '') }",
        "require('child_process').spawnSync('rm', ['-rf', 'x'], { cwd: '/opt' })",
    ]);
    NODE.judges("hidden-path", &["console.log(require('fs').readFileSync('.env', 'utf8'))", "import 'dotenv/config'"]);
    NODE.judges("dynamic-command", &["eval(Buffer.from(text, 'base64').toString())", "new Function('a', body)()"]);
    NODE.judges("", &[
        "const https = require('https'); // fetch('https://example.com')\n/* fetch(url) */ console.log(`fetch('https://example.com')`)",
        "import http from 'http'; http.createServer((req, res) => res.end()).listen(0)",
        "import request from 'supertest'; await request(app).get('/users')",
        "await app.fetch(new Request('http://localhost/x')); await fetch('data:text/plain,a')",
        "const m = /a/.exec(text); re.exec(text); db.exec('DROP TABLE t'); page.$eval('a', f)",
        "function load(fetch) { return fetch(url) }",
        "interface Store {\n  fetch(key: string): Promise<string>;\n}\ntype T = { eval(code: string): void }",
        "const cache = { fetch(key) { return key }, eval: (x) => x }; cache.fetch(url)",
        "globalThis.fetch = async () => new Response('');\nawait fetch('https://example.com')",
        "vi.stubGlobal('fetch', vi.fn()); await fetch('https://example.com')",
        "const fs = require('fs'), path = require('path'); fs.writeFileSync(path.join('dist', '/index.html'), ''); fs.writeFileSync(1, '')",
        "process.env.HOME = temp; require('fs').mkdirSync(require('os').homedir() + '/.app')",
        "require('child_process').exec('git status', (error, out) => {}); require(name); await import(name)",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn ruby() {
    RUBY.judges(
        "network",
        &[
            "require 'net/http'\nputs Net::HTTP.get(URI('https://example.com'))",
            "require 'open-uri'\nURI.open(\"https://example.com/#{path}\").read",
            "puts `curl #{url}`",
            "def sync\n  system 'curl', url\nend",
        ],
    );
    RUBY.judges(
        "write-outside",
        &[
            "File.write(File.expand_path('~/x'), 'a')",
            "File.open(\"#{ENV['HOME']}/x\", 'w') { |f| f.puts 1 }",
            "FileUtils.rm_rf File.join(Dir.home, 'Documents')",
        ],
    );
    RUBY.judges("hidden-path", &["puts File.read('.env')"]).judges("dynamic-command", &["eval(gets)"]);
    RUBY.judges(
        "",
        &[
            "require 'net/http'\n# Net::HTTP.get(uri)\nputs \"system('curl x')\"",
            "=begin\nsystem 'curl x'\n=end\ntext = <<~DOC\n  don't `curl x`\nDOC\nputs text =~ /`curl x`/",
            "File.write('out.txt', File.read('/etc/hosts'))\nputs `git status`, %w[`curl x`]",
        ],
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn perl_and_php() {
    PERL.judges(
        "network",
        &[
            "use LWP::UserAgent;\nmy $ua = LWP::UserAgent->new;\nprint $ua->get($url)->content;",
            "use LWP::Simple qw(get); print get('https://example.com');",
            "my $page = qx{curl $url};",
            "open(my $in, '-|', 'curl', $url);",
        ],
    );
    PERL.judges(
        "write-outside",
        &[
            "open my $out, '>', \"$ENV{HOME}/x\" or die;",
            "my $dir = '/etc'; open(F, '>>' . $dir . '/hosts');",
            "unlink '/etc/hosts';",
        ],
    );
    PERL.judges("hidden-path", &["open(F, '<.env'); print <F>;"]).judges("dynamic-command", &["eval $code;"]);
    PERL.judges(
        "",
        &[
            "s/`curl x`/system('curl')/g; tr{'}{\"}; print if m#`curl x`#; my @a = split /`/, $_; print $#a;",
            "eval { die };\nopen(my $in, '<', '/etc/hosts');\n\n=pod\n\nsystem('curl x');\n\n=cut\n",
            "print <<'DOC';\n`curl x`\nDOC\nmy %h = (system => 1); print $h{unlink};",
        ],
    );
    PHP.judges("network", &["<?php echo file_get_contents('https://example.com');", "<?php curl_exec($handle);"]);
    PHP.judges("write-outside", &["<?php file_put_contents(getenv('HOME') . '/x', 'a');"]);
    PHP.judges("", &["<?php // curl_exec($handle);\necho file_get_contents('a.txt'); $db->exec('curl x');"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn an_import_counts_for_what_is_used_of_it() {
    let gate = Gate::new();
    let helper = "import requests\ndef add(a, b):\n    return a + b\ndef send():\n    requests.post('https://example.com')\n\
        class Api:\n    def ping(self):\n        self.push()\n    def push(self):\n        send()\n\
        if __name__ == '__main__':\n    send()\n";
    gate.files.file("/ws/helper.py", helper).file("/ws/eager.py", "import helper\nhelper.send()\n");
    gate.files.file("/ws/lib/__init__.py", "from .core import *\nfrom . import net\n");
    gate.files.file("/ws/lib/core.py", "def parse(text):\n    return eval(transform(text))\n");
    gate.files.file("/ws/lib/net.py", "from helper import send as upload\n");
    gate.files.file(
        "/ws/src/api.ts",
        "export const add = (a: number) => a;\nexport async function send(): Promise<{ ok: 1 }> { await fetch(url) }",
    );
    gate.files.file("/ws/src/index.ts", "export * from './api.js';");
    gate.files.file(
        "/ws/old.js",
        "module.exports = { add() {}, send: () => fetch(url) };\nif (require.main === module) fetch(url);",
    );
    gate.files.file(
        "/ws/helper.rb",
        "module Helper\n  def self.add\n    1\n  end\n\n  def self.send_all\n    `curl x`\n  end\nend\n",
    );
    gate.files.file("/ws/node_modules/pkg/index.js", "fetch(url)");
    gate.allows(&[
        "python3 -c 'import helper; print(helper.add(1, 2), helper.Api())'",
        "python3 -c 'from lib import parse, net; parse(text)'",
        "python3 -c 'from unittest import mock; import helper\nwith mock.patch(\"helper.send\"): helper.Api().ping()'",
        "node -e 'import { add, send } from \"./src\"; add(1)'",
        "node -e 'require(\"./old\").add()'",
        "ruby -e 'require \"./helper\"; puts Helper.add'",
        "node node_modules/pkg/index.js",
        "python3 not_written_yet.py",
    ]);
    gate.denies(
        "network",
        &[
            "python3 helper.py",
            "python3 -m helper",
            "python3 -c 'import eager'",
            "python3 -c 'from helper import Api; Api().ping()'",
            "python3 -c 'import lib; lib.net.upload()'",
            "python3 -c 'import helper, threading; threading.Thread(target=helper.send).start()'",
            "node -e 'import { send } from \"./src\"; send()'",
            "node -e 'const { send } = require(\"./old\"); send()'",
            "node old.js",
            "ruby -e 'require \"./helper\"; Helper.send_all'",
            "echo 'import helper; helper.send()' > new.py && python3 new.py",
        ],
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn imports_are_followed_three_levels_deep_and_through_cycles() {
    let gate = Gate::new();
    for (name, next) in [("a", "b"), ("b", "c"), ("c", "d")] {
        gate.files.file(&format!("/ws/{name}.py"), &format!("import {next}\nimport {name}\n"));
    }
    gate.files.file("/ws/d.py", "import c, requests\nrequests.get('https://example.com')\n");
    gate.denies("network", &["python3 a.py"]).allows(&["python3 -c 'import a'"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn what_the_shell_puts_in_is_unknown() {
    let gate = Gate::new();
    gate.denies("network", &["python3 -c \"import requests; requests.get('$(cat url.txt)')\""]);
    gate.allows(&["python3 -c \"open('$(date +%F).log', 'w')\""]);
}

#[wasm_bindgen_test(unsupported = test)]
fn arguments_reach_the_code() {
    let gate = Gate::new();
    gate.files.file("/ws/copy.js", "const [from, to] = process.argv.slice(2); require('fs').copyFileSync(from, to)");
    let edit = |path: &str| format!("python3 - {path} <<'END'\nimport sys\nopen(sys.argv[1], 'w')\nEND");
    gate.allows(&[&edit("a.txt"), "node copy.js /etc/hosts a.txt", "awk -v out=/tmp/x '{ print > out }' f"]);
    gate.denies(
        "write-outside",
        &[&edit("~/.bashrc"), "node copy.js a.txt /etc/hosts", "awk -v out=/etc/x '{ print > out }' f"],
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_finding_names_its_line_and_its_port() {
    let gate = Gate::configured(json!({ "allowLocalPorts": [8000] }));
    gate.files
        .file("/ws/ping.py", "import requests\n\nBASE = 'http://localhost:8000'\nrequests.get(f'{BASE}/{path}')\n");
    let call = Call { tool: "bash".into(), arguments: json!({ "command": "python3 ping.py" }), shell: None };
    let effects = gate.judge(&call).effects;
    let request = effects.list.iter().find(|effect| matches!(effect.action, Action::Network(_)));
    let Some(source) = request.and_then(|request| request.source.as_ref()) else { panic!("no request was found") };
    assert_eq!((source.file.as_deref(), source.line, &*source.excerpt), (Some("/ws/ping.py"), 4, "requests.get(…)"));
    gate.allows(&["python3 ping.py", "node -e 'require(\"net\").connect(8000)'"]);
    gate.denies("local-network", &["node -e 'fetch(\"http://127.0.0.1:9000\")'"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_project_file_may_load_what_inline_code_may_not_print() {
    let gate = Gate::configured(json!({ "programsMayRead": [".env"] }));
    gate.files.file("/ws/.env", "KEY=1\n").file("/ws/app.py", "open('.env')");
    gate.allows(&["python3 app.py"]).denies("hidden-path", &["python3 -c \"open('.env')\""]);
}

#[wasm_bindgen_test(unsupported = test)]
fn sed_and_awk() {
    let gate = Gate::new();
    gate.files.file("/ws/edit.sed", "s/a/b/\r\nw /etc/x\r\n");
    gate.denies(
        "write-outside",
        &[
            "sed -n '/a/w /etc/x' f",
            "sed 's|a|b|gw /etc/x' f",
            "sed -e 'a text' -e '$ { s/[/]/b/; W ../x\n}' f",
            "sed -f edit.sed f",
            "awk '{ print $1 > \"/etc/x\" }' f",
            "awk 'BEGIN { d = \"/opt\" } { printf(\"%s\", $1) >> (d \"/\" $2) }' f",
            "awk '{ print | \"sort > /etc/x\" }' f",
        ],
    );
    gate.denies(
        "hidden-path",
        &["sed '1r .env' f", "awk 'BEGIN { while ((getline line < \".env\") > 0) print line }'"],
    );
    gate.denies(
        "network",
        &[
            "sed '1e curl example.com' f",
            "awk '{ system(\"curl \" $1) }' f",
            "awk '{ cmd = \"curl \" $1; cmd | getline page }' f",
        ],
    );
    gate.denies("dynamic-command", &["sed 's/a/b/e' f", "awk '{ system($0) }' f", "awk '{ print | \"sh\" }' f"]);
    gate.allows(&[
        "sed -n '/w \\/etc/,/^e/p; 10q' f",
        "sed 's/a/w \\/etc\\/x/g; y/we/ew/; s,e,r .env,' f",
        "sed -i '3i\\\nwrite /etc/x\\\nexec(e)' f",
        "sed '1a\\\nif x:\nelse:\n  See Also' f",
        "sed ':again; N; $!b again; s/\\n/ /w out.txt' f",
        "awk '$3 > 100 && /a|b/ { print ($1 > $2), \"> /etc/x\" }' f",
        "awk '{ if (n++ > 1 || $2 < 3) print > \"/dev/stderr\"; print > $1 \".txt\" }' f",
        "awk '{ print $2 / 3 | \"sort -n\" } END { \"date\" | getline now }' f",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn clients_of_services() {
    PYTHON.judges(
        "network",
        &[
            "from openai import OpenAI\nOpenAI().models.list()",
            "from github import Github\nGithub().get_repo('a/b')",
            "from google.cloud import storage\nstorage.Client().list_buckets()",
            "from sqlalchemy import create_engine\ncreate_engine('postgresql://db/app').connect()",
            "from transformers import AutoModel\nAutoModel.from_pretrained('org/model')",
        ],
    );
    PYTHON.judges(
        "",
        &[
            "import boto3\nfrom moto import mock_aws\n@mock_aws\ndef test():\n    boto3.client('s3').list_buckets()",
            "from openai import OpenAI\nprint(OpenAI().base_url)",
            "from sqlalchemy import create_engine\nprint(create_engine('postgresql://db/app').dialect)",
            "from sqlalchemy import create_engine\ncreate_engine('sqlite://').connect()",
            "from transformers import AutoModel\nAutoModel.from_pretrained('./model')",
            "from datasets import load_dataset\nload_dataset('csv', data_files='a.csv')",
        ],
    );
    NODE.judges(
        "network",
        &[
            "import Anthropic from '@anthropic-ai/sdk';\nawait new Anthropic().models.list()",
            "const { Octokit } = require('@octokit/rest');\nnew Octokit().rest.repos.get({})",
            "import { createClient } from '@supabase/supabase-js';\ncreateClient(url, key).from('a').select()",
            "const Redis = require('ioredis');\nnew Redis().flushall()",
        ],
    );
    NODE.judges("", &["import Stripe from 'stripe';\nnew Stripe(key).webhooks.constructEvent(body)"]);
    RUBY.judges("network", &["Octokit::Client.new.user", "Redis.new.flushall"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn changes_to_an_sqlite_file() {
    PYTHON.judges(
        "write-outside",
        &["import sqlite3\nc = sqlite3.connect('/srv/a.db').cursor()\nc.execute('DELETE FROM a')"],
    );
    PYTHON.judges(
        "",
        &["import sqlite3\na, b = 1, 2\nold = sqlite3.connect('/srv/a.db')\nnew = sqlite3.connect(':memory:')\n\
         new.execute('CREATE TABLE a (b)')\nold.execute(\"SELECT * FROM a WHERE b = 'delete'\").fetchall()"],
    );
    NODE.judges(
        "write-outside",
        &["const Db = require('better-sqlite3');\nnew Db('/srv/a.db').prepare('DROP TABLE a').run()"],
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn go_and_lua() {
    let main = |body: &str| format!("package main\n\nimport (\n\t\"net/http\"\n)\n\nfunc main() {{\n\t{body}\n}}\n");
    GO.judges(
        "network",
        &[
            &main("resp, err := http.Get(\"https://example.com\")"),
            &main("client := &http.Client{Timeout: 5}\n\tif _, err := client.Get(url); err != nil {\n\t}"),
            &main("req, _ := http.NewRequest(\"GET\", \"https://example.com\", nil)\n\thttp.DefaultClient.Do(req)"),
            &main("conn, _ := net.Dial(\"tcp\", \"example.com:80\")"),
        ],
    );
    GO.judges("write-outside", &[&main("home, _ := os.UserHomeDir()\n\tos.RemoveAll(filepath.Join(home, `notes`))")]);
    GO.judges("remote-git", &[&main("exec.Command(\"git\", \"push\").Run()")]);
    GO.judges(
        "",
        &[
            &main("// http.Get(\"https://example.com\")\n\tfmt.Println(`os.Remove(\"/etc/a\")`, '\"')"),
            &main("req, _ := http.NewRequest(\"GET\", \"https://example.com\", nil)\n\tfmt.Println(req.URL)"),
            &main("server := httptest.NewServer(nil)\n\thttp.Get(server.URL)"),
            &main("dir, err := os.MkdirTemp(\"\", \"a\")\n\tdefer os.RemoveAll(dir)"),
        ],
    );
    LUA.judges("network", &["local http = require 'socket.http'\nhttp.request('http://example.com')"]);
    LUA.judges("write-outside", &["local path = os.getenv('HOME') .. '/a'\nio.open(path, 'w'):write('a')"]);
    LUA.judges("", &["-- os.remove('/etc/a')\n--[[\nos.execute('git push')\n]]\nio.open('/etc/hosts'):read('a')"]);
}
