import { withoutControls } from '../../core/text/format';
import type { Finding } from './findings';

const commands = { critical: 'error', important: 'warning', minor: 'notice' };

const inMessage = (text: string) => withoutControls(text).replace(/[%\r\n]/g, encodeURIComponent);
const inProperty = (text: string) => inMessage(text).replace(/[:,]/g, encodeURIComponent);

/** A line that GitHub Actions obeys. No text in it can end it, or start another. */
export function workflowCommand(
  name: string,
  properties: Record<string, string | number | null>,
  message: string,
): string {
  const given = Object.entries(properties).flatMap(([key, value]) =>
    value === null ? [] : `${key}=${inProperty(String(value))}`,
  );
  return `::${name} ${given.join(',')}::${inMessage(message)}\n`;
}

/** Marks a finding's line. */
export function toAnnotation({ id, severity, title, details, path, line }: Finding): string {
  return workflowCommand(
    commands[severity],
    { file: path, line, title: `${id} (${severity})` },
    `${title}\n${details}`,
  );
}
