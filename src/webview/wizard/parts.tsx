import {
  type Action,
  type Answers,
  chosenValue,
  nextItemId,
  type Part,
  typed,
  typedId,
  type WizardView,
} from '../../core/view/wizard';
import { Button, Documents, List, Warnings } from '../controls';
import { AspectsEditor } from './aspects-editor';
import { RubricEditor } from './rubric-editor';

interface Props<Kind extends Part['kind'] = Part['kind']> {
  part: Extract<Part, { kind: Kind }>;
  answers: Answers;
  change: (answers: Answers) => void;
  view: Pick<WizardView, 'invalid' | 'sides'>;
}

export function PagePart({ part, answers, change, view, act }: Props & { act: (action: string) => void }) {
  switch (part.kind) {
    case 'choices':
      return <Choices part={part} answers={answers} change={change} view={view} />;
    case 'text':
      return <TextField part={part} answers={answers} change={change} view={view} />;
    case 'toggle':
      return <Toggle part={part} answers={answers} change={change} view={view} />;
    case 'rubric':
      return (
        <RubricEditor
          slices={answers.slices}
          newId={nextItemId(answers)}
          change={(slices) => change({ ...answers, slices })}
        />
      );
    case 'aspects': {
      const editable = answers.values[part.editableWhen.id] === part.editableWhen.value;
      return (
        <AspectsEditor
          answers={answers}
          editable={editable}
          change={(aspects) => change({ ...answers, aspects })}
        />
      );
    }
    case 'actions':
      return <ActionButtons actions={part.actions} act={act} />;
    case 'offers':
      return (
        <section>
          <h2>{part.title}</h2>
          <ul>
            {part.offers.map(({ id, label, detail }) => (
              <li key={id}>
                <button id={`action-${id}`} type="button" class="link" onClick={() => act(id)}>
                  {label}
                </button>
                <span class="quiet">: {detail}</span>
              </li>
            ))}
          </ul>
        </section>
      );
    case 'warnings':
      return <Warnings entries={part.entries} />;
    case 'list':
      return part.entries.length === 0 ? null : (
        <section>
          <h2>{part.title}</h2>
          <List entries={part.entries} />
        </section>
      );
    case 'facts':
      return (
        <section aria-label={part.title}>
          <dl class="facts">
            {part.rows.map(({ label, value }) => [
              <dt key={label}>{label}</dt>,
              <dd key={`${label} value`}>{value}</dd>,
            ])}
          </dl>
        </section>
      );
    case 'sides':
      return <Documents title={part.title} documents={view.sides ?? []} />;
    case 'documents':
      return <Documents title={part.title} documents={part.documents} />;
  }
}

export function ActionButtons({ actions, act }: { actions: Action[]; act: (action: string) => void }) {
  return actions.length === 0 ? null : (
    <div class="buttons">
      {actions.map(({ id, label, primary }) => (
        <Button key={id} id={`action-${id}`} label={label} primary={primary} onClick={() => act(id)} />
      ))}
    </div>
  );
}

function validity(id: string, { invalid }: Props['view']) {
  return id === invalid ? { 'aria-invalid': true, 'aria-errormessage': 'error' } : {};
}

function withValues(answers: Answers, values: Record<string, string>): Answers {
  return { ...answers, values: { ...answers.values, ...values } };
}

function Choices({ part, answers, change, view }: Props<'choices'>) {
  const { id, options } = part;
  const chosen = chosenValue(answers, id, options);
  const radio = (value: string, index: number) => (
    <input
      id={`${id}-${index}`}
      type="radio"
      name={id}
      checked={chosen === value}
      onChange={() => change(withValues(answers, { [id]: value }))}
    />
  );
  const field = part.typed && (
    <input
      id={typedId(id)}
      type="text"
      aria-label={part.typed.label}
      {...validity(typedId(id), view)}
      placeholder={part.typed.example}
      value={answers.values[typedId(id)] ?? ''}
      onInput={({ currentTarget }) =>
        change(withValues(answers, { [id]: typed, [typedId(id)]: currentTarget.value }))
      }
    />
  );
  if (options.length === 0) {
    return (
      <div class="field">
        <label for={typedId(id)}>{part.typed?.label}</label>
        {field}
      </div>
    );
  }
  return (
    <div class="choices" role="radiogroup" aria-label={part.label}>
      {part.captioned && <strong aria-hidden="true">{part.label}</strong>}
      {options.map(({ value, label, detail }, index) => (
        <label key={value} class="choice">
          {radio(value, index)}
          <span>
            <strong>{label}</strong> {index === 0 && <span class="badge">Recommended</span>}
            {detail && <small>{detail}</small>}
          </span>
        </label>
      ))}
      {part.typed && (
        <div class="choice">
          {radio(typed, options.length)}
          <span>
            <label for={`${id}-${options.length}`}>
              <strong>{part.typed.label}</strong>
            </label>
            {field}
          </span>
        </div>
      )}
    </div>
  );
}

function TextField({ part: { id, label, help, example, rows }, answers, change, view }: Props<'text'>) {
  const shared = {
    id,
    ...validity(id, view),
    placeholder: example,
    value: answers.values[id] ?? '',
    'aria-describedby': help ? `${id}-help` : undefined,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      change(withValues(answers, { [id]: currentTarget.value })),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {help && <small id={`${id}-help`}>{help}</small>}
      {rows > 1 ? (
        <textarea class="tall" {...shared} />
      ) : (
        <input type="text" class={rows === 0 ? 'short' : undefined} {...shared} />
      )}
    </div>
  );
}

function Toggle({ part: { id, label, help }, answers, change }: Props<'toggle'>) {
  return (
    <label class="toggle">
      <input
        id={id}
        type="checkbox"
        checked={Boolean(answers.values[id])}
        onChange={({ currentTarget }) =>
          change(withValues(answers, { [id]: currentTarget.checked ? 'yes' : '' }))
        }
      />
      <span>
        <strong>{label}</strong>
        <small>{help}</small>
      </span>
    </label>
  );
}
