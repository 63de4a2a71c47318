import { join } from 'node:path';
import { isGlob, normalizePath } from '../core/paths';
import { joinList } from '../core/text/format';
import { kindOfFile } from '../evidence/media/matching';
import { statOf } from '../storage/files';
import { closestPath, listDeliverable } from '../workspace/listing';
import { whyUnchangeable } from '../workspace/scope';
import type { Draft } from './draft';
import { pathsIn } from './fields';
import { entriesByHand, proposeList, reopenEmptied, withCommas } from './proposals';
import { FieldError, listIn, type Session, valueOf } from './step';

/** The field `paths`, which names the deliverable, and how it follows the field `request`. */

/** The words of a request that look like files. */
export function filesNamedIn(request: string): string[] {
  const words = request.split(/\s+/).map((word) => word.replace(/^["'`“‘(]+|["'`”’),.:;!?]+$/g, ''));
  return words.filter(
    (word) => !word.includes('://') && (kindOfFile(word) !== undefined || /\w\/\S/.test(word)),
  );
}

/** The files that the user has named, in the field or in the request. The others are the planner's. */
export function givenFiles(draft: Draft): string[] {
  const own = [...entriesByHand(draft, 'paths', withCommas), ...filesNamedIn(valueOf(draft, 'request'))];
  return listIn(draft, 'paths').filter((path) => own.includes(path));
}

/** Takes the planner's files, unless the user has named any. */
export function proposeFiles(draft: Draft, paths: readonly string[]): void {
  reopenEmptied(draft, ['paths']);
  if (givenFiles(draft).length === 0) proposeList(draft, 'paths', paths, withCommas);
}

const noScope = { deliverable: [], hidden: [], readOnly: [], carried: [] };

/** Validates the files before any model is asked. It gives `stay` once for what only looks like a slip, having said so. */
export function confirmFiles({ draft, host, tell }: Session, mustExist = false): 'stay' | undefined {
  const doubts = [...followFiles(draft), ...followRequest(draft)];
  draft.found.files = listIn(draft, 'paths');
  for (const path of pathsIn(draft, 'paths')) {
    const plain = normalizePath(path) ?? '';
    const why = isGlob(plain) ? undefined : whyUnchangeable(noScope, plain);
    if (why) throw new FieldError('paths', `"${path}" cannot be a deliverable, because ${why}.`);
    if (statOf(join(host.folder, plain))) continue;
    const near = closestPath(host.folder, plain);
    const guess = near === undefined ? '' : ` Did you mean ${near}?`;
    if (mustExist && listDeliverable(host.folder, [plain]).length === 0)
      throw new FieldError('paths', `There is no "${path}".${guess}`);
    if (near !== undefined && !isGlob(plain))
      doubts.push(`There is no "${path}" yet.${guess} If it is to be a new file, go on.`);
  }
  const asked = joinList(listIn(draft, 'paths'));
  const isNew = doubts.length > 0 && draft.found.queried !== asked;
  if (!isNew) return undefined;
  draft.found.queried = asked;
  doubts.forEach(tell);
  return 'stay';
}

/** When the request names another file than before, so does the field. Where the user typed the old one there, it asks. */
function followRequest(draft: Draft): string[] {
  const [before = [], now = []] = [draft.found.request ?? '', valueOf(draft, 'request')].map(filesNamedIn);
  draft.found.request = valueOf(draft, 'request');
  const dropped = listIn(draft, 'paths').filter((path) => before.includes(path) && !now.includes(path));
  const added = now.filter((path) => !before.includes(path));
  if (dropped.length === 0 || added.length === 0) return [];
  const own = entriesByHand(draft, 'paths', withCommas);
  const kept = listIn(draft, 'paths').filter((path) => !own.includes(path) && !dropped.includes(path));
  if (!dropped.some((path) => own.includes(path))) {
    draft.proposed.paths = joinList([...kept, ...added]);
    draft.answers.values.paths = joinList([...new Set([...own, ...kept, ...added])]);
    return [];
  }
  delete draft.found.queried;
  return [
    `The request now names ${joinList(added)}, but the files still have ${joinList(dropped)}. Change them, or go on.`,
  ];
}

/** When a file that the request names is replaced in the field by another, the request is changed too. */
function followFiles(draft: Draft): string[] {
  const [before, now, request] = [draft.found.files ?? [], listIn(draft, 'paths'), valueOf(draft, 'request')];
  const dropped = filesNamedIn(request).filter((path) => before.includes(path) && !now.includes(path));
  const added = now.filter((path) => !before.includes(path));
  if (dropped.length === 0 || now.length === 0) return [];
  delete draft.found.queried;
  if (dropped.length > 1 || added.length !== 1)
    return [
      `The request still names ${joinList(dropped)}, which is no longer among the files. Change it, or go on.`,
    ];
  draft.answers.values.request = request.split(dropped.join()).join(added.join());
  return [`The request now names ${added.join()} too, in place of ${dropped.join()}.`];
}
