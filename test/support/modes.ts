import { stringify } from 'yaml';
import { commitAll, git, temporaryFolder, writeFiles } from './folders';
import { project } from './project';
import { call, write } from './scripts';

/** A small project with a planted bug, and plans and scripted replies for the modes other than the loop. */

export const pager = {
  buggy:
    '// How many pages a list needs.\n\nexports.pageCount = (items, size) => Math.floor(items / size) + 1;\n',
  fixed: '// How many pages a list needs.\n\nexports.pageCount = (items, size) => Math.ceil(items / size);\n',
  test: (items, pages) =>
    `require('node:assert').equal(require('../src/pager.js').pageCount(${items}, 20), ${pages});\n`,
};

const bodies = {
  review: '# Review of paging\n\n## Criteria\n\n- **C1** A list is split into pages.\n',
  self: '# Paging\n\n## Task\n\nMake paging right.\n\n## Criteria\n\n- **C1** Full pages are counted right.\n- **C2** An empty list has no pages.\n- **C3** The comment is true.\n',
  polish: '# Paging\n\n## Task\n\nPolish the pager.\n',
  agree:
    '# Paging\n\n## Problem\n\n- **Who:** Support staff\n- **How:** They see an empty last page\n\n## Goal\n\nNo page is empty.\n\n## Criteria\n\n- **C1** 40 items make 2 pages.\n',
};

export function planOf(mode, keys = {}, body = bodies[mode]) {
  const own = { self: { deliverable: 'src/pager.js' }, polish: { deliverable: 'src' } }[mode];
  return `---\n${stringify({ gauntlet: 1, mode, ...own, ...keys })}---\n\n${body}`;
}
planOf.bodies = bodies;

/** A repository on the branch `paging`, which adds the bug to `main`. */
export function branchWithBug(files = {}) {
  const manifest = { scripts: { test: 'node --test test/*.js' } };
  const folder = commitAll(
    temporaryFolder({ 'package.json': JSON.stringify(manifest), 'test/start.js': '' }),
  );
  git(folder, 'config', 'user.name', 'The User');
  git(folder, 'config', 'user.email', 'user@localhost');
  git(folder, 'branch', '--move', 'main');
  git(folder, 'switch', '--quiet', '--create', 'paging');
  commit(
    folder,
    { 'src/pager.js': pager.buggy, 'test/pager.js': pager.test(5, 1), ...files },
    'Split a list into pages',
  );
  return folder;
}

export function commit(folder, files, message) {
  writeFiles(folder, files);
  git(folder, 'add', '--', ...Object.keys(files));
  git(folder, 'commit', '--quiet', '--message', message);
}

export const subjects = (folder, range) =>
  git(folder, 'log', '--reverse', '--format=%s', range).trim().split('\n');

export function projectIn(
  mode,
  { keys, body, script, files, folder = branchWithBug(files), ...options } = {},
) {
  writeFiles(folder, { 'plan.md': planOf(mode, keys, body) });
  return project({ ...options, folder, script, usual: scripts[mode] });
}

const criteriaIn = ({ text }) => [...new Set(text.match(/(?<=^- \**)C\d+/gm))];
const assessed = (ids, unmet = []) =>
  ids.map((criterion) => ({ criterion, evidence: 'Scripted evidence.', met: !unmet.includes(criterion) }));
const afterWriting = ({ turn }, files, submission) =>
  turn === 0 ? Object.entries(files).map(([path, content]) => write(path, content)) : submission;

export const finding = (more = {}) => ({
  title: 'A full last page is followed by an empty one',
  path: 'src/pager.js',
  line: 3,
  trigger: 'pageCount(40, 20)',
  expected: '2',
  actual: '3',
  severity: 'critical',
  security: false,
  criterion: null,
  reopens: null,
  ...more,
});

export function reviewOf(criteria, findings = [], { unmet, ...more } = {}) {
  const verdict = unmet || findings.some(({ severity }) => severity === 'critical') ? 'FAIL' : 'PASS';
  return {
    summary: 'Scripted review.',
    findings,
    confirmed: [],
    criteria: assessed(criteria, unmet),
    verdict,
    ...more,
  };
}

export function submitReview(request, findings = [], more = {}) {
  return request.tools.includes('submit_review')
    ? call('submit_review', reviewOf(criteriaIn(request), findings, more))
    : call('submit_findings', { summary: 'Scripted review.', findings });
}

