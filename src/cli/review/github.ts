import { withoutControls } from '../../core/text/format';
import type { Finding } from './findings';

const commands = { critical: 'error', important: 'warning', minor: 'notice' };

const inMessage = (text: string) => withoutControls(text).replace(/[%\r\n]/g, encodeURIComponent);
const inProperty = (text: string) => inMessage(text).replace(/[:,]/g, encodeURIComponent);

/** The workflow command with which GitHub Actions marks a finding's line. No text in it can end it, or start another. */
export function toAnnotation({ id, severity, title, details, path, line }: Finding): string {
  const properties = Object.entries({ file: path, line, title: `${id} (${severity})` }).flatMap(
    ([key, value]) => (value === null ? [] : `${key}=${inProperty(String(value))}`),
  );
  return `::${commands[severity]} ${properties.join(',')}::${inMessage(`${title}\n${details}`)}\n`;
}
