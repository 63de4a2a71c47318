import type { Launch, Mode } from '../run/mode';
import { sameName } from '../text/format';
import { parseDocument } from './document';
import { planFormat } from './keys';
import { type Reading, refuse } from './problems';

export interface ReadPlan extends Launch {
  mode: Mode;
  text: string;
  lineOf: (key: string) => number;
  has: (key: string) => boolean;
}

/** By mode, the user's values for keys that a plan leaves out. */
export type PlanDefaults = Readonly<Partial<Record<string, Record<string, unknown>>>>;

const pathKeys = ['deliverable', 'scope', 'carry', 'allow', 'forbid'];

/** Reads a plan file with the mode that it names. `exists` tells a file with a comma in its name from a list. */
export function readPlan(
  text: string,
  modes: readonly Mode[],
  defaults: PlanDefaults = {},
  exists: (path: string) => boolean = () => false,
): Reading<ReadPlan> {
  const document = parseDocument(text);
  if (!document.ok) return document;
  const { values, lineOf } = document.value.frontMatter;

  if (typeof values.gauntlet === 'number' && values.gauntlet > planFormat) {
    const message = `This plan has format ${values.gauntlet}, and this Gauntlet reads format ${planFormat}. Update Gauntlet.`;
    return refuse([{ line: lineOf('gauntlet'), message }]);
  }
  const mode = modes.find(({ id }) => typeof values.mode === 'string' && sameName(id, values.mode));
  if (!mode) {
    const fault = 'mode' in values ? `cannot be ${JSON.stringify(values.mode)}` : 'is missing';
    const choices = modes.map(({ id }) => `\`mode: ${id}\``).join(' or ');
    return refuse([{ line: lineOf('mode'), message: `\`mode\` ${fault}. Write ${choices}.` }]);
  }
  const single = pathKeys.flatMap((key) => {
    const value = values[key];
    return typeof value === 'string' && value.includes(',') && exists(value) ? [[key, [value]] as const] : [];
  });
  const frontMatter = { lineOf, values: { ...defaults[mode.id], ...values, ...Object.fromEntries(single) } };
  const launch = mode.readPlan({ ...document.value, frontMatter });
  return launch.ok
    ? {
        ok: true,
        value: { ...launch.value, mode, text: document.value.source, lineOf, has: (key) => key in values },
      }
    : launch;
}
