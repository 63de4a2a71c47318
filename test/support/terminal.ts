import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Terminal } from '@xterm/headless';
import { afterThisTest } from './hooks';
import { repositoryRoot, until } from './project';

const [cols, rows] = [110, 50];
const inPty = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';

export const keys = { enter: '\r', up: '\x1b[A', down: '\x1b[B', interrupt: '\x03', erase: '\x7f' };

/** Starts the built command line in a pseudo-terminal, and reads it through a real terminal emulator. */
export function inTerminal(work, ...args) {
  const command = [process.execPath, join(repositoryRoot, 'dist', 'cli.js'), ...args];
  const child = spawn(
    'python3',
    ['-c', inPty, 'sh', '-c', `stty cols ${cols} rows ${rows}; exec "$@"`, 'sh', ...command],
    {
      cwd: work.folder,
      env: { ...work.environment(), TERM: 'xterm-256color' },
    },
  );
  afterThisTest(() => child.kill('SIGKILL'));
  const terminal = new Terminal({ cols, rows, scrollback: 10_000, allowProposedApi: true });
  const self = {
    /** The titles that the program has given the window. */
    titles: [],
    /** All that is on the screen or has scrolled off it. */
    text() {
      const { active } = terminal.buffer;
      const lines = Array.from({ length: active.length }, (_, at) => active.getLine(at));
      return lines
        .map((line) => (line.isWrapped ? '' : '\n') + line.translateToString(true))
        .join('')
        .trim();
    },
    /** The question that is open now. */
    question: () => /◆ [^◆]*└[^◇]*$/.exec(self.text())?.[0] ?? '',
    shows: (pattern) => waitFor(() => pattern.test(self.text()), pattern),
    asks: (pattern) => waitFor(() => pattern.test(self.question()), pattern),
    press: (...typed) => child.stdin.write(typed.join('')),
    async pick(label) {
      const current = () => /● (.*)/.exec(self.question())?.[1];
      await waitFor(() => self.question().includes(` ${label}`) && current(), label);
      for (let was; !(was = current()).startsWith(label);) {
        self.press(keys.down);
        await waitFor(() => current() && current() !== was, label);
      }
      await submit(keys.enter);
    },
    async answer(pattern, typed) {
      await self.asks(pattern);
      await submit(typed + keys.enter);
    },
    code: once(child, 'close').then(async ([code]) => {
      await new Promise((resolve) => terminal.write('', resolve));
      return code;
    }),
  };
  const waitFor = (test, what) =>
    until(test, what, 40_000).catch((error) => {
      throw new Error(`${error.message}\n${self.text()}`);
    });
  const answered = () => self.text().split('◇').length;
  const submit = async (typed) => {
    const before = answered();
    self.press(typed);
    await waitFor(() => answered() > before, 'the answer to be taken');
  };
  terminal.onTitleChange((title) => self.titles.push(title));
  child.stdout.on('data', (bytes) => terminal.write(bytes));
  return self;
}
