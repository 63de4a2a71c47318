import * as fs from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from './folders';

/** Does to a run's journal and transcripts what a power cut can. `variables` go to each process that writes them. */
export function powerCuts({ store, folder }, draw) {
  const log = join(temporaryFolder({ log: '' }), 'log');
  const between = (from, to) => from + Math.floor(draw() * (to - from));
  function flushedSize(path) {
    const flushes = fs
      .readFileSync(log, 'utf8')
      .matchAll(new RegExp(`^${fs.statSync(path).ino} (\\d+)$`, 'gm'));
    return Number([...flushes].at(-1)?.[1] ?? 0);
  }
  return {
    flushedSize,
    variables: {
      NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, 'flush-log.cjs'))}`,
      TEST_FLUSH_LOG: log,
    },
    /** Cuts or zeroes what was not flushed, and makes the locks older than the machine's start. It counts the files. */
    strike() {
      const [paths] = store.list(folder);
      if (!paths) return 0;
      const inside = (place) =>
        fs.existsSync(place)
          ? fs.readdirSync(place, { recursive: true }).map((path) => join(place, path))
          : [];
      for (const lock of inside(paths.locks)) fs.utimesSync(lock, 0, 0);
      const transcripts = inside(paths.transcripts).filter((path) => path.endsWith('.jsonl'));
      return [paths.journal, ...transcripts].filter((path) => {
        const [safe, { size }] = [flushedSize(path), fs.statSync(path)];
        if (safe >= size) return false;
        const from = between(safe, size);
        if (draw() < 0.5) fs.truncateSync(path, from);
        else
          fs.writeFileSync(
            path,
            fs.readFileSync(path).fill(0, from, draw() < 0.5 ? size : between(from, size) + 1),
          );
        return true;
      }).length;
    },
  };
}
