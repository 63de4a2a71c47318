import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { writeVersion } from '../../src/workspace/versions';
import { temporaryFolder } from '../support/folders';

describe('writing a version', () => {
  it('takes a name that is as long as the system allows', () => {
    const [folder, name] = [temporaryFolder(), '字'.repeat(85)];
    writeVersion(folder, name, { kind: 'file', content: Buffer.from('x') });
    assert.deepEqual(readdirSync(folder), [name]);
  });
});
