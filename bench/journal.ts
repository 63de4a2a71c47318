import { HeldRun } from '../src/engine/held-run';
import { stepId } from '../src/core/steps';
import { modes } from '../src/modes';
import { longRun, median } from './long-run';

const usage = { input: 10, output: 900, cacheRead: 40_000, cacheWrite5m: 0, cacheWrite1h: 1200 };
const sentence = 'A sentence of the kind that a critic or a builder writes about the work. '.repeat(3);

/** Plays the loop's own rules, with critics who are never content, until the journal has this many events. */
function fill(paths, wanted) {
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
        ...rules.conclude(() => step.conclude(resultOf(step))),
      });
    }
  }
  run.release();
}

function resultOf({ lane, round, role }) {
  const place = { item: `R${lane.slice(1)}-${1 + (round % 5)}`, path: `docs/${lane}.md`, line: 1 };
  const answer =
    role === 'builder'
      ? { summary: sentence, evidence: [], blocked: null }
      : { defects: [{ ...place, problem: sentence }] };
  return {
    answer,
    commit: String(round).padStart(40, '0'),
    changes: new Map(),
    results: [],
    findings: [],
    capture: null,
  };
}

async function timeOf(work) {
  const times = [];
  for (let pass = 0; pass < 7; pass++) {
    const start = performance.now();
    const { code, stderr } = await work.cli('status');
    if (code !== 0) throw new Error(stderr);
    times.push(performance.now() - start);
  }
  return median(times);
}

export async function journal() {
  const rows = [];
  for (const events of [10_000, 100_000]) {
    const work = await longRun({});
    await work.create();
    const empty = await timeOf(work);
    fill(work.paths(), events);
    const [{ lanes }, took] = [work.board(), await timeOf(work)];
    rows.push([events, lanes[0].rounds, `${Math.round(took - empty)} ms`, `${Math.round(took)} ms`]);
  }
  return {
    title: 'Opening a journal and drawing its board in a new process, the median of 7',
    head: ['Events', 'Rounds of each of 4 aspects', 'Beyond an empty journal', 'All of `gauntlet status`'],
    rows,
  };
}
