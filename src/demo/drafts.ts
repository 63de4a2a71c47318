import { paragraphs } from '../core/text/format';

/** What the scripted builders write, round by round, and what the scripted judges find in it. */

export interface Build {
  files: Record<string, string>;
  summary: string;
  /** For each item that the round addresses, a passage that shows where. */
  evidence: Record<string, string>;
}

const shell = (...lines: string[]) => ['```console', ...lines, '```'].join('\n');
const page = (...parts: string[]) => `${paragraphs(...parts)}\n`;

const add = shell('$ node tally.js add website 45', 'Added 45 min to website');
const report = shell('$ node tally.js report', 'website: 45 min');
const seeAlso = 'If a command fails, see [Troubleshooting](docs/troubleshooting.md).';
const options = paragraphs(
  '## One project, or another file',
  shell(
    '$ TALLY_FILE=work.csv node tally.js add api 30',
    'Added 30 min to api',
    '$ TALLY_FILE=work.csv node tally.js report api',
    'api: 30 min',
  ),
);

const plainReadme = page(
  '# tally',
  'tally is a command-line program, written in JavaScript, that stores time entries in a CSV file.',
  '## Overview',
  'It has two commands. The first adds an entry to the file, and the second reads the file and sums its entries.',
  '## Usage',
  add,
  report,
  options,
  seeAlso,
);

const leanReadme = (...more: string[]) =>
  page(
    '# tally',
    'Know where your week went. Log minutes from the terminal, and get totals by project.',
    add,
    '## Add up your time',
    report,
    ...more,
    seeAlso,
  );

const storyReadme = page(
  '# tally',
  'It is Monday morning, and you have a website to build and a client who will ask how long it took.',
  'By lunch the first page is done. You write it down:',
  add,
  'On Friday the client asks, and you have the answer:',
  report,
  seeAlso,
);

const noEntriesAdvice = [
  'There is nothing to report.',
  'There is nothing to report, because no time has been logged.',
  'There is nothing to report, because no time has been logged. Log some time first.',
  'No time has been logged. Log some with `node tally.js add`, and report again.',
  paragraphs(
    'There is no `tally.csv` in this folder. Go to the folder where you logged your time, or name the file:',
    shell('$ TALLY_FILE=~/work/tally.csv node tally.js report'),
  ),
];

function troubleshooting(version: number) {
  const text = page(
    '# Troubleshooting',
    '## `tally: minutes must be a whole number`',
    'Time is given in whole minutes, without a unit. For an hour and a half:',
    shell('$ node tally.js add website 90'),
    '## `tally: unknown command`',
    'The first word must be `add` or `report`:',
    shell('$ node tally.js report'),
    '## `tally: no entries yet`',
    noEntriesAdvice[version] ?? '',
  );
  return { 'docs/troubleshooting.md': text };
}

function draft(readme: string, summary: string): Build[] {
  const evidence = { R1: 'add website 45', R2: 'website: 45 min', R3: 'no entries yet', R4: 'whole number' };
  return [{ files: { 'README.md': readme, ...troubleshooting(0) }, summary, evidence }];
}

/** By lane, what its builder hands over in each round. */
export const builds: Record<string, Build[] | undefined> = {
  'draft-1': draft(plainReadme, 'Described the program, showed each command, and listed its three errors.'),
  'draft-2': draft(
    leanReadme(),
    'Opened with what the reader gains and one command, and kept the rest short.',
  ),
  'draft-3': draft(storyReadme, 'Followed one job from Monday to Friday.'),
  readme: [
    {
      files: { 'README.md': leanReadme(options) },
      summary: 'Took the example for one project and for TALLY_FILE from the plain pass.',
      evidence: { R2: 'One project' },
    },
  ],
  errors: [
    'Said why there is nothing to report.',
    'Told the reader to log some time first.',
    'Named the command that logs time.',
    'Traced the error to the missing file, and gave a command that points tally at the right one.',
  ].map((summary, index) => ({
    files: troubleshooting(index + 1),
    summary,
    evidence: { R3: 'no entries yet' },
  })),
};

/** A flaw stands at the passage `at` for as long as the work lacks the passage `until`. The worst come first. */
export interface Flaw {
  item: string;
  at: string;
  until: string;
  problem: string;
}

export const flaws: Flaw[] = [
  {
    item: 'R1',
    at: 'It is Monday morning',
    until: 'Know where your week went',
    problem: 'The reader gets a story before they learn what the tool is for.',
  },
  {
    item: 'R1',
    at: 'is a command-line program',
    until: 'Know where your week went',
    problem:
      'The first sentence says how the tool is built, not what it does for the reader, and no command follows it.',
  },
  {
    item: 'R2',
    at: 'website: 45 min',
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
