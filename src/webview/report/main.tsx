import { canApply, describeLastApply, interruptedApplyNotice } from '../../core/view/applied';
import type { Board } from '../../core/view/board';
import { stateOf } from '../../core/view/wording';
import { describeCost, type ReportView, scriptedNotice } from '../../core/view/report';
import { Button, Icon, List, Warnings } from '../controls';
import { showPage } from '../host';
import { Account } from './account';
import { CostByRole, DefectsByRound } from './charts';
import { Commands } from './commands';
import { Film } from './film';
import { Grid } from './grid';
import { Measures } from './measures';
import { post } from './place';
import { Verdicts } from './verdicts';
import { Drafts, Sides } from './works';
import './report.css';

function Report({ view }: { view: ReportView }) {
  const { board, drafts, files, actions } = view;
  const atRest = board.state === 'ended' || board.state === 'paused';
  // While the run is under way, the grid shows the same items as they change.
  const chapters = board.account.filter(({ ofBestBuild }) => atRest || !ofBestBuild);
  return (
    <main>
      <Header board={board} />
      <div class="buttons">
        {actions.map(({ id, label }, index) => (
          <Button
            key={id}
            label={label}
            primary={index === 0 && atRest && (board.state === 'paused' || canApply(board))}
            onClick={() => post({ type: 'act', action: id })}
          />
        ))}
      </div>
      <Warnings entries={board.warnings} />
      <Notices board={board} />
      <Measures board={board} />
      <Account chapters={chapters} />
      <Sides view={view} />
      <Grid board={board} />
      <div class="columns side-by-side">
        <DefectsByRound board={board} />
        <CostByRole board={board} />
      </div>
      <Drafts drafts={drafts} />
      <Film board={board} files={files} />
      <Verdicts board={board} />
      <Commands board={board} />
      {board.remarks.map(({ title, entries }) => (
        <section key={title}>
          <h2>{title}</h2>
          <List entries={entries} />
        </section>
      ))}
      <p class="colophon quiet">
        Run {board.run}, from the plan {board.planPath}
      </p>
    </main>
  );
}

function Header({ board }: { board: Board }) {
  const needsUser = board.decisions.length > 0;

  return (
    <header>
      <h1>
        {board.title}{' '}
        <span class={`standing ${board.outcome ?? (needsUser ? 'stalled' : '')}`}>{stateOf(board)}</span>
      </h1>
      <p class="headline" role="status">
        {board.headline}
      </p>
      <p class="quiet">
        {describeCost(board)}. {describeLastApply(board)}
      </p>
    </header>
  );
}

function Notices({ board }: { board: Board }) {
  const notices = [
    board.scripted && scriptedNotice,
    board.interruptedApply && interruptedApplyNotice,
    board.decisions.length === 0 && board.pauseReason,
    board.activity.waiting,
  ];
  return (
    <>
      {notices.filter(Boolean).map((text) => (
        <div key={text} class="banner">
          <Icon name="info" />
          <span>{text}</span>
        </div>
      ))}
      {board.decisions.map(({ id, question, problems, attempts }) => (
        <div key={id} class="banner warning">
          <Icon name="bell-dot" />
          <div class="decision">
            <strong>{question}</strong>
            <Entries title="Still wrong" entries={problems} />
            <Entries title="What was tried" entries={attempts} />
            <div class="buttons">
              <Button label="Decide…" primary onClick={() => post({ type: 'decide', decision: id })} />
            </div>
          </div>
        </div>
      ))}
    </>
  );
}

function Entries({ title, entries }: { title: string; entries: string[] }) {
  return entries.length === 0 ? null : (
    <div>
      {title}:
      <List entries={entries} />
    </div>
  );
}

showPage(Report);
