import { useEffect, useRef, useState } from 'preact/hooks';
import type { Answers, WizardMessage, WizardView } from '../../core/view/wizard';
import { Button, Icon, Warnings } from '../controls';
import { postToHost, showPage } from '../host';
import { focusSoon, useFocus } from './focus';
import { ActionButtons, PagePart } from './parts';
import './wizard.css';

const post: (message: WizardMessage) => void = postToHost;

function Wizard({ view }: { view: WizardView }) {
  const { page, step, revision, busy, error } = view;
  // While the user types, this copy is ahead of the extension's. Only a new revision replaces it.
  const [own, setOwn] = useState({ revision, answers: view.answers });
  const answers = own.revision === revision ? own.answers : view.answers;
  const change = (changed: Answers) => {
    setOwn({ revision, answers: changed });
    post({ type: 'edit', revision, answers: changed });
  };
  const act = (action: string) => post({ type: 'act', step, action });
  const main = useRef<HTMLElement>(null);
  useFocus(main, step, busy !== null);
  useEffect(() => {
    if (view.invalid !== null) focusSoon(view.invalid);
  }, [view.invalid, revision]);

  const isLast = step === view.steps.at(-1)?.id;
  const onKeyDown = (event: KeyboardEvent) => {
    // Enter in a field must never start a run, so the last step needs a click on the button, or Ctrl+Enter.
    const inField = event.target instanceof HTMLInputElement && !event.target.closest('.editor') && !isLast;
    if (
      event.key !== 'Enter' ||
      event.isComposing ||
      event.repeat ||
      !(event.ctrlKey || event.metaKey || inField)
    )
      return;
    event.preventDefault();
    act('next');
  };

  return (
    <div class="wizard">
      <StepList view={view} />
      <main ref={main} onKeyDown={onKeyDown} data-step={step}>
        <h1 id="heading" tabIndex={-1}>
          {page.heading}
        </h1>
        <p class="intro quiet">{page.intro}</p>
        <Warnings entries={view.notices} />
        <div class="parts" inert={busy !== null} key={step}>
          {page.parts.map((part, index) => (
            <PagePart key={index} part={part} answers={answers} change={change} act={act} view={view} />
          ))}
        </div>
        <footer>
          {error !== null && (
            <div id="error" class="banner error" role="alert">
              <Icon name="error" />
              <span>{error}</span>
            </div>
          )}
          <div class="buttons" role="status">
            {busy !== null && (
              <>
                <vscode-progress-ring aria-hidden="true" />
                <span class="progress">{busy}</span>
                <Button id="stop-planner" label="Stop" onClick={() => act('stop-planner')} />
              </>
            )}
          </div>
          {busy === null && <ActionButtons actions={view.footer} act={act} />}
        </footer>
      </main>
    </div>
  );
}

function StepList({ view }: { view: WizardView }) {
  return (
    <nav aria-label="Steps">
      <h2>{view.title}</h2>
      <ol>
        {view.steps.map(({ id, title, summary, done, stale, reachable }) => (
          <li key={id}>
            <button
              type="button"
              aria-current={id === view.step ? 'step' : undefined}
              disabled={!reachable || view.busy !== null}
              onClick={() => post({ type: 'open', step: id })}
            >
              <Icon
                name={
                  stale
                    ? 'warning'
                    : done
                      ? 'pass-filled'
                      : id === view.step
                        ? 'circle-large-filled'
                        : 'circle-large-outline'
                }
              />
              <span>
                {title}
                {summary && <small>{summary}</small>}
              </span>
            </button>
          </li>
        ))}
      </ol>
    </nav>
  );
}

showPage(Wizard);
