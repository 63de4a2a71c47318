import { paragraphs } from '../core/text/format';

/** What the scripted builders write, round by round, and what the scripted judges find in it. */

export interface Draft {
  text: string;
  summary: string;
  /** For each item that the round addresses, a passage that shows where. */
  evidence: Record<string, string>;
}

const shell = (...lines: string[]) => ['```console', ...lines, '```'].join('\n');
const page = (...parts: (string | false)[]) => `${paragraphs(...parts)}\n`;

function readme(round: number): string {
  return page(
    '# tally',
    round < 3
      ? 'tally is a command-line program, written in JavaScript, that stores time entries in a CSV file.'
      : 'Know where your week went. Log minutes from the terminal, and get totals by project.',
    round >= 3 && shell('$ node tally.js add website 45', 'Added 45 min to website'),
    '## Add up your time',
    shell(
      ...(round < 3 ? ['$ node tally.js add website 45', 'Added 45 min to website'] : []),
      '$ node tally.js report',
      'website: 45 min',
    ),
    round >= 2 && '## One project, or another file',
    round >= 2 &&
      shell(
        '$ TALLY_FILE=work.csv node tally.js add api 30',
        'Added 30 min to api',
        '$ TALLY_FILE=work.csv node tally.js report api',
        'api: 30 min',
      ),
    'If a command fails, see [Troubleshooting](docs/troubleshooting.md).',
  );
}

const noEntriesAdvice = [
  'There is nothing to report.',
  'There is nothing to report, because no time has been logged.',
  'There is nothing to report, because no time has been logged. Log some time first.',
  paragraphs(
    'There is no `tally.csv` in this folder. Go to the folder where you logged your time, or name the file:',
    shell('$ TALLY_FILE=~/work/tally.csv node tally.js report'),
  ),
];

function troubleshooting(round: number): string {
  return page(
    '# Troubleshooting',
    '## `tally: minutes must be a whole number`',
    'Time is given in whole minutes, without a unit. For an hour and a half:',
    shell('$ node tally.js add website 90'),
    '## `tally: unknown command`',
    'The first word must be `add` or `report`:',
    shell('$ node tally.js report'),
    '## `tally: no entries yet`',
    noEntriesAdvice[round - 1] ?? false,
  );
}

const errorsSummaries = [
  'Wrote a section for each of the three errors in tally.js.',
  'Said why there is nothing to report.',
  'Told the reader to log some time first.',
  'Traced the error to the missing file, and gave a command that points tally at the right one.',
];

export const drafts: Record<string, { path: string; rounds: Draft[] } | undefined> = {
  readme: {
    path: 'README.md',
    rounds: [
      {
        text: readme(1),
        summary: 'Rewrote the README around a worked example.',
        evidence: { R1: 'command-line', R2: 'js report' },
      },
      {
        text: readme(2),
        summary: 'Added an example for one project and for TALLY_FILE.',
        evidence: { R2: 'One project' },
      },
      {
        text: readme(3),
        summary: 'Opened with what the reader gains, and one command.',
        evidence: { R1: 'Know where' },
      },
    ],
  },
  errors: {
    path: 'docs/troubleshooting.md',
    rounds: errorsSummaries.map((summary, index) => ({
      text: troubleshooting(index + 1),
      summary,
      evidence: { R3: 'no entries yet', ...(index === 0 && { R4: 'whole number' }) },
    })),
  },
};

/** A flaw stands at the passage `at` for as long as the work lacks the passage `until`. */
export interface Flaw {
  item: string;
  at: string;
  until: string;
  problem: string;
  /** Critics miss it, and only the panel finds it. */
  subtle?: boolean;
}

export const flaws: Flaw[] = [
  {
    item: 'R1',
    at: 'is a command-line program',
    until: 'Know where your week went',
    problem:
      'The first sentence says how the tool is built, not what it does for the reader, and no command follows it.',
    subtle: true,
  },
  {
    item: 'R2',
    at: 'Add up your time',
    until: 'One project, or another file',
    problem:
      'The program also takes a project name after report, and reads TALLY_FILE. Neither has an example.',
  },
  {
    item: 'R3',
    at: 'no entries yet',
    until: 'Go to the folder',
    problem:
      '"no entries yet" also appears when you are in another folder than your log. That cause and its fix are missing.',
  },
];
