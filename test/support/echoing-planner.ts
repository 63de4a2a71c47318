import { call } from './scripts';

export const wordsIn = (text) => [...new Set(text.match(/\b(?:ref|goal)\d\b/g))].sort();

/** A planner for every mode's wizard. It copies marked words, such as `ref1`, from its request into all that it proposes. */
export function echoingPlanner({ tools, text, latest }) {
  const made = `made for ${wordsIn(text.replace(/The user's folder holds[^]*/, '').replace(/<file [^]*?<\/file>/g, '')).join(' ')}`;
  const three = ['a', 'b', 'c'].map((name) => `${name} ${made}`);
  const ids = [...latest.matchAll(/^- (R\d+):/gm)].map(([, id]) => id);
  const proposals = {
    submit_rubric: {
      title: made,
      deliverable: ['src/pager.js'],
      medium: 'code',
      mask: [made],
      audience: made,
      slices: three.map((item) => ({ title: item, items: [{ text: item, reference: 'strong' }] })),
      missing_facts: [],
    },
    submit_aspects: {
      aspects: ids
        .slice(0, 2)
        .map((id, at) => ({ id: `a${at}`, brief: made, items: at ? ids.slice(1) : [id], after: [] })),
    },
    submit_angles: { angles: [0, 1, 2, 3, 4].map((at) => ({ id: `n${at}`, text: made })) },
    submit_commands: {
      checks: [{ name: 'test', run: `echo ${made}`, required: false }],
      carry: [],
      setup: null,
      hosts: [],
    },
    submit_contract: { title: made, criteria: three, scope: made, checks: [] },
    submit_criteria: {
      title: made,
      deliverable: ['src/pager.js'],
      changes_stored_state: false,
      criteria: three.map((item) => ({ text: item, check: null, covers_state: false })),
      preserve: [made],
    },
    submit_profile: {
      language: 'JS',
      stack: 'Node',
      kind: 'code',
      audience: 'All',
      commit_style: 'Plain',
      medium: 'code',
      serve: null,
      views: [],
    },
  };
  return call(tools.at(-1), proposals[tools.at(-1)]);
}
