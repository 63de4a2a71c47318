import { parse } from 'yaml';

/** Scripted replies for the stand-in, and the small project that most tests run on. */

export const call = (name, input) => ({ name, input });
export const write = (path, content) => call('write', { path, content });
export const run = (command) => call('run', { command });
export const submitBuild = (evidence = [], rest = {}) =>
  call('submit_build', { summary: 'Scripted build.', evidence, blocked: null, ...rest });
export const submitCritique = (...defects) => call('submit_critique', { defects });
export const submitIntegration = (...conflicts) =>
  call('submit_integration', { summary: 'Merged.', conflicts });
export const defect = (item, path, problem = `${item} falls short.`, line = 1) => ({
  item,
  path,
  line,
  problem,
});

export const aspects = {
  guide: { path: 'docs/guide.md', items: ['R1', 'R2'] },
  faq: { path: 'docs/faq.md', items: ['R3'] },
};

export const referenceText = '# Model guide\n\nThe reference says quokka.\n';

export function planText({
  keys = {},
  method = '- **guide** (R1, R2): The guide.\n- **faq** (R3): The FAQ.',
  more = '',
} = {}) {
  const all = {
    gauntlet: 1,
    mode: 'loop',
    reference: 'refs/model-guide.md',
    medium: 'text',
    deliverable: '[docs/guide.md, docs/faq.md]',
    rounds: 'unbounded',
    ...keys,
  };
  const lines = Object.entries(all).flatMap(([key, value]) =>
    value === undefined ? [] : [`${key}: ${value}`],
  );
  return `---
${lines.join('\n')}
---

# User guide

## Task

Rewrite the guide and the FAQ of the wombat tool.

## Build Method

One builder per aspect.

${method}

## Bar to Hit

Every panelist clearly prefers the build on their slice.

## Rubric

### Getting started

- **R1** The first screen ends with a command that works.

### Examples

- **R2** Every option is shown in an example with its output.

### Troubleshooting

- **R3** Each common error message has a cause and a fix.
${more}`;
}

export function sampleFiles(plan = {}) {
  return {
    'plan.md': planText(plan),
    'docs/guide.md': '# Guide\n\nOld guide.\n',
    'docs/faq.md': '# FAQ\n\nOld answers.\n',
    'refs/model-guide.md': referenceText,
  };
}

export const builtText = (lane, round) => `# ${lane}\n\nBuilt in round ${round}.\n`;

export function builder({ lane, round, turn }) {
  const own = lane.startsWith('draft-')
    ? Object.values(aspects)
    : [aspects[lane] ?? { path: 'docs/guide.md', items: [lane] }];
  return turn === 0
    ? own.map(({ path }) => write(path, builtText(lane, round)))
    : submitBuild(own.flatMap(({ path, items }) => items.map((item) => ({ item, path, line: 3 }))));
}

/** A scripted panelist may know what a real one cannot: which side is the reference. */
export function sidesOf(request) {
  const isReference = ([path, text]) => path.startsWith('A/') && text.includes('quokka');
  return Object.entries(request.files).some(isReference)
    ? { build: 'B', reference: 'A' }
    : { build: 'A', reference: 'B' };
}

/** A verdict with a gap on each side. `choose` gets the sides and returns the choice. */
export function verdict(request, choose, buildGap = {}) {
  const sides = sidesOf(request);
  const item = /^- (\S+):/m.exec(request.latest.slice(request.latest.lastIndexOf('Your slice')))[1];
  const gaps = Object.values(sides).map((side) => ({
    side,
    item,
    path: Object.keys({ ...request.files, ...request.pictures }).find((path) => path.startsWith(side)),
    line: 1,
    problem: `The panel found ${item} lacking.`,
    ...(side === sides.build && buildGap),
  }));
  return call('submit_verdict', {
    reasoning: 'Scripted reasoning.',
    gaps,
    choice: choose(sides),
    recognised: null,
  });
}

/** A match's verdict, for the side with the higher `score`. Only the other side has a gap. */
export function matchVerdict(request, score, item = 'R1') {
  const [a, b] = ['A', 'B'].map((side) => score(request.files[`${side}/document.md`]));
  const [winner, loser] = a > b ? 'AB' : 'BA';
  const gaps = [{ side: loser, item, path: 'document.md', line: 1, problem: 'The other version is better.' }];
  return call('submit_verdict', {
    reasoning: 'Scripted reasoning.',
    gaps,
    choice: `clearly_${winner}`,
    recognised: null,
  });
}

