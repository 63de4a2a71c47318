import { describeOwnVote, type OwnChoice } from '../../core/view/own-vote';
import type { ReportView } from '../../core/view/report';
import { Button, Documents, List } from '../controls';
import { post } from './place';

const votes: [OwnChoice, string][] = [
  ['A', 'A Is Better'],
  ['B', 'B Is Better'],
  ['toss-up', 'Toss-Up'],
  ['skip', 'Just Show Me'],
];

/** The best build beside the reference: as A and B until the user has voted, and by name after that. */
export function Sides({ view: { board, sides, blind } }: { view: ReportView }) {
  const { ownVote, judged } = board;
  if (blind.length > 0 && !ownVote) {
    return (
      <Documents title="Judge it yourself" documents={blind}>
        <p>
          One is the best build and one the reference, as the panel saw them. Which serves its audience
          better?
        </p>
        <div class="buttons">
          {votes.map(([choice, label]) => (
            <Button key={choice} label={label} onClick={() => post({ type: 'vote', choice })} />
          ))}
        </div>
      </Documents>
    );
  }
  const title = sides.length > 1 ? 'Side by side, as the panel sees them' : 'The build, as its judges see it';
  // The sides stay where they were while the user judged them.
  return (
    <Documents title={title} documents={ownVote?.buildSide === 'B' ? sides.toReversed() : sides}>
      {ownVote && judged && (
        <div role="status">
          <p>{describeOwnVote(ownVote)} The panel said:</p>
          <List entries={judged.verdicts} />
        </div>
      )}
    </Documents>
  );
}

export function Drafts({ drafts }: Pick<ReportView, 'drafts'>) {
  const buttons = ({ id: lane }: { id: string }) => (
    <div class="buttons">
      <Button label={`Open ${lane}`} onClick={() => post({ type: 'draft', lane, action: 'open' })} />
      <Button label={`Apply ${lane}`} onClick={() => post({ type: 'draft', lane, action: 'apply' })} />
    </div>
  );
  return <Documents title="The drafts, side by side" documents={drafts} footer={buttons} />;
}
