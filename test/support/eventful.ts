import { modes } from '../../src/registry';
import { measuredPlan } from './measured';
import { projectIn } from './modes';
import { project } from './project';
import {
  aspects,
  call,
  contestPlan,
  defect,
  prefersReference,
  run,
  submitBuild,
  submitCritique,
  write,
} from './scripts';

/** The loop, with a defect and a lost panel. Its edits would show if they ran twice. */
export const eventfulLoop = {
  builder({ lane, round, turn, tools }) {
    const { path, items } = aspects[lane];
    const append = (text) => call('edit', { path, old: 'Old', new: `${text}\nOld` });
    return [
      [append(`${round}a`), append(`${round}b`)],
      [write(`${lane}-${round}.txt`, 'x'), ...(tools.includes('run') ? [run('sleep 0.2')] : [])],
      submitBuild(items.map((item) => ({ item, path, line: 3 }))),
    ][turn];
  },
  critic: ({ step }) => step === 'faq/1/critic' && submitCritique(defect('R3', 'docs/faq.md')),
  panelist: (request) => request.step === 'panel-1/1/panelist' && prefersReference(request),
};

/** Every mode, the loop's second strategy, and a loop that a measure decides. */
export const kindsOfRun = [...modes.map(({ id }) => id), 'contest', 'measured'];

/** A project that takes more than one round to meet its bar. Each scripted reply follows from its request alone. */
export function eventfulProject(mode, { keys, folder } = {}) {
  if (mode === 'contest') {
    const plan = contestPlan({ more: '', keys: { checks: '{guide: test -s docs/guide.md}', ...keys } });
    const critic = ({ step }) =>
      step === 'guide/1/critic' && submitCritique({ ...defect('R1', 'docs/guide.md'), severity: 'blocking' });
    return project({ plan, script: { critic, panelist: eventfulLoop.panelist }, folder });
  }
  if (mode === 'measured') {
    const measure = 'run: sh bench.sh, against: sh bench.sh, value: output, better: lower, by: 10%';
    const more = Object.entries(keys ?? {}).map((entry) => entry.join(': '));
    const files = {
      'plan.md': measuredPlan(measure, { keys: more.join('\n') }),
      'cost.txt': '100\n',
      'bench.sh': 'cat cost.txt\n',
    };
    const builder = ({ round, turn }) =>
      [
        write('cost.txt', round === 1 ? '95\n' : '80\n'),
        call('measure', { name: 'cost' }),
        submitBuild([{ item: 'R1', path: 'cost.txt', line: 1 }]),
      ][turn];
    return project({ files, script: { builder }, folder });
  }
  if (mode !== 'loop')
    return projectIn(mode, { keys: { checks: { test: 'node test/pager.js' }, ...keys }, folder });
  const plan = { keys: { checks: '{guide: test -s docs/guide.md}', ...keys } };
  return project({ plan, script: eventfulLoop, folder });
}
