import { action } from './action';
import type { Invocation, Signature } from './arguments';
import { diff, judge, open } from './compare';
import { allow, answer, discard, resume } from './control';
import { apply, undo } from './deliver';
import { list, report, status } from './inspect';
import { doctor, models } from './models';
import { plan } from './plan';
import { review } from './review';
import { demo, run } from './start';

export interface Command extends Signature {
  summary: string;
  /** What follows the command's name in a typical use. */
  example: string;
  /** Gives the exit code. */
  run: (invocation: Invocation) => number | Promise<number>;
}

const modelFlags = ['model', 'judge-model', 'effort'] as const;

export const commands = new Map<string, Command>([
  [
    'demo',
    {
      operands: [],
      flags: [],
      summary: 'Runs a scripted sample in a temporary folder, with no key and no cost',
      example: '',
      run: demo,
    },
  ],
  [
    'plan',
    {
      operands: ['[REQUEST]'],
      flags: ['reference', 'mode', 'files', 'who', 'how', 'out', 'yes', ...modelFlags],
      summary: 'Turns a request into a plan, and builds nothing',
      example: '"A guide to this tool" --reference refs/guide.md --out guide.gauntlet.md',
      run: plan,
    },
  ],
  [
    'run',
    {
      operands: ['PLAN'],
      flags: ['dry-run', 'commands', 'proof-outside-sandbox', 'json', ...modelFlags],
      summary: 'Starts a run of a plan',
      example: 'guide.gauntlet.md --model claude-code --judge-model codex',
      run,
    },
  ],
  [
    'review',
    {
      operands: ['[BASE]'],
      flags: [
        'head',
        'depth',
        'criteria',
        'scope',
        'no-fix',
        'setup',
        'hosts',
        'check',
        'budget-usd',
        'budget-requests',
        'commands',
        'fail-on',
        'format',
        'json',
        ...modelFlags,
      ],
      summary: 'Reviews this branch against its base, and fixes what it finds',
      example: 'main --depth lite --no-fix',
      run: review,
    },
  ],
  [
    'list',
    {
      operands: [],
      flags: ['json'],
      summary: "Lists this folder's runs, newest first",
      example: '--json',
      run: list,
    },
  ],
  [
    'status',
    {
      operands: [],
      flags: ['run', 'json'],
      summary: 'Prints where a run stands, and its open decisions',
      example: '--json',
      run: status,
    },
  ],
  [
    'resume',
    {
      operands: [],
      flags: ['run', 'budget-usd', 'budget-requests', 'fail-on', 'format', 'json', ...modelFlags],
      summary: 'Goes on with a paused run',
      example: '--budget-usd 20',
      run: resume,
    },
  ],
  [
    'decide',
    {
      operands: ['DECISION', 'CHOICE'],
      flags: ['run', 'note'],
      summary: 'Answers a decision',
      example: 'd1 new-angle --note "Try a table"',
      run: answer,
    },
  ],
  [
    'allow',
    {
      operands: ['HOST'],
      flags: ['run'],
      summary: "Lets a run's sandboxed commands read from a host",
      example: 'fonts.example.com',
      run: allow,
    },
  ],
  [
    'report',
    {
      operands: [],
      flags: ['run', 'html', 'format'],
      summary: 'Prints the report as Markdown',
      example: '--html report.html',
      run: report,
    },
  ],
  [
    'diff',
    {
      operands: ['[BUILD]'],
      flags: ['run'],
      summary: 'Prints what the best build, or another, has changed since the start',
      example: 'draft-2',
      run: diff,
    },
  ],
  [
    'judge',
    {
      operands: ['[CHOICE]'],
      flags: ['run'],
      summary: 'Lets you compare build and reference blind, and takes your vote: A, B, toss-up or skip',
      example: 'A',
      run: judge,
    },
  ],
  [
    'open',
    {
      operands: ['[BUILD]'],
      flags: ['run'],
      summary: 'Prints the path of a folder that holds the best build, or another',
      example: 'draft-2',
      run: open,
    },
  ],
  [
    'apply',
    {
      operands: [],
      flags: ['run', 'build', 'branch', 'on-conflict'],
      summary: 'Writes the best build into this folder',
      example: '--branch better-guide',
      run: apply,
    },
  ],
  ['undo', { operands: [], flags: ['run'], summary: 'Takes the last apply back', example: '', run: undo }],
  [
    'discard',
    { operands: [], flags: ['run'], summary: 'Deletes all that a run has stored', example: '', run: discard },
  ],
  [
    'models',
    {
      operands: [],
      flags: ['local', 'save', ...modelFlags],
      summary: 'Shows the models that you have, and saves a choice',
      example: '--model claude-code --judge-model codex',
      run: models,
    },
  ],
  [
    'doctor',
    {
      operands: [],
      flags: [...modelFlags],
      summary: 'Tests git, the sandbox, the browser, and each model with one short request',
      example: '--model codex',
      run: doctor,
    },
  ],
  [
    'action',
    {
      operands: ['STEP'],
      flags: [],
      summary: 'Does a step of the GitHub Action, which calls it: fetch, review or publish',
      example: 'review',
      run: action,
    },
  ],
]);
