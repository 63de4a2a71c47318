import { longRun, won } from './long-run';

async function measure(minutesPerRound) {
  let round = 1;
  const work = await longRun({
    before: (request) => void (round = Math.max(round, request.round + Number(request.role === 'critic'))),
  });
  work.standIn.now = () => Date.now() + round * minutesPerRound * 60_000;
  await won(work.spawn(['run', 'plan.md']));

  const { requests } = work.standIn;
  const total = (field) =>
    requests.reduce((sum, { role, usage }) => sum + (role === 'builder' ? usage[field] : 0), 0);
  const read = total('cache_read_input_tokens');
  const share = read / (read + total('cache_creation_input_tokens') + total('input_tokens'));
  const judges = requests.filter(({ role }) => role === 'critic' || role === 'panelist');
  return [`${(100 * share).toFixed(1)}%`, judges.length / new Set(judges.map(({ step }) => step)).size];
}

export async function cache() {
  return {
    title: '4 aspects, 5 rounds, 8 tool turns a build, 4 KB a tool result',
    head: ['Between two builds', "Cache reads, of the builders' input", 'Requests for each judge'],
    rows: [
      ['No wait', ...(await measure(0))],
      ['20 minutes', ...(await measure(20))],
    ],
  };
}
