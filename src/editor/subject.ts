import * as z from 'zod';
import { location } from '../core/view/board';

const subject = z.object({
  run: z.string(),
  lane: z.string().optional(),
  decision: z.string().optional(),
  location: location.optional(),
  host: z.string().optional(),
});
/** What a command is about. Every row of the tree is one, and so is the argument of every button. */
export type Subject = z.infer<typeof subject>;

export function subjectOf(argument: unknown): Subject | undefined {
  return subject.safeParse(argument).data;
}
