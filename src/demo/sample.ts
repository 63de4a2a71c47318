import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { replaceFile } from '../storage/files';

/** The project that the demo works on: a small time tracker with thin docs, and a better README to beat. */

export const samplePlanPath = 'plan.gauntlet.md';

const program = `#!/usr/bin/env node
const { appendFileSync, existsSync, readFileSync } = require('node:fs');

const file = process.env.TALLY_FILE ?? 'tally.csv';
const [command, project, minutes] = process.argv.slice(2);

function fail(message) {
  console.error(\`tally: \${message}\`);
  process.exit(1);
}

if (command === 'add') {
  if (!/^\\d+$/.test(minutes ?? '')) fail('minutes must be a whole number');
  appendFileSync(file, \`\${project},\${minutes}\\n\`);
  console.log(\`Added \${minutes} min to \${project}\`);
} else if (command === 'report') {
  if (!existsSync(file)) fail('no entries yet');
  const totals = new Map();
  for (const row of readFileSync(file, 'utf8').trim().split('\\n')) {
    const [name, spent] = row.split(',');
    totals.set(name, (totals.get(name) ?? 0) + Number(spent));
  }
  for (const [name, total] of totals) if (!project || name === project) console.log(\`\${name}: \${total} min\`);
} else {
  fail('unknown command');
}
`;

const reference = `# sift

Find the files that are eating your disk, in one command.

\`\`\`console
$ sift ~/Downloads
1.2 GB  holiday.mov
310 MB  installer.dmg
\`\`\`

## Options

| Option      | Effect                        |
| ----------- | ----------------------------- |
| \`--top N\`   | Show only the N largest files |
| \`--older D\` | Skip files newer than D days  |

## When it goes wrong

**permission denied**: sift skips folders that it cannot read. Run it on a folder that you own.
`;

const plan = `---
gauntlet: 1
mode: loop
strategy: contest
reference: reference/README.md
medium: text
deliverable: [README.md, docs/troubleshooting.md]
rounds: unbounded
audience: Developers who have just found a small command-line tool and want to use it within a minute.
mask: [tally, sift]
---

# Docs for tally

## Task

Rewrite the README and add a troubleshooting page, so that they beat the reference.

## Angles

- **lean**: As short as it can be. Open with what the reader gains, and one command.
- **story**: Follow one person through a week with the tool.

## Build Method

- **readme** (R1, R2): The README, from the first screen to the examples.
- **errors** (R3, R4): A troubleshooting page for every error that the program prints.

## Bar to Hit

Every panelist clearly prefers the build on their slice, twice.

## Rubric

### First minute

- **R1** The first screen says what the tool is for, and ends with a command and what it prints.

### Examples

- **R2** Every command and setting is shown in an example with its real output.

### Troubleshooting

- **R3** Every error message has its cause and a fix that can be pasted.
- **R4** Errors are quoted exactly, so that a search for one finds it.
`;

const files = {
  'tally.js': program,
  'README.md':
    '# tally\n\nA time tracking tool.\n\n## Usage\n\nRun tally with a command. See the source for details.\n',
  'reference/README.md': reference,
  [samplePlanPath]: plan,
};

/** Writes the sample into a new temporary folder, and gives its path. */
export function copySample(): string {
  const folder = mkdtempSync(join(tmpdir(), 'gauntlet-demo-'));
  for (const [path, text] of Object.entries(files))
    replaceFile(join(folder, path), text, join(folder, '.writing'));
  return folder;
}
