import '@vscode-elements/elements/dist/vscode-button/index.js';
import '@vscode-elements/elements/dist/vscode-progress-ring/index.js';
import type { HTMLAttributes } from 'preact';
import type { Shown } from '../core/view/wizard';

declare module 'preact' {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- JSX elements can only be declared this way.
  namespace JSX {
    interface IntrinsicElements {
      'vscode-button': HTMLAttributes<HTMLElement> & { secondary?: boolean; disabled?: boolean };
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
  disabled?: boolean;
  onClick: () => void;
}

export function Button({ id, label, primary, disabled, onClick }: ButtonProps) {
  return (
    <vscode-button id={id} secondary={!primary} disabled={disabled ?? false} onClick={onClick}>
      {label}
    </vscode-button>
  );
}

/** When it cannot act it stays focusable, so that moving a row to the end of its list does not lose the focus. */
export function IconButton({ id, icon, label, disabled, onClick }: ButtonProps & { icon: string }) {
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

export function Documents({ documents }: { documents: Shown[] }) {
  return (
    <div class="documents">
      {documents.map(({ label, text, pictures = [] }) => (
        <figure key={label}>
          {documents.length > 1 && <figcaption>{label}</figcaption>}
          {(text.trim() !== '' || pictures.length === 0) && (
            <pre tabIndex={0} role="group" aria-label={label}>
              {text.trim() === '' ? <span class="quiet">Nothing yet.</span> : text}
            </pre>
          )}
          {pictures.length > 0 && (
            <div class="pictures" tabIndex={0} role="group" aria-label={`${label}: pictures`}>
              {pictures.map(({ name, source }) => (
                <img key={name} src={source} alt={name} title={name} loading="lazy" />
              ))}
            </div>
          )}
        </figure>
      ))}
    </div>
  );
}
