/** The critics that Gauntlet knows, each with what it looks for. */
export const critics = {
  interaction:
    'Interaction: whether a newcomer gets their job done without thought. States, feedback, errors, keyboard, and the narrow window.',
  visuals:
    'Brand and visuals: hierarchy, type, spacing, colour and consistency, and whether it has a character of its own.',
  architecture:
    'Architecture: whether each part has one job, which way dependencies point, and what the next likely change would cost.',
  'developer-experience':
    'Developer experience: whether a caller can guess it. Names, defaults, errors that say what to do, consistency, examples.',
  voice:
    'Voice: whether every string is clear, brief and in one voice, and tells its reader what to do next.',
  localisation:
    'Localisation: what breaks in translation. Joined fragments, plurals, idioms, length, dates and numbers.',
  review: 'Code review: correctness on awkward input, error handling, tests, names and dead code.',
  security:
    'Security: where outside input goes, who may do what, and where secrets or personal data could leak.',
  generalist: 'The whole: whether it does its job for its audience, and what they would stumble on first.',
  'trend-scout':
    'You are the trend scout, and deliberately strict. You know the best current work of this kind, and hold this against it. Start at 85, and move only for a reason. Give 99 only to work that you would copy.',
};
export type KnownCritic = keyof typeof critics;

export const kinds = ['interface', 'api', 'copy', 'code', 'security', 'mixed'] as const;
export type Kind = (typeof kinds)[number];

const specialists: Record<Kind, [KnownCritic, KnownCritic]> = {
  interface: ['interaction', 'visuals'],
  api: ['architecture', 'developer-experience'],
  copy: ['voice', 'localisation'],
  code: ['architecture', 'review'],
  security: ['security', 'architecture'],
  mixed: ['generalist', 'visuals'],
};

export function trioFor(kind: Kind): KnownCritic[] {
  return [...specialists[kind], 'trend-scout'];
}

export function isKnownCritic(name: string): name is KnownCritic {
  return Object.hasOwn(critics, name);
}

/** A critic's name in progress lines, which is also its lane's id. A critic defined in a file is named after the file. */
export function nameOf(critic: string): string {
  const stem = critic.replace(/^.*\/|\.md$/gi, '').toLowerCase();
  return stem.replace(/[^a-z0-9]+/g, '-').replace(/^-|-$/g, '') || 'critic';
}
