import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { paragraphs } from '../../../src/core/text';
import { writeFiles } from '../../support/folders';
import { project } from '../../support/project';
import { defect, prefersReference, submitCritique } from '../../support/scripts';

const folder = join(__dirname, 'snapshots');

/** A request as its agent reads it. */
function render({ body, text }) {
  const tools = body.tools.map(
    ({ name, description, input_schema }) => `${name}: ${description}\n${JSON.stringify(input_schema)}`,
  );
  return `${paragraphs('=== tools', ...tools, '=== system', body.system[0].text, '=== messages', text)}\n`;
}

describe('the prompts', () => {
  it('are as in their snapshots, which UPDATE_SNAPSHOTS=1 writes anew', async () => {
    const script = {
      critic: ({ step }) =>
        step === 'guide/1/critic' && submitCritique(defect('R2', 'docs/guide.md', '--json has no example.')),
      panelist: (request) => request.step === 'panel-1/1/panelist' && prefersReference(request),
    };
    const { run, standIn } = await project({
      script,
      plan: { keys: { audience: 'New users of a tool.' } },
      files: { 'AGENTS.md': 'Use British spelling.' },
    });
    await run();
    const requests = {
      builder: standIn.of('guide/3/builder')[0],
      critic: standIn.of('guide/3/critic')[0],
      integrator: standIn.of('integration/1/integrator')[0],
      'merge-critic': standIn.of('integration/1/critic')[0],
      panelist: standIn.requests.findLast(
        ({ lane, files }) => lane === 'panel-2' && files['A/document.md'].includes('quokka'),
      ),
    };
    for (const [name, request] of Object.entries(requests)) {
      if (process.env.UPDATE_SNAPSHOTS) writeFiles(folder, { [`${name}.txt`]: render(request) });
      assert.equal(render(request), readFileSync(join(folder, `${name}.txt`), 'utf8'));
    }
  });
});
