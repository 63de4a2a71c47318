import assert from 'node:assert/strict';
import { temporaryFolder } from '../support/folders';
import { project } from '../support/project';
import { call } from '../support/scripts';

const doctor = () => call('confirm', { colour: 'green' });

describe('gauntlet doctor', () => {
  it('tries git, the key, the model, the sandbox and the browser, with one request', async () => {
    const work = await project({ script: { doctor } });
    const { code, stdout } = await work.cli('doctor');
    assert.match(
      stdout,
      /^Git: ok. Found git version .*\nModel: ok. claude-opus-5-5 called a tool, and saw a picture.\nSandbox: ok.*\nBrowser: ok. Version \d+.*\n\nGauntlet is ready.\n$/,
    );
    assert.equal(code, 0);
    assert.deepEqual(
      work.standIn.requests.map(({ pictures }) => Object.keys(pictures).length),
      [1],
    );
  });

  const bare = () => ({ PATH: temporaryFolder(), GAUNTLET_BROWSER: 'no-such-browser' });

  it('says how to mend each on a machine that has none', async () => {
    const work = await project();
    const { code, stdout } = await work.spawn(['doctor'], { ...bare(), ANTHROPIC_API_KEY: '' }).finished;
    assert.match(stdout, /^Git: failed.*Install git 2.32/m);
    assert.match(stdout, /^Key: failed.*Set ANTHROPIC_API_KEY.*\nModel: not tested/m);
    assert.match(stdout, /^Sandbox: missing.*Install bubblewrap/m);
    assert.match(stdout, /^Browser: missing.*GAUNTLET_BROWSER/m);
    assert.match(stdout, /Gauntlet cannot run yet/);
    assert.equal(code, 2);
  });

  it('is ready without a browser, and says for which runs', async () => {
    const work = await project({ script: { doctor } });
    const { code, stdout } = await work.spawn(['doctor'], { GAUNTLET_BROWSER: '/bin/false' }).finished;
    assert.match(stdout, /^Browser: missing. The browser .* does not start.*Update it/m);
    assert.match(stdout, /ready, except for runs that need a browser/);
    assert.equal(code, 0);
  });

  const noCredit = { status: 400, type: 'invalid_request_error', message: 'Your credit balance is too low' };
  const faults = {
    'a wrong key': [{ key: 'wrong' }, /Key: failed. The API key was refused.*Set a valid key/],
    'an account without credit': [{ reply: noCredit }, /Model: failed.*no credit.*Add credit/],
    'a model that calls no tool': [{ reply: { text: 'Green.' } }, /Model: failed.*without calling the tool/],
    'a model that is not shown the picture': [
      { reply: call('confirm', { colour: 'none' }) },
      /Model: ok.*\nPictures: missing/,
    ],
    'a server that is down': [{ down: true }, /Model: failed.*ECONNREFUSED.*Check the base URL/],
  };
  for (const [name, [{ key, reply, down }, expected]] of Object.entries(faults)) {
    it(`tells ${name} from other faults`, async () => {
      const work = await project({ script: { doctor: () => reply } });
      if (down) await work.standIn.close();
      const env = { ...bare(), ...(key && { ANTHROPIC_API_KEY: key }) };
      assert.match((await work.spawn(['doctor'], env).finished).stdout, expected);
    });
  }
});
