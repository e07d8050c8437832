// A host that calls, undoes and redoes in one folder of a workspace. It prints what the folder held when each
// checkpoint was acknowledged.

import fs from 'node:fs';
import { digest, seeded } from './random.js';
import { openSession } from './session.js';

const { project, folder, seed, rounds, shared } = JSON.parse(process.argv[2]);
const random = seeded(seed);
const dir = `${project.workspace}/${folder}`;
const { guard, agent } = await openSession(project);

function damage() {
  for (let edit = 0; edit < 12; edit++) {
    const name = `${dir}/${random(6)}`;
    const choice = random(8);
    if (choice < 2 || !fs.lstatSync(name, { throwIfNoEntry: false })?.isDirectory()) {
      fs.rmSync(name, { recursive: true, force: true });
      if (choice === 0) fs.writeFileSync(name, `${random(1e9)}`);
      else fs.mkdirSync(name);
    }
    if (choice >= 2)
      fs.writeFileSync(`${name}/${random(8)}`, `${random(1e9)}\n`.repeat(random(choice === 7 ? 2e5 : 50)));
  }
}

for (let round = 0; round < rounds; round++) {
  const before = digest(dir);
  const isKnown = shared || random(2) === 0;
  const operation = await agent(isKnown ? `rm -rf ${folder}` : 'node damage.js', () => {
    fs.writeSync(1, `${before}\n`);
    damage();
  });
  if (random(2) === 0) {
    await guard.undo({ operation });
    if (digest(dir) !== before) throw new Error(`operation ${operation} was not undone`);
    if (!shared && random(2) === 0) await guard.redo();
  }
}
await guard.close();
