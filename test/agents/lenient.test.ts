import assert from 'node:assert/strict';
import * as z from 'zod';
import { withSlipsCorrected } from '../../src/agents/tools/lenient';
import { itemStates, project } from '../support/project';
import { call, defect } from '../support/scripts';

const form = z.object({
  defects: z.array(z.object({ problem: z.string(), line: z.int().nullable() })),
});
const clean = { defects: [{ problem: '42', line: 7 }] };

describe("A slip in a tool's input", () => {
  const corrected = {
    'a list as a JSON string': [{ defects: JSON.stringify(clean.defects) }, clean],
    'a number as a string, beside a string that looks like a number': [
      { defects: [{ problem: '42', line: '7' }] },
      clean,
    ],
    'one inside the other': [{ defects: '[{"problem":"42","line":"7"}]' }, clean],
    'the whole input as a string': [JSON.stringify(clean), clean],
    'a nullable field left out': [
      { defects: [{ problem: 'x' }] },
      { defects: [{ problem: 'x', line: null }] },
    ],
  };
  for (const [name, [given, meant]] of Object.entries(corrected))
    it(`is corrected: ${name}`, () => assert.deepEqual(withSlipsCorrected(form, given), meant));

  for (const given of [
    {},
    { defects: null },
    { defects: '' },
    { defects: 'none' },
    { defects: 'null' },
    { defects: '{}' },
  ])
    it(`is never "no defects": ${JSON.stringify(given)}`, () =>
      assert.equal(form.safeParse(withSlipsCorrected(form, given)).success, false));

  it('costs a run no request, and keeps the defect', async () => {
    const defects = JSON.stringify([{ ...defect('R3', 'docs/faq.md'), line: '1' }]);
    const critic = ({ lane, round }) => lane === 'faq' && round === 1 && call('submit_critique', { defects });
    const work = await project({ script: { critic } });
    assert.equal(itemStates(await work.run()).R3, 'closed');
    assert.equal(work.standIn.of('faq/1/critic').length, 1);
    assert.match(work.standIn.of('faq/2/builder')[0].latest, /R3 falls short/);
  });
});
