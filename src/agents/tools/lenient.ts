import type * as z from 'zod';

/**
 * Corrects the slips of form that have one meaning, which some models and gateways make: a list, object, number or
 * boolean sent as a JSON string, and a field left out that may be null. Input that still does not fit is returned as it is.
 */
export function withSlipsCorrected(schema: z.ZodType, input: unknown): unknown {
  const tried = new Set<string>();
  let corrected = input;
  for (;;) {
    const { error } = schema.safeParse(corrected);
    if (!error) return corrected;
    const paths = error.issues
      .filter(
        ({ code, path }) =>
          (code === 'invalid_type' || code === 'invalid_union') && !tried.has(JSON.stringify(path)),
      )
      .map(({ path }) => path);
    if (paths.length === 0) return input;
    for (const path of paths) {
      tried.add(JSON.stringify(path));
      corrected = correctAt(corrected, path);
    }
  }
}

function correctAt(value: unknown, [key, ...rest]: readonly PropertyKey[]): unknown {
  if (key === undefined) return typeof value === 'string' ? fromJson(value) : (value ?? null);
  if (typeof value !== 'object' || value === null) return value;
  const inner = correctAt(Reflect.get(value, key), rest);
  return Array.isArray(value) ? value.with(Number(key), inner) : { ...value, [key]: inner };
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
