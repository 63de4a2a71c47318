import { defaultSettings } from '../../src/core/run/settings';
import { preview } from '../../src/engine/launch/preview';
import { project } from './project';

/** What Playback shows of a loop with these files and plan keys. `text` and `pictures` are the reference's. */
export async function shown(files, keys, more = {}) {
  const { store, folder } = await project({ files, plan: { keys }, ...more });
  const previewed = await preview(store, { folder, planPath: 'plan.md', settings: defaultSettings });
  const { sides, facts, warnings } = previewed.preview;
  return {
    sides,
    warnings,
    text: sides[1].text,
    pictures: previewed.frozen.shown.pictures,
    own: sides[0].pictures.map(({ source }) => source.replace(/^[^,]*,/, '')),
    unused: facts.find(({ label }) => label === 'Not used')?.value,
  };
}