/** Padding is worst. Then come drafts 1, 3 and 2, and each round of an aspect is better still. */
export const usualScore = (text) =>
  text.includes('important to note')
    ? -1
    : ' 132'.indexOf(/# draft-(\d)/.exec(text)?.[1] ?? '2') +
      [...text.matchAll(/# (?:guide|faq)\n\nBuilt in round (\d+)/g)].reduce(
        (sum, [, round]) => sum + Number(round),
        0,
      );

const prefersBuild = (request) => verdict(request, ({ build }) => `clearly_${build}`);
export const prefersReference = (request, gap) => verdict(request, ({ reference }) => reference, gap);

export const proposedSlices = [
  { title: 'Getting started', items: ['The first screen ends with a command that works.'] },
  { title: 'Examples', items: ['Every option is shown in an example with its output.'] },
  { title: 'Troubleshooting', items: ['Each common error message has a cause and a fix.'] },
];

/** The reference is strong on every other item, from the first. */
export function submitRubric(slices = proposedSlices, medium = 'text', missingFacts = []) {
  let number = 0;
  const graded = (text) => ({ text, reference: number++ % 2 === 0 ? 'strong' : 'weak' });
  const deliverable = Object.values(aspects).map(({ path }) => path);
  return call('submit_rubric', {
    title: 'User guide',
    deliverable,
    medium,
    mask: [],
    audience: 'New users of a tool.',
    slices: slices.map(({ title, items }) => ({ title, items: items.map(graded) })),
    missing_facts: missingFacts,
  });
}

/** The last item goes to the FAQ, and the others to the guide. */
export function planner(request) {
  if (request.tools.includes('submit_rubric'))
    return submitRubric(proposedSlices, /compared as: (\w+)/.exec(request.text)[1]);
  if (request.tools.includes('submit_commands')) {
    const { checks, ...rest } = parse(/<detected>([^]*)<\/detected>/.exec(request.latest)[1]);
    return call('submit_commands', {
      ...rest,
      ...(request.body.system[0].text.includes('dev server') && { serve: null, shots: [] }),
      checks: Object.entries(checks).map(([name, run]) => ({ name, run, required: false })),
    });
  }
  if (request.tools.includes('submit_angles')) {
    const angles = ['lean', 'story', 'table', 'quiz', 'comic'].map((id) => ({ id, text: `Make it ${id}.` }));
    return call('submit_angles', { angles: angles.filter(({ id }) => !request.latest.includes(`- ${id}:`)) });
  }
  if (request.tools.includes('submit_candidates')) {
    return call('submit_candidates', {
      candidates: [{ location: 'refs/model-guide.md', why: 'It is short and complete.' }],
    });
  }
  const ids = [...request.latest.matchAll(/^- (R\d+):/gm)].map(([, id]) => id);
  return call('submit_aspects', {
    aspects: [
      {
        id: 'guide',
        brief: 'Order, headings and examples of the guide.',
        items: ids.slice(0, -1),
        after: [],
      },
      { id: 'faq', brief: 'Answers to what new users ask.', items: ids.slice(-1), after: [] },
    ],
  });
}

const loopScript = {
  planner,
  builder,
  critic: () => submitCritique(),
  integrator: () => submitIntegration(),
  panelist: (request) =>
    request.lane.startsWith('match-') ? matchVerdict(request, usualScore) : prefersBuild(request),
};

/** Everything passes at the first try, but for the roles that `overrides` scripts. Those may return nothing. */
export function winning(overrides = {}, defaults = loopScript) {
  const roles = Object.keys({ ...defaults, ...overrides });
  const script = (role) => async (request) => (await overrides[role]?.(request)) || defaults[role](request);
  return Object.fromEntries(roles.map((role) => [role, script(role)]));
}

/** The FAQ's critic names R3 in its first three rounds, so that it stalls once. */
export const stubbornCritic = ({ lane, round }) =>
  lane === 'faq' && round <= 3 && submitCritique(defect('R3', 'docs/faq.md', 'No fix is given for E42.'));

export const twoAngles =
  '\n## Angles\n\n- **lean**: As short as it can be.\n- **story**: One story from start to end.\n';
export const contestPlan = ({ keys, ...rest } = {}) => ({
  more: twoAngles,
  ...rest,
  keys: { strategy: 'contest', ...keys },
});
