import { mkdirSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../core/errors';
import { Store } from '../../engine';
import { removeTree } from '../../storage/files';
import { type Invocation, misuse } from '../arguments';
import { fetchPullRequest } from './fetch';
import { currentJob, type Job } from './job';
import { publishReview } from './publish';
import { reviewPullRequest } from './review';

const steps = new Map<string, (job: Job, store: Store) => Promise<number>>([
  ['fetch', fetchPullRequest],
  ['review', reviewPullRequest],
  ['publish', publishReview],
]);

/** `gauntlet action`: one step of action.yml. */
export async function action({ store, operands: [name = ''] }: Invocation): Promise<number> {
  const step = steps.get(name);
  if (!step)
    throw misuse(`There is no step "${name}". Give one of: ${[...steps.keys()].join(', ')}.`, 'action');
  const job = currentJob();
  // A job can use the action twice.
  if (step === fetchPullRequest) removeTree(job.directory);
  mkdirSync(job.directory, { recursive: true, mode: 0o700 });
  // The workflow alone chooses the models, whatever config the runner has.
  process.env.GAUNTLET_HOME = job.home;
  try {
    return await step(job, new Store(job.home, store.modes));
  } catch (error) {
    // The last step reports it, so that an earlier commit's verdict does not stand as this one's.
    writeFileSync(job.failure, messageOf(error));
    throw error;
  }
}
