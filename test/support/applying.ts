import { undoApply } from '../../src/engine/delivery/apply';
import { Watcher } from '../../src/engine/store/watcher';
import { temporaryFolder, writeFiles } from './folders';
import { project } from './project';
import { call, sampleFiles, submitBuild, write } from './scripts';

export const original = 'top\n1\n2\n3\nbottom\n';
export const watch = (work) => new Watcher(work.paths(), work.store.modes);
export const undo = (work) => undoApply(work.store, work.paths());

const usualCalls = [
  call('edit', { path: 'notes.txt', old: 'top', new: 'TOP' }),
  write('new/added.txt', 'new\n'),
  call('delete', { path: 'old/gone.txt' }),
];

/** A won run. Unless `calls` says otherwise, its build changes the first line of notes.txt, adds a file and deletes one. */
export async function won(folder = temporaryFolder(), before = () => undefined, calls = usualCalls) {
  writeFiles(folder, { ...sampleFiles(), 'notes.txt': original, 'old/gone.txt': 'x' });
  before(folder);
  const work = await project({
    folder,
    script: { builder: ({ lane }) => [...(lane === 'guide' ? calls : []), submitBuild()] },
  });
  await work.run();
  return work;
}
