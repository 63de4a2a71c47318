import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import JSZip from 'jszip';
import { writeFiles } from './folders';
import { repositoryRoot } from './project';

/** A stored run is a zip of a user's folder, of Gauntlet's home, and of what the board said of the run. */

export const storedRuns = join(repositoryRoot, 'test', 'fixtures', 'runs');

const placesOf = ({ folder, home }) => Object.entries({ folder, home });
const namesPlaces = (path) => /^home\/.*(\.jsonl?|\.log|\/folder)$/.test(path);

/** The fields that scripts may rely on. */
export function publicPart({ mode, state, outcome, ending, lanes, decisions, cost }) {
  return {
    mode,
    state,
    outcome,
    ending,
    lanes: lanes.map(({ id, state, rounds, items }) => ({
      id,
      state,
      rounds,
      items: items.map(({ id, state, regressed, locations }) => ({
        id,
        state,
        regressed,
        locations: locations.map(({ path, line }) => ({ path, line })),
      })),
    })),
    decisions: decisions.map(({ id, lane, item }) => ({ id, lane, item })),
    cost: { agentCalls: cost.agentCalls, requests: cost.requests, usd: cost.usd },
  };
}

export function pack(work, expected) {
  const zip = new JSZip().file('expected.json', JSON.stringify(expected, null, 2));
  const withoutPlaces = (text) =>
    placesOf(work).reduce((rest, [name, place]) => rest.replaceAll(place, `/{${name}}`), text);
  for (const [name, place] of placesOf(work)) {
    for (const inner of readdirSync(place, { recursive: true }).filter(
      (path) => !/\.git\/(hooks|logs)\//.test(path),
    )) {
      const [path, stats] = [`${name}/${inner}`, statSync(join(place, inner))];
      if (stats.isDirectory()) zip.folder(path);
      if (!stats.isFile()) continue;
      const bytes = readFileSync(join(place, inner));
      zip.file(path, namesPlaces(path) ? withoutPlaces(bytes.toString()) : bytes, {
        unixPermissions: stats.mode,
      });
    }
  }
  return zip.generateAsync({ type: 'nodebuffer', platform: 'UNIX', compression: 'DEFLATE' });
}

/** Writes a stored run into an empty folder and home, and gives what was expected of it. */
export async function unpack(name, work) {
  const zip = await JSZip.loadAsync(readFileSync(join(storedRuns, name)));
  const withPlaces = (text) =>
    placesOf(work).reduce((rest, [key, place]) => rest.replaceAll(`/{${key}}`, place), text);
  for (const entry of zip.file(/^(folder|home)\//).concat(zip.folder(/^(folder|home)\//))) {
    const [top, ...inner] = entry.name.split('/');
    const path = inner.join('/');
    if (entry.dir) mkdirSync(join(work[top], path), { recursive: true });
    else {
      const bytes = await entry.async('nodebuffer');
      writeFiles(work[top], { [path]: namesPlaces(entry.name) ? withPlaces(bytes.toString()) : bytes });
      chmodSync(join(work[top], path), entry.unixPermissions & 0o777);
    }
  }
  return JSON.parse(await zip.file('expected.json').async('string'));
}
