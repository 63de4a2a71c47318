import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { withVariables } from './commands';
import { git, temporaryFolder, writeFiles } from './folders';

/** It knows the few calls that Gauntlet makes, and fails on any other. The bot says one thing for each push. */
const program = `#!/usr/bin/env node
const fs = require('node:fs');
const { execFileSync } = require('node:child_process');
const args = process.argv.slice(2);
const { remote, reviews } = require('./world.json');
const earlier = fs.readFileSync(__dirname + '/calls', 'utf8');
fs.appendFileSync(__dirname + '/calls', args.join(' ') + '\\n');
const url = 'https://example.com/o/r/pull/7';
const pushes = () => execFileSync('git', ['log', '-g', '--format=%H', 'paging'], { cwd: remote }).toString().trim().split('\\n').reverse();
const user = { login: 'greptile-apps[bot]', type: 'Bot' };
const answers = {
  'pr list': () => JSON.stringify(earlier.includes('pr create') ? [{ number: 7, url, title: 'Paging', body: '', isCrossRepository: false }] : []),
  'pr create': () => url,
  'pr comment': () => '',
  'api repos/{owner}/{repo}/pulls/7': () => {
    const { score, inDescription } = reviews[pushes().length - 1];
    const footer = '<sub>Reviews (1): Last reviewed commit: ["Page"](https://example.com/o/r/commit/' + pushes().at(-1) + ')</sub>';
    return 'A score of 5/5 is our aim.' + (inDescription ? '<!-- greptile_comment -->\\n<h3>Confidence Score: ' + score + '/5</h3>\\n' + footer : '');
  },
  'api --paginate': () =>
    pushes().flatMap((commit_id, index) => {
      const { score, remark, inDescription } = reviews[index];
      const said = {
        'issues/7/comments': [{ id: 1, user: { login: 'greptile-fan', type: 'User' }, body: 'Score: 5/5' }],
        'pulls/7/reviews': [{ id: 10 + index, user, commit_id, body: inDescription ? '' : 'Confidence Score: ' + score + '/5' }],
        'pulls/7/comments': remark ? [{ id: 20 + index, user, commit_id, body: remark, path: 'src/pager.js', original_line: 3 }] : [],
      };
      return said[args[2].replace('repos/{owner}/{repo}/', '')].map((comment) => JSON.stringify(comment));
    }).join('\\n'),
};
console.log(answers[args.slice(0, 2).join(' ')]());
`;

/** Gives a repository a bare remote, and puts a stand-in for `gh` on PATH. */
export function withReviewBot(folder, reviews) {
  const [remote, programs] = [temporaryFolder(), temporaryFolder()];
  git(remote, 'init', '--quiet', '--bare');
  git(remote, 'config', 'core.logAllRefUpdates', 'true');
  git(folder, 'remote', 'add', 'origin', remote);
  writeFiles(programs, { gh: program, calls: '', 'world.json': JSON.stringify({ remote, reviews }) });
  chmodSync(join(programs, 'gh'), 0o755);
  withVariables({ PATH: `${programs}${delimiter}${process.env.PATH}` });
  return { remote, calls: () => readFileSync(join(programs, 'calls'), 'utf8') };
}
