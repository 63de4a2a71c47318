import { linesOf } from '../core/text/format';
import type { ModelRequest } from '../models/model';
import { builds, type Flaw, flaws } from './drafts';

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

export function scriptedCalls(request: ModelRequest): Call[] {
  const [lane = '', round = '', role] = request.step.split('/');
  if (role === 'builder') return build(request, lane, Number(round));
  if (role === 'critic') return [critique(request, lane)];
  if (role === 'panelist')
    return [lane.startsWith('match-') ? compare(request) : judge(request, sliceItems[lane] ?? 'R1')];
  const summary = 'The two pages fit together, and the link between them works.';
  return [{ name: 'submit_integration', input: { summary, conflicts: [] } }];
}

function build({ messages }: ModelRequest, lane: string, round: number): Call[] {
  const rounds = builds[lane] ?? [];
  const { files = {}, summary = '', evidence = {} } = rounds[Math.min(round, rounds.length) - 1] ?? {};
  const written = Object.entries(files);
  const justTold = messages.at(-1)?.content.some(({ type }) => type === 'text');
  if (justTold) return written.map(([path, content]) => ({ name: 'write', input: { path, content } }));
  const places = Object.entries(evidence).flatMap(([item, passage]) =>
    written.flatMap(([path, text]) =>
      text.includes(passage) ? { item, path, line: lineOf(text, passage) } : [],
    ),
  );
  return [{ name: 'submit_build', input: { summary, evidence: places, blocked: null } }];
}

function critique(request: ModelRequest, lane: string): Call {
  const paths = Object.keys(builds[lane]?.[0]?.files ?? {});
  const defects = paths.flatMap((path) => {
    const text = attachedFiles(request).get(path) ?? '';
    return flawsIn(text).map(({ item, at, problem }) => ({
      item,
      path,
      line: lineOf(text, at),
      problem,
      severity: 'blocking',
    }));
  });
  return { name: 'submit_critique', input: { defects } };
}

/** Prefers the side whose worst flaw is the lesser and, between equals, the shorter. */
function compare(request: ModelRequest): Call {
  const sides = ['A', 'B'].map((side) => ({
    side,
    text: attachedFiles(request).get(`${side}/document.md`) ?? '',
  }));
  const fault = ({ text }: { text: string }) =>
    flawsIn(text).reduce((sum, flaw) => sum + 2 ** -flaws.indexOf(flaw), 0);
  const [better] = sides.toSorted((a, b) => fault(a) - fault(b) || a.text.length - b.text.length);
  const gaps = sides.flatMap(({ side, text }) => {
    const own = flawsIn(text).filter((flaw) => !sides.every((other) => flawsIn(other.text).includes(flaw)));
    const padding = { item: 'R1', at: '', problem: 'It is longer, and says no more.' };
    return (own.length > 0 || side === better?.side ? own : [padding]).map(({ item, at, problem }) => ({
      side,
      item,
      path: 'document.md',
      line: lineOf(text, at),
      problem,
    }));
  });
  const reasoning = `I read both as a newcomer. Side ${better?.side ?? ''} gets me to a working command sooner, and leaves me stuck less often.`;
  return {
    name: 'submit_verdict',
    input: { reasoning, gaps, choice: `clearly_${better?.side ?? ''}`, recognised: null },
  };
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

  const flaw = flawsIn(textOf(ours)).find((candidate) => candidate.item === item);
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

function flawsIn(text: string): Flaw[] {
  return flaws.filter(({ at, until }) => text.includes(at) && !text.includes(until));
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
