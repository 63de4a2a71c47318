import '@vscode-elements/elements/dist/vscode-button/index.js';
import '@vscode-elements/elements/dist/vscode-progress-ring/index.js';
import type { ComponentChildren, HTMLAttributes } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { sequenceOf } from '../core/media/presentation';
import type { Shown } from '../core/view/wizard';

declare module 'preact' {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- JSX elements can only be declared this way.
  namespace JSX {
    interface IntrinsicElements {
      'vscode-button': HTMLAttributes<HTMLElement> & { secondary?: boolean };
      'vscode-progress-ring': HTMLAttributes<HTMLElement>;
    }
  }
}

export function Icon({ name }: { name: string }) {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface ButtonProps {
  id?: string;
  label: string;
  primary?: boolean;
  onClick: () => void;
}

export function Button({ id, label, primary, onClick }: ButtonProps) {
  return (
    <vscode-button id={id} secondary={!primary} onClick={onClick}>
      {label}
    </vscode-button>
  );
}

type IconButtonProps = ButtonProps & { icon: string; disabled?: boolean };

/** A disabled one stays focusable, so that moving a row to the end of its list does not lose the focus. */
export function IconButton({ id, icon, label, disabled, onClick }: IconButtonProps) {
  return (
    <button
      id={id}
      type="button"
      class="icon-button"
      title={label}
      aria-label={label}
      aria-disabled={disabled}
      onClick={disabled ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

export function List({ entries }: { entries: string[] }) {
  return (
    <ul>
      {entries.map((entry, index) => (
        <li key={index}>{entry}</li>
      ))}
    </ul>
  );
}

export function Warnings({ entries }: { entries: string[] }) {
  return entries.length === 0 ? null : (
    <div class="banner warning" role="note" aria-label="Warnings">
      <Icon name="warning" />
      {entries.length === 1 ? <span>{entries[0]}</span> : <List entries={entries} />}
    </div>
  );
}

interface DocumentsProps<Document> {
  title: string;
  documents: Document[];
  /** What stands between the title and the documents, and under each. */
  children?: ComponentChildren;
  footer?: (document: Document) => ComponentChildren;
}

export function Documents<Document extends Shown>({
  title,
  documents,
  children,
  footer,
}: DocumentsProps<Document>) {
  const [tick, setTick] = useState<number | null>(null);
  useEffect(() => {
    const timer = tick === null ? undefined : setTimeout(() => setTick(tick + 1), frameMs);
    return () => clearTimeout(timer);
  }, [tick]);
  const hasFrames = documents.some(({ pictures }) => pictures?.some(({ name }) => sequenceOf(name)));
  return documents.length === 0 ? null : (
    <section>
      <h2>{title}</h2>
      {children}
      {hasFrames && (
        <div class="buttons">
          <Button
            label={tick === null ? 'Play the Frames' : 'Stop'}
            onClick={() => setTick(tick === null ? 0 : null)}
          />
        </div>
      )}
      <div class="documents side-by-side">
        {documents.map((document) => (
          <figure key={document.label}>
            {documents.length > 1 && <figcaption>{document.label}</figcaption>}
            <Content {...(tick === null ? document : atTick(document, tick))} />
            {footer?.(document)}
          </figure>
        ))}
      </div>
    </section>
  );
}

const frameMs = 450;

/** Only the frame of each sequence that is due, so that all sides play in step. */
function atTick({ label, pictures = [] }: Shown, tick: number): Shown {
  const isDue = ({ name }: { name: string }) => {
    const frames = pictures.filter((other) => sequenceOf(other.name) === sequenceOf(name));
    return sequenceOf(name) !== undefined && frames[tick % frames.length]?.name === name;
  };
  return { label, text: '', pictures: pictures.filter(isDue) };
}

function Content({ label, text, pictures = [] }: Shown) {
  return (
    <>
      {(text.trim() !== '' || pictures.length === 0) && (
        <pre tabIndex={0} role="group" aria-label={label}>
          {text.trim() === '' ? <span class="quiet">Nothing yet.</span> : text}
        </pre>
      )}
      {pictures.length > 0 && (
        <div class="pictures" tabIndex={0} role="group" aria-label={`${label}: pictures`}>
          {pictures.map(({ name, source }, index) => (
            <img key={index} src={source} alt={name} title={name} loading="lazy" />
          ))}
        </div>
      )}
    </>
  );
}
