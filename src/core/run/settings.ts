import * as z from 'zod';
import { tokenKinds } from './cost';
import type { Roles } from './mode';

export const efforts = ['low', 'medium', 'high', 'xhigh', 'max'] as const;

export const modelChoice = z.object({
  model: z.string().trim().min(1),
  effort: z.enum(efforts),
});
export type ModelChoice = z.infer<typeof modelChoice>;

/** How a run uses models and this machine. It comes from the user's settings, never from a plan, and holds no secret. */
export const runSettings = z.object({
  default: modelChoice,
  roles: z.record(z.string(), modelChoice.partial()),
  /** For the roles that give a verdict. Which they are depends on the mode, so `forMode` moves this into `roles`. */
  judges: modelChoice.partial().optional(),
  /** By model id. These come before the prices that Gauntlet ships with. */
  prices: z.record(z.string(), tokenKinds),
  concurrency: z.int().positive(),
  /** Null to look for one. */
  browser: z.string().nullable(),
});
export type RunSettings = z.infer<typeof runSettings>;

export const defaultSettings: RunSettings = {
  default: { model: 'claude-opus-5-5', effort: 'high' },
  roles: {},
  prices: {},
  concurrency: 8,
  browser: null,
};

export function modelFor(settings: RunSettings, role: string): ModelChoice {
  const own = settings.roles[role];
  return { model: own?.model ?? settings.default.model, effort: own?.effort ?? settings.default.effort };
}

/** The settings of a run whose mode has these roles. A role's own choice comes before the judges', and `judgeModel` before both. */
export function forMode(
  { judges, ...settings }: RunSettings,
  roles: Roles,
  judgeModel?: string,
): RunSettings {
  if (!judges && judgeModel === undefined) return settings;
  const chosen = Object.keys(roles)
    .filter((role) => roles[role] === 'decides')
    .map(
      (role) =>
        [
          role,
          { ...judges, ...settings.roles[role], ...(judgeModel !== undefined && { model: judgeModel }) },
        ] as const,
    );
  return { ...settings, roles: { ...settings.roles, ...Object.fromEntries(chosen) } };
}

export function modelsInUse({ default: usual, judges, roles }: RunSettings): string[] {
  return [...new Set([usual, judges, ...Object.values(roles)].flatMap((choice) => choice?.model ?? []))];
}

/** Stands where a model's id would, in a run whose replies come from the demo's script. */
export const scriptedModel = 'scripted';

/** A model that VS Code provides is named `vscode:<vendor>/<id>`. It needs no key, and takes no effort. */
export const editorModelPrefix = 'vscode:';

export function isEditorModel(model: string): boolean {
  return model.startsWith(editorModelPrefix);
}
