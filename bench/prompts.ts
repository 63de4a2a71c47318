import { eventfulProject, kindsOfRun } from '../test/support/eventful';

/** The stand-in holds every request of every test to the same limit, which covers the roles that are missing here. */
export async function prompts() {
  const rows = [];
  for (const id of kindsOfRun) {
    const work = await eventfulProject(id);
    await work.run();
    const largest = new Map();
    for (const { role, fixedBytes } of work.standIn.requests)
      largest.set(role, Math.max(largest.get(role) ?? 0, fixedBytes));
    rows.push([id, [...largest].map(([role, bytes]) => `${role} ${(bytes / 1000).toFixed(1)}`).join(', ')]);
  }
  return {
    title: 'System prompt and tool schemas as sent, with commands on',
    head: ['Mode', 'KB for each role'],
    rows,
  };
}
