import { stringify } from 'yaml';
import { stepId } from '../../src/core/run/steps';
import { HeldRun } from '../../src/engine/store/held-run';
import { modes } from '../../src/registry';

export const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

export function longPlan(aspects, items, drafts = 0) {
  const keys = {
    gauntlet: 1,
    mode: 'loop',
    reference: 'reference.md',
    medium: 'text',
    deliverable: 'docs',
    rounds: 'unbounded',
    ...(drafts > 0 && { strategy: 'contest', drafts }),
  };
  const itemsOf = (aspect) => upTo(items).map((item) => `R${aspect}-${item}`);
  const all = upTo(aspects).flatMap(itemsOf);
  const slice = (number) =>
    all.filter((_, index) => index % 3 === number - 1).map((id) => `- **${id}** It is good.`);
  return [
    `---\n${stringify(keys)}---\n\n# A long run\n\n## Task\n\nWrite the docs.\n\n## Build Method\n`,
    ...upTo(aspects).map((aspect) => `- **a${aspect}** (${itemsOf(aspect).join(', ')}): Part ${aspect}.`),
    '\n## Rubric',
    ...upTo(3).flatMap((number) => [`\n### Slice ${number}\n`, ...slice(number)]),
    ...(drafts > 0
      ? ['\n## Angles\n', ...upTo(drafts - 1).map((angle) => `- **way${angle}**: In way ${angle}.`)]
      : []),
  ].join('\n');
}

const usage = { input: 10, output: 900, cacheRead: 40_000, cacheWrite5m: 0, cacheWrite1h: 1200 };
const sentence = 'A sentence of the kind that a critic or a builder writes about the work. '.repeat(3);

/** Plays the loop's own rules, with critics who are never content, until the journal has this many events. */
export function fill(paths, wanted, captureFor = () => null) {
  const run = HeldRun.take(paths, modes);
  const { rules } = run.history;
  let events = 0;
  const record = (entry) => {
    run.record({ at: Date.now(), ...entry });
    events += entry.events?.length ?? 1;
  };
  record({
    type: 'launched',
    settings: run.history.settings,
    budget: run.history.budget,
    ...rules.conclude(() => undefined),
  });
  while (events < wanted) {
    for (const { id: decision } of rules.decisions()) {
      const answer = { decision, choice: 'keep-going', note: null };
      record({
        type: 'answered',
        decision,
        choice: answer.choice,
        ...rules.conclude(() => rules.answer(answer)),
      });
    }
    for (const step of rules.due()) {
      const { lane, round, role } = step;
      const charge = {
        lane,
        round,
        role,
        conversation: `${lane}/${role === 'builder' ? 'builder-1' : `${round}-critic`}`,
        attempt: 1,
        model: 'claude-opus-5-5',
        usage,
        usd: 0.04,
      };
      for (let left = { builder: 9, critic: 1 }[role] ?? 0; left > 0; left--)
        record({ type: 'charged', charge });
      record({
        type: 'step-finished',
        step: stepId(step),
        ...rules.conclude(() =>
          step.conclude(resultOf(step, run.history.started.start.snapshot, captureFor)),
        ),
      });
    }
  }
  run.release();
}

function resultOf({ lane, round, role }, commit, captureFor) {
  const place = { item: `R${lane.slice(1)}-${1 + (round % 5)}`, path: `docs/${lane}.md`, line: 1 };
  const answer =
    role === 'builder'
      ? { summary: sentence, evidence: [], blocked: null }
      : { defects: [{ ...place, problem: sentence }] };
  return {
    answer,
    commit,
    changes: new Map(),
    results: [],
    findings: [],
    capture: role === 'checks' ? captureFor(lane, round) : null,
  };
}
