import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createProject } from '../support/project.js';
import { cases } from './undo/cases.js';
import { describeTree, differences } from './undo/exact.js';
import { sessionFor } from './undo/session.js';

describe('damage is allowed, undone exactly, and redone', { concurrency: 2 }, () => {
  for (const { name, setup, damage } of cases) {
    test(name, async (t) => {
      const project = createProject();
      const { guard, person, agent, undo } = await sessionFor(t, project);
      await person(setup);
      const before = describeTree(project.workspace);
      const operation = await agent(damage);
      const damaged = describeTree(project.workspace);
      assert.notDeepEqual(damaged, before);

      await undo({ operation });
      assert.deepEqual(differences(before, describeTree(project.workspace)), []);
      assert.ok((await guard.redo()).ok);
      assert.deepEqual(differences(damaged, describeTree(project.workspace)), []);
    });
  }
});
