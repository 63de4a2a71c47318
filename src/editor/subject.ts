import * as z from 'zod';
import { location } from '../core/view/board';

const subject = z.object({
  run: z.string(),
  lane: z.string().optional(),
  decision: z.string().optional(),
  location: location.optional(),
  host: z.string().optional(),
});
/** The run, and the part of it, that a command acts on. Tree rows and buttons pass this as the command's argument. */
export type Subject = z.infer<typeof subject>;

export function subjectOf(argument: unknown): Subject | undefined {
  return subject.safeParse(argument).data;
}
