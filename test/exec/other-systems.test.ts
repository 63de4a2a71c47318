import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileDenials } from '../../src/exec/helper/denials';
import { callsPip } from '../../src/exec/macos';
import { quotePath } from '../../src/exec/quote';
import { unfitForCmd, whyNotForCmd } from '../../src/exec/windows';
import { findAgent, launchOf } from '../../src/models/coding-agents/find';
import { withVariables } from '../support/commands';
import { temporaryFolder } from '../support/folders';
import { repositoryRoot } from '../support/project';

/** Nothing here runs on macOS or Windows. It checks what Gauntlet would hand to them. */

const closed = { hosts: [], serves: false, usesPip: false };

describe('on macOS', () => {
  /** The real library, told that it is on macOS, writes the profile for each network in turn, as in a run. */
  function profilesFor(networks) {
    const script = `
      import { createRequire } from 'node:module';
      import { SandboxManager } from '@anthropic-ai/sandbox-runtime';
      const { configFor, scriptFor } = createRequire(process.cwd() + '/')('./src/exec/helper/sandbox.ts');
      Object.defineProperty(process, 'platform', { value: 'darwin' });
      await SandboxManager.initialize(configFor(${JSON.stringify(closed)}));
      const profiles = [];
      for (const network of ${JSON.stringify(networks)}) {
        SandboxManager.updateConfig(configFor(network));
        const job = { command: 'true', folder: '.', env: {} };
        profiles.push((await SandboxManager.wrapWithSandbox('true', 'bash')) + scriptFor(job, network));
      }
      await SandboxManager.reset();
      console.log(JSON.stringify(profiles));`;
    const args = ['--require', 'tsx/cjs', '--input-type=module', '-e', script];
    return JSON.parse(execFileSync(process.execPath, args, { cwd: repositoryRoot, encoding: 'utf8' }));
  }

  it("the sandbox's profile opens trustd and the loopback only for a run that needs them", () => {
    const cases = [
      [{}, []],
      [{ hosts: ['pypi.org'], usesPip: true }, ['trustd']],
      [{ usesPip: true }, []],
      [{ hosts: ['proxy.golang.org', 'localhost:8080'] }, []],
      [{ hosts: ['localhost'] }, ['listen', 'connect']],
      [{ serves: true }, ['listen', 'connect']],
    ];
    const rules = {
      trustd: '(global-name "com.apple.trustd.agent")',
      listen: '(allow network-bind (local ip "*:*"))',
      connect: '(allow network-outbound (remote ip "localhost:*"))',
    };
    const profiles = profilesFor(cases.map(([network]) => ({ ...closed, ...network })));
    assert.deepEqual(
      profiles.map((profile) => Object.keys(rules).filter((name) => profile.includes(rules[name]))),
      cases.map(([, opened]) => opened),
    );
    assert.match(profiles[3], /SSL_CERT_FILE=[^]*sandbox-exec[^]*GODEBUG='x509sslcertoverrideplatform=1'/);
    assert.match(profiles[4], /export NO_PROXY='localhost,/);
  });

  it("pip is told from uv's", () => {
    const commands = [
      '.venv/bin/pip install -e .',
      'python3 -m pip install x',
      'uv pip install x',
      'npm run pipeline',
    ];
    assert.deepEqual(
      commands.map((command) => callsPip([null, command])),
      [true, true, false, false],
    );
  });

  const job = { filePolicy: { hidden: [], readable: [], writable: [], readOnly: [] } };
  const denialOf = (output, network = closed, platform = 'darwin') =>
    fileDenials(job, output, network, platform)[0];

  it('a test that cannot listen gives a host that the user can allow', () => {
    const outputs = [
      'Error: listen EPERM: operation not permitted 127.0.0.1',
      'panic: httptest: failed to listen on a port: listen tcp6 [::1]:0: bind: operation not permitted',
      '    self.socket.bind(self.server_address)\nPermissionError: [Errno 1] Operation not permitted',
    ];
    for (const output of outputs) {
      assert.equal(denialOf(output).host, 'localhost');
      assert.match(denialOf(output).text, /opens every port of this machine/);
      assert.notEqual(denialOf(output, { ...closed, hosts: ['localhost'] })?.host, 'localhost');
      assert.notEqual(denialOf(output, closed, 'linux')?.host, 'localhost');
    }
    assert.match(
      denialOf('Error: listen EPERM: operation not permitted /tmp/tsx/1.pipe').text,
      /^Unix sockets/,
    );
  });

  it('a certificate that could not be checked is explained', () => {
    assert.match(denialOf('tls: failed to verify certificate: x509: OSStatus -26276').text, /Go 1.27/);
    assert.match(
      denialOf("SSLError(SSLCertVerificationError('OSStatus -26276'))").text,
      /setup or checks call it/,
    );
  });
});

describe('on Windows', () => {
  it('a command is refused if cmd.exe would run only a part of it', () => {
    assert.equal(whyNotForCmd('node -e "console.log(1 > 0)" && echo %CD%\n'), undefined);
    assert.match(whyNotForCmd('npm run lint\r\nnpm test'), /only one line/);
    assert.match(whyNotForCmd(`echo ${'a'.repeat(8000)}`), /at most 8000 characters/);
    const commands = { mode: 'unconfined', setup: 'npm ci', checks: [{ run: 'npm run lint\nnpm test' }] };
    assert.equal(unfitForCmd(commands, null).key, 'checks');
    assert.equal(unfitForCmd({ ...commands, mode: 'off' }, null), undefined);
  });

  it('a path to type is in double quotes', () => {
    assert.equal(quotePath('my plans\\a.md', 'win32'), '"my plans\\a.md"');
  });

  it('a coding agent that npm installed is started without its batch file', () => {
    const folder = temporaryFolder({
      'one.cmd': 'IF EXIST "%dp0%\\node.exe" (\r\n)\r\n"%_prog%"  "%dp0%\\node_modules\\one\\cli.js" %*\r\n',
      'two.cmd': '"%dp0%\\node_modules\\two\\two.exe"   %*\r\n',
      'three.cmd': 'echo %*\r\n',
      'node_modules/one/cli.js': '',
      'node_modules/two/two.exe': '',
    });
    withVariables({ PATH: folder });
    const launch = (name) => launchOf(findAgent(name, 'win32'), 'win32');
    assert.deepEqual(launch('one'), ['node.exe', join(folder, 'node_modules/one/cli.js')]);
    assert.deepEqual(launch('two'), [join(folder, 'node_modules/two/two.exe')]);
    assert.equal(findAgent('three', 'win32'), undefined);
    assert.equal(findAgent('one', 'linux'), undefined);
  });
});
