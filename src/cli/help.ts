import { paragraphs } from '../core/text/format';
import { flags } from './arguments';
import { type Command, commands } from './commands';
import { columns } from './output';

export function generalHelp(): string {
  return paragraphs(
    'Usage: gauntlet COMMAND. It works in the current folder.',
    columns(
      [...commands].map(([name, { operands, summary }]) => ['', [name, ...operands].join(' '), summary]),
    ),
    '`gauntlet COMMAND --help` has its options and an example. `gauntlet demo` is a good start.',
    `Environment:\n${columns([
      ['', 'ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY', 'The key of each provider that you use'],
      ['', 'ANTHROPIC_BASE_URL, OPENAI_BASE_URL, …', 'Another server for it'],
      ['', 'GAUNTLET_HOME', 'Where runs and config.yaml are kept (~/.gauntlet)'],
      ['', 'GAUNTLET_BROWSER', 'Chrome, Edge or Chromium, if it is not found'],
    ])}`,
    `run, review and resume exit with 0 (bar met), 1 (ended without meeting it), 2 (bad input),
3 (paused, or waiting for a decision), 4 (internal failure) or 130 (interrupted).`,
  );
}

export function helpFor(name: string, command: Command): string {
  const options = command.flags.map((id) => {
    const flag = flags[id];
    return ['', 'value' in flag ? `--${id} ${flag.value}` : `--${id}`, flag.help];
  });
  return paragraphs(
    ['Usage: gauntlet', name, ...command.operands, ...(options.length > 0 ? ['[OPTIONS]'] : [])].join(' '),
    `${command.summary}.`,
    columns(options),
    `Example:\n  gauntlet ${name} ${command.example}`.trimEnd(),
  );
}
