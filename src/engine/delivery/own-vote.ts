import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../core/errors';
import type { JudgedPair, OwnVote } from '../../core/view/board';
import type { OwnChoice } from '../../core/view/own-vote';
import { pairFolder } from '../../evidence/blind/pair';
import { sha256, statOf, writeWhole } from '../../storage/files';
import { deliverMessages } from '../runner/actions';
import { Inbox } from '../store/inbox';
import type { Store } from '../store/store';
import type { RunView } from './build';

/** Lets the user judge the best build against the reference, as blind as the panel did. */

/** In the run's folder. */
export const ownVotesFolder = 'own-votes';

function requirePair({ history }: RunView): JudgedPair {
  const { judged } = history.rules.board();
  if (!judged)
    throw new UserError(
      'No panel has put the best build beside the reference, so there is no A and B to judge.',
    );
  return judged;
}

/** As good as a coin to the user, and the same each time that they look. */
function buildSideIn({ paths }: RunView, digest: string): OwnVote['buildSide'] {
  return /^[0-7]/.test(sha256(paths.id + digest)) ? 'A' : 'B';
}

/** Copies the panel's `A/` and `B/` to a folder whose name gives nothing away. The result is relative to the run's folder. */
export function layOutBlindPair(run: RunView): string {
  const { digest } = requirePair(run);
  const { directory } = run.paths;
  const folder = `${ownVotesFolder}/${digest.slice(0, 8)}`;
  const source = pairFolder(
    directory,
    digest,
    buildSideIn(run, digest) === 'A' ? 'build-first' : 'reference-first',
  );
  if (!statOf(join(directory, folder)))
    writeWhole(join(directory, folder), (draft) => cpSync(source, draft, { recursive: true }));
  return folder;
}

/** Records the vote. A vote counts only while the sides are unknown, so there is one for each pair. */
export function castOwnVote(store: Store, run: RunView, choice: OwnChoice): OwnVote {
  const { digest } = requirePair(run);
  const buildSide = buildSideIn(run, digest);
  const prefers =
    choice === 'skip'
      ? null
      : choice === 'toss-up'
        ? 'neither'
        : choice === buildSide
          ? 'build'
          : 'reference';
  if (!new Inbox(run.paths.inbox).postVote({ digest, prefers, buildSide }))
    throw new UserError('You have already been shown which side is which, so a vote would not be blind.');
  deliverMessages(store, run.paths);
  return { prefers, buildSide };
}