export const gradesOf = (scores, more = {}) => ({
  grades: Object.entries(scores).map(([criterion, score]) => ({
    criterion,
    quotation: 'exports.pageCount',
    path: 'src/pager.js',
    weakness: `A weakness of ${criterion}.`,
    score,
    ticket:
      score < 8 ? { kind: 'Wrong result', evidence: `Evidence on ${criterion}.`, remedy: 'local-fix' } : null,
    ...more,
  })),
});
export const submitGrades = (request, score) =>
  call('submit_grades', gradesOf(Object.fromEntries(criteriaIn(request).map((id) => [id, score]))));

export const issue = (problem = 'A full last page is followed by an empty one.') => ({
  path: 'src/pager.js',
  line: 3,
  problem,
});
export const submitScore = (score, ...issues) =>
  call('submit_score', { reasoning: 'Scripted reasoning.', issues, score });

export const audited = (more = {}) => ({
  path: 'src/pager.js',
  line: 3,
  behaviour: 'forty items give three pages',
  evidence: 'pageCount(40, 20) is 3.',
  severity: 'HIGH',
  ...more,
});
export const auditOf = (criteria, findings = [], { unmet, met = !unmet && findings.length === 0 } = {}) => ({
  criteria: assessed(criteria, unmet),
  findings,
  reason: met ? 'It works.' : 'It falls short.',
  met,
});
export const submitAudit = (request, ...rest) => call('submit_audit', auditOf(criteriaIn(request), ...rest));

const withRound = (round) => (round > 1 ? `${pager.fixed}// Round ${round}.\n` : pager.fixed);

/** In each mode the first round finds the bug, and the second is content. */
export const scripts = {
  review: {
    critic: (request) => submitReview(request, request.lane === 'recheck' ? [] : [finding()]),
    fixer: (request) =>
      afterWriting(
        request,
        { 'src/pager.js': withRound(request.round), 'test/full.js': pager.test(40, 2) },
        call('submit_fix', {
          subject: 'Count a full last page once',
          summary: 'Scripted fix.',
          fixes: request.latest.match(/(?<=^- )F\d+-\d+/gm).map((id) => ({
            finding: id,
            outcome: 'fixed',
            explanation: 'It rounds up now.',
            test: { paths: ['test/full.js'], command: 'node test/full.js' },
          })),
        }),
      ),
  },
  self: {
    planner: () =>
      call('submit_criteria', {
        title: 'Paging',
        deliverable: ['src/pager.js'],
        changes_stored_state: false,
        criteria: [
          { text: 'Full pages are counted right.', check: null, covers_state: false },
          { text: 'An empty list has no pages.', check: null, covers_state: false },
          { text: 'The tests pass.', check: 'test', covers_state: false },
        ],
        preserve: ['The name pageCount'],
      }),
    builder: (request) =>
      afterWriting(
        request,
        { 'src/pager.js': withRound(request.round) },
        call('submit_iteration', { aim: 'Round up.', summary: 'Scripted build.', blocked: null }),
      ),
    grader: (request) => submitGrades(request, request.round === 1 ? 6 : 8),
  },
  polish: {
    planner: () =>
      call('submit_profile', {
        language: 'JavaScript',
        stack: 'Node',
        kind: 'code',
        audience: 'Developers who page lists',
        commit_style: 'A plain imperative sentence',
        medium: 'code',
        serve: null,
        views: [],
      }),
    critic: ({ round, lane }) =>
      round === 1
        ? submitScore(80, issue(lane === 'trend-scout' ? 'It has no types.' : undefined))
        : submitScore(99),
    grouper: () =>
      call('submit_groups', {
        groups: [
          { title: 'The last page can be empty', issues: ['I1', 'I2'] },
          { title: 'It has no types', issues: ['I3'] },
        ],
      }),
    fixer: (request) =>
      afterWriting(
        request,
        { 'src/pager.js': withRound(request.round) },
        call('submit_change', { subject: 'Count a full last page once', summary: 'Scripted fix.' }),
      ),
  },
  agree: {
    planner: () =>
      call('submit_contract', {
        title: 'Paging',
        criteria: ['40 items make 2 pages.'],
        scope: 'Only the count.',
        checks: [],
      }),
    builder: (request) =>
      afterWriting(
        request,
        request.round === 1 ? { 'README.md': '# Pager\n' } : { 'src/pager.js': withRound(request.round - 1) },
        call('submit_increment', {
          subject: `Build ${request.round}`,
          fixes: [{ change: 'Scripted change.', protects: 'C1' }],
          cuts: [],
          question: null,
        }),
      ),
    auditor: (request) => submitAudit(request, request.round === 1 ? [audited()] : []),
    verifier: () => call('submit_verification', { reason: 'I ran it.', ruling: 'CONFIRMED', question: null }),
  },
};
