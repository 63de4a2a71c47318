import assert from 'node:assert/strict';
import { join } from 'node:path';
import { valueOrThrow } from '../../src/core/plan/problems';
import { readPlan } from '../../src/core/plan/read';
import { defaultSettings } from '../../src/core/run/settings';
import { preview } from '../../src/engine/launch/preview';
import { questionnaires } from '../../src/interview';
import { emptyDraft } from '../../src/interview/draft';
import { DraftStore } from '../../src/interview/draft-store';
import { Interview } from '../../src/interview/interview';
import { providerFor } from './project';

/** An interview, with a user who answers through the same messages as the page. */
export function interviewing(mode, work, options = {}) {
  const { folder, store, standIn } = work;
  const settings = { ...defaultSettings, ...options.settings };
  const drafts = DraftStore.claim(store.draftsFolder, folder, mode);
  const finished = [];
  const host = {
    folder,
    memory: store.memory,
    settings: () => settings,
    defaults: () => options.defaults ?? {},
    switchTo: async (...args) => void finished.push(args),
    provider: async () => providerFor(standIn),
    pickPath: async () => join(folder, 'refs', 'model-guide.md'),
    preview: async (planText) =>
      (await preview(store, { folder, planPath: 'unsaved', planText, settings, usualCommands: 'sandboxed' }))
        .preview,
    finish: async (result) => void finished.push(result),
    ...options.host,
  };
  const open = () => new Interview(questionnaires.get(mode), host, drafts, drafts.load() ?? emptyDraft());
  let interview = open();
  const user = {
    ...work,
    finished,
    drafts,
    view: () => structuredClone(interview.view()),
    part: (kind) => user.view().page.parts.find((part) => part.kind === kind),
    reload: () => (interview = open()),
    act: (action, step = user.view().step) => interview.act(step, action),
    open: (step) => interview.open(step),
    edit(change) {
      const { revision, answers } = user.view();
      change(answers);
      interview.edit(revision, answers);
    },
    async answer(values = {}, action = 'next') {
      if (Object.keys(values).length > 0) user.edit((answers) => Object.assign(answers.values, values));
      await user.act(action);
      assert.deepEqual(standIn.faults, []);
      return user.view();
    },
    planText: () => user.part('documents').documents[0].text,
    plan: () => valueOrThrow(readPlan(user.planText(), store.modes), 'plan').plan,
  };
  return user;
}
