import * as z from 'zod';

export function event<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({ type: z.literal(type), ...shape });
}

/** Identifies an agent call, and so its transcript. */
export const stepName = z.object({ lane: z.string(), round: z.int(), role: z.string() });

export const place = z.object({ path: z.string(), line: z.int().nullable() });
export type Place = z.infer<typeof place>;
