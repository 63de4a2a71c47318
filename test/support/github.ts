import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { delimiter, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { withVariables } from './commands';
import { git, temporaryFolder } from './folders';
import { afterThisTest } from './hooks';

/**
 * A mock of GitHub for the real `gh`, which reaches it by its setting `http_unix_socket`, and for the real git, which
 * has it as its proxy. A request that it does not know fails the test. `gh` treats this host as it does github.com.
 */
const host = 'github.localhost';

export const dummyToken = 'ghs_dummy0token0of0the0tests';
export const addressOf = (repository) => `http://${host}/${repository}`;
export const workflowBot = { login: 'github-actions[bot]', type: 'Bot' };

const pageSize = 30;
const ownerOf = (repository) => repository.split('/')[0];

/** It has the repository `team/pager`, which takes all pull requests, and its fork `me/pager`. */
export async function startGitHub() {
  const root = temporaryFolder();
  const github = {
    canWrite: true,
    /** Each has `number`, `title`, `body`, `branch`, `from` (a repository), and may have `sha`. */
    pulls: [],
    /** By the path of their list, such as `issues/7/comments`. */
    comments: {},
    requests: [],
    folderOf: (repository) => join(root, repository),
    list: (path) => (github.comments[path] ??= []),
    /** Called before each request to the API is answered. */
    beforeAnswer: () => undefined,
    addRemote: (folder, name, repository) => git(folder, 'remote', 'add', name, addressOf(repository)),
  };
  for (const repository of ['team/pager', 'me/pager']) {
    git(root, 'init', '--quiet', '--bare', '--initial-branch=main', repository);
    git(github.folderOf(repository), 'config', 'core.logAllRefUpdates', 'true');
  }

  const faults = [];
  const serve = async (answer, ...where) => {
    const server = createServer(async (request, response) => {
      try {
        const url = new URL(request.url, `http://${request.headers.host}`);
        const { status = 200, headers, body } = answer(request, url, await buffer(request));
        response.writeHead(status, { 'content-type': 'application/json', ...headers });
        response.end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
      } catch (error) {
        faults.push(`${request.method} ${request.url}: ${error.message}`);
        response.writeHead(500).end();
      }
    });
    await once(server.listen(...where), 'listening');
    afterThisTest(() => server.close().closeAllConnections());
    return server.address();
  };
  const socket = await serve((...given) => answerApi(github, ...given), join(root, 'socket'));
  const { port } = await serve((...given) => answerGit(root, ...given), 0, '127.0.0.1');
  afterThisTest(() => assert.deepEqual(faults, []));

  const settings = temporaryFolder({
    'config.yml': `version: 1\nhttp_unix_socket: ${socket}\n`,
    // A push goes straight to the repository's folder.
    git: `[http]\nproxy = http://127.0.0.1:${port}\n[url "${root}/"]\npushInsteadOf = ${addressOf('')}\n`,
  });
  withVariables({
    GH_TOKEN: dummyToken,
    PATH: `${dirname(process.env.TEST_GH)}${delimiter}${process.env.PATH}`,
    GH_CONFIG_DIR: settings,
    GH_HOST: host,
    GIT_CONFIG_GLOBAL: join(settings, 'git'),
  });
  return github;
}

/** Fetches are served by git's own CGI program, and need the token, as a private repository's do. */
function answerGit(root, { method, headers }, url, input) {
  if (headers.authorization !== `Basic ${btoa(`x-access-token:${dummyToken}`)}`)
    return { status: 403, body: {} };
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: headers['git-protocol'],
    REQUEST_METHOD: method,
    PATH_INFO: url.pathname,
    QUERY_STRING: url.search.slice(1),
    CONTENT_TYPE: headers['content-type'],
  };
  const { stdout } = spawnSync('git', ['http-backend'], { env, input });
  const [, type] = /^Content-Type: (.*)/m.exec(stdout.toString());
  return { headers: { 'content-type': type }, body: stdout.subarray(stdout.indexOf('\r\n\r\n') + 4) };
}

function answerApi(github, { method, headers }, url, input) {
  const sent = input.length > 0 ? JSON.parse(input) : {};
  github.requests.push(`${method} ${url.pathname}`);
  if (headers.authorization !== `token ${dummyToken}`)
    return { status: 401, body: { message: 'Bad credentials' } };
  github.beforeAnswer();
  if (url.pathname === '/graphql') return { body: { data: answerQuery(github, sent) } };

  const [, path] = /^\/repos\/team\/pager\/(.*)/.exec(url.pathname);
  if (method === 'GET') {
    const pull = github.pulls.find(({ number }) => path === `pulls/${number}`);
    if (pull) return { body: pull };
    assert.match(path, /^(issues\/\d+\/comments|pulls\/\d+\/(reviews|comments))$/);
    const [page, all] = [Number(url.searchParams.get('page') ?? 1), github.list(path)];
    url.searchParams.set('page', page + 1);
    return {
      headers: page * pageSize < all.length ? { link: `<${url}>; rel="next"` } : {},
      body: all.slice((page - 1) * pageSize, page * pageSize),
    };
  }
  if (!github.canWrite) return { status: 403, body: { message: 'Resource not accessible by integration' } };
  assert.ok(sent.body.length <= 65_536, 'The body is too long');
  const all = Object.values(github.comments).flat();
  if (method === 'PATCH')
    return {
      body: Object.assign(
        all.find(({ id }) => path === `issues/comments/${id}`),
        sent,
      ),
    };
  assert.match(`${method} ${path}`, /^POST issues\/\d+\/comments$/);
  github.list(path).push({ id: 5_000_000_000 + all.length, user: workflowBot, ...sent });
  return { status: 201, body: github.list(path).at(-1) };
}

