import { linesOf } from '../core/text/format';
import type { ModelRequest } from '../models/model';
import { drafts, type Flaw, flaws } from './drafts';

/** The demo's replies. Each follows from its request alone, so the demo can be stopped, resumed and answered freely. */

interface Call {
  name: string;
  input: object;
}

const sliceItems: Record<string, string | undefined> = { 'panel-1': 'R1', 'panel-2': 'R2', 'panel-3': 'R3' };

const referenceGaps: Record<string, { at: string; problem: string; reasoning: string } | undefined> = {
  R1: {
    at: 'Find the files',
    problem: 'The command assumes that the tool is installed, and nothing says how.',
    reasoning:
      'I read each first screen as a newcomer, looking for a reason to try the tool and a command that works as it stands.',
  },
  R2: {
    at: '--top N',
    problem: 'The options are listed, but neither is shown in use.',
    reasoning:
      'I listed every command and setting of each side, and looked for an example of each with its output.',
  },
  R3: {
    at: 'permission denied',
    problem: 'It covers one error, and gives no command that fixes it.',
    reasoning: 'For each error I asked whether a stuck reader would learn the cause and could paste a fix.',
  },
};

export function scriptedCall(request: ModelRequest): Call {
  const [lane = '', round = '', role] = request.step.split('/');
  if (role === 'builder') return build(request, lane, Number(round));
  if (role === 'critic') return critique(request, lane);
  if (role === 'panelist') return judge(request, sliceItems[lane] ?? 'R1');
  return {
    name: 'submit_integration',
    input: { summary: 'The two pages fit together, and the link between them works.', conflicts: [] },
  };
}

function build({ messages }: ModelRequest, lane: string, round: number): Call {
  const { path = '', rounds = [] } = drafts[lane] ?? {};
  const { text = '', summary = '', evidence = {} } = rounds[Math.min(round, rounds.length) - 1] ?? {};
  const justTold = messages.at(-1)?.content.some(({ type }) => type === 'text');
  if (justTold) return { name: 'write', input: { path, content: text } };
  const places = Object.entries(evidence).map(([item, passage]) => ({
    item,
    path,
    line: lineOf(text, passage),
  }));
  return { name: 'submit_build', input: { summary, evidence: places, blocked: null } };
}

function critique(request: ModelRequest, lane: string): Call {
  const path = drafts[lane]?.path ?? '';
  const text = attachedFiles(request).get(path) ?? '';
  const defects = flaws
    .filter((flaw) => !flaw.subtle && stands(flaw, text))
    .map(({ item, at, problem }) => ({ item, path, line: lineOf(text, at), problem }));
  return { name: 'submit_critique', input: { defects } };
}

function judge(request: ModelRequest, item: string): Call {
  const files = attachedFiles(request);
  const textOf = (side: string) => files.get(`${side}/document.md`) ?? '';
  const [ours, theirs] = textOf('A').includes('eating your disk') ? ['B', 'A'] : ['A', 'B'];
  const gap = (side: string, { at, problem }: { at: string; problem: string }) => ({
    side,
    item,
    path: 'document.md',
    line: lineOf(textOf(side), at),
    problem,
  });

  const flaw = flaws.find((candidate) => candidate.item === item && stands(candidate, textOf(ours)));
  const their = referenceGaps[item] ?? { at: '', problem: '', reasoning: '' };
  const finding = flaw
    ? `Side ${ours} falls short where it matters most.`
    : `Side ${ours} holds up throughout, and side ${theirs} does not.`;
  return {
    name: 'submit_verdict',
    input: {
      reasoning: `${their.reasoning} ${finding}`,
      gaps: [gap(theirs, their), ...(flaw ? [gap(ours, flaw)] : [])],
      choice: flaw ? theirs : `clearly_${ours}`,
      recognised: null,
    },
  };
}

function stands({ at, until }: Flaw, text: string): boolean {
  return text.includes(at) && !text.includes(until);
}

function lineOf(text: string, passage: string): number | null {
  return linesOf(text).findIndex((line) => line.includes(passage)) + 1 || null;
}

function attachedFiles({ messages }: ModelRequest): Map<string, string> {
  const told =
    messages[0]?.content.map((block) => (block.type === 'text' ? block.text : '')).join('\n') ?? '';
  const files = [...told.matchAll(/^<file path="(.*)">\n([^]*?)\n<\/file>$/gm)];
  return new Map(files.map(([, path = '', lines = '']) => [path, lines.replace(/^\d+\t/gm, '')]));
}
