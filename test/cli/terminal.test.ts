import assert from 'node:assert/strict';
import { never, project, until } from '../support/project';
import { defect, stubbornCritic, submitCritique } from '../support/scripts';
import { inTerminal, keys } from '../support/terminal';

describe('a run in a terminal', function () {
  this.timeout(120_000);

  it('shows a live board with cost and time, which Ctrl+C takes away', async () => {
    const work = await project({ plan: { keys: { budget_usd: 5 } }, script: { critic: never } });
    const terminal = inTerminal(work, 'run', 'plan.md');
    await terminal.shows(
      /running · \$0\.\d\d of \$5\.00 · 0:0[1-9] · Ctrl\+C pauses\n +guide +round 1 +0\/2 closed +\w/,
    );
    terminal.press(keys.interrupt);
    assert.equal(await terminal.code, 130);
    assert.doesNotMatch(terminal.text(), /Ctrl\+C pauses/);
    assert.match(terminal.text(), /^Run \d[^]*PAUSED/);
  });

  it("asks a stall there and then, shows a critic's escapes as nothing, and goes on to win", async () => {
    const critic = ({ lane, round }) =>
      submitCritique(
        ...(lane === 'faq' && round <= 3 ? [defect('R3', 'docs/faq.md', 'Too \x1b]0;owned\x07vague.')] : []),
      );
    const work = await project({ script: { critic } });
    const terminal = inTerminal(work, 'run', 'plan.md');
    await terminal.asks(/R3 of faq[^]*● Decide Later/);
    await terminal.pick('Finish');
    await terminal.pick('Back');
    await terminal.pick('New Angle');
    await terminal.answer(/./, 'Try a table.');
    assert.deepEqual([await terminal.code, terminal.titles], [0, []]);
    assert.match(terminal.text(), /Still wrong:\n- R3 .*Too .*vague[^]*: WON/);
    assert.match(work.standIn.of('faq/4/builder')[0].text, /Try a table\./);
  });

  it('exits as in a pipe when a decision is put off, asks again on resume, and takes an answer from elsewhere [long]', async () => {
    const work = await project({ script: { critic: stubbornCritic } });
    const first = inTerminal(work, 'run', 'plan.md');
    await first.pick('Decide Later');
    assert.equal(await first.code, 3);
    assert.match(first.text(), /gauntlet decide d1 keep-going/);

    const second = inTerminal(work, 'resume');
    await second.asks(/R3 of faq/);
    second.press(keys.interrupt);
    assert.equal(await second.code, 130);

    const third = inTerminal(work, 'resume');
    await third.asks(/R3 of faq/);
    await until(() => work.board().state === 'waiting');
    await work.decide('d1', 'keep-going');
    assert.equal(await third.code, 0);
  });

  it('asks nothing with --json', async () => {
    const work = await project({ script: { critic: stubbornCritic } });
    assert.equal(await inTerminal(work, 'run', 'plan.md', '--json').code, 3);
  });
});