/** Answers GraphQL by the operation's name, with every field whatever was asked for. */
function answerQuery({ pulls, folderOf }, { query, variables = {} }) {
  const { owner, repo, name = repo, headBranch, input } = variables;
  const repository = `${owner}/${name}`;
  const nodeOf = (pull) => ({
    ...pull,
    id: `PR_${pull.number}`,
    url: `${addressOf('team/pager')}/pull/${pull.number}`,
    state: 'OPEN',
    baseRefName: 'main',
    headRefName: pull.branch,
    headRefOid: pull.sha,
    isCrossRepository: pull.from !== 'team/pager',
    headRepositoryOwner: pull.from && { login: ownerOf(pull.from) },
  });
  const ofBranch = (branch) => ({
    repository: {
      pullRequests: {
        nodes: pulls.filter((pull) => repository === 'team/pager' && pull.branch === branch).map(nodeOf),
      },
    },
  });
  const answers = {
    '{viewer{login}}': () => ({ viewer: { login: workflowBot.login } }),
    RepositoryInfo: () => ({
      repository: {
        id: repository,
        name,
        owner: { login: owner },
        nameWithOwner: repository,
        url: addressOf(repository),
        defaultBranchRef: { name: 'main' },
      },
    }),
    PullRequestList: () => ofBranch(headBranch),
    PullRequestForBranch: () => ofBranch(variables.headRefName),
    PullRequestByNumber: () => ({
      repository: {
        pullRequest: nodeOf(
          pulls.find(({ number }) => repository === 'team/pager' && number === variables.pr_number),
        ),
      },
    }),
    SearchType_enumValues: () => ({ SearchType: { enumValues: [{ name: 'ISSUE' }] } }),
    // As on GitHub, a search finds more than was meant.
    PullRequestSearch: () => ({ search: { nodes: pulls.map(nodeOf) } }),
    PullRequestCreate() {
      const [branch, fork] = input.headRefName.split(':').reverse();
      const from = fork ? `${fork}/pager` : input.repositoryId;
      assert.deepEqual([input.repositoryId, input.baseRefName], ['team/pager', 'main']);
      git(folderOf(from), 'rev-parse', '--verify', `refs/heads/${branch}`);
      pulls.push({ number: 7, title: input.title, body: input.body, branch, from });
      return { createPullRequest: { pullRequest: { id: 'PR_7', url: nodeOf(pulls.at(-1)).url } } };
    },
  };
  const operation = /(?:query|mutation) (\w+)/.exec(query)?.[1] ?? query;
  assert.ok(operation in answers, `Unknown query: ${query}`);
  return answers[operation]();
}

/** Has a bot review the pull request 7: it says one of `reviews` for each push of the branch `paging` to `repository`. */
export function addReviewBot(github, repository, reviews) {
  const user = { login: 'greptile-apps[bot]', type: 'Bot' };
  github
    .list('issues/7/comments')
    .push({ id: 1, user: { login: 'greptile-fan', type: 'User' }, body: 'Score: 5/5' });
  github.beforeAnswer = () => {
    const pull = github.pulls.find(({ number }) => number === 7);
    if (!pull) return;
    const pushes = git(github.folderOf(repository), 'log', '-g', '--format=%H', 'paging').trim().split('\n');
    const [commit_id, id] = [pushes[0], pushes.length];
    if (github.list('pulls/7/reviews').length === id) return;
    const { score, remark, inDescription } = reviews[id - 1];
    const footer = `<sub>Reviews (1): Last reviewed commit: ["Page"](${addressOf(repository)}/commit/${commit_id})</sub>`;
    pull.body = `A score of 5/5 is our aim.${inDescription ? `<!-- greptile_comment -->\n<h3>Confidence Score: ${score}/5</h3>\n${footer}` : ''}`;
    github
      .list('pulls/7/reviews')
      .push({ id: 10 + id, user, commit_id, body: inDescription ? '' : `Confidence Score: ${score}/5` });
    if (remark)
      github
        .list('pulls/7/comments')
        .push({ id: 20 + id, user, commit_id, body: remark, path: 'src/pager.js', original_line: 3 });
  };
}
