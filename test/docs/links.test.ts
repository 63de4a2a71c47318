import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { repositoryRoot } from '../support/project';
import { nodesOf, textOf } from './markdown';

const inDocs = readdirSync(join(repositoryRoot, 'docs'), { recursive: true, encoding: 'utf8' }).map(
  (path) => `docs/${path.replaceAll(sep, '/')}`,
);
const pages = ['README.md', 'CONTRIBUTING.md', ...inDocs].filter(
  (path) => path.endsWith('.md') && existsSync(join(repositoryRoot, path)),
);

/** The page's links and images that stay in the repository. */
function linksOf(page) {
  return nodesOf(page)
    .filter(({ url }) => url !== undefined && !/^[a-z][a-z\d+.-]*:/i.test(url))
    .map(({ url, position }) => {
      const [file, anchor] = url.split('#').map(decodeURIComponent);
      const path = file === '' ? page : posix.join(posix.dirname(page), file);
      return { path, anchor, place: `${page}:${position.start.line}: ${url}` };
    });
}

/** As GitHub names them: a heading that repeats gets -1, -2 and so on. */
function anchorsOf(page) {
  const slugs = nodesOf(page)
    .filter(({ type }) => type === 'heading')
    .map((heading) => textOf(heading).toLowerCase())
    .map((title) => title.replace(/[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-'));
  return slugs.map((slug, index) => {
    const repeats = slugs.slice(0, index).filter((earlier) => earlier === slug).length;
    return repeats === 0 ? slug : `${slug}-${repeats}`;
  });
}

function resolves({ path, anchor }) {
  if (path.startsWith('../') || !existsSync(join(repositoryRoot, path))) return false;
  return anchor === undefined || (path.endsWith('.md') && anchorsOf(path).includes(anchor));
}

describe('the links of the docs', () => {
  const links = pages.flatMap(linksOf);

  it('each lead to a file, and to a heading if they name one', () => {
    assert.deepEqual(
      links.filter((link) => !resolves(link)).map(({ place }) => place),
      [],
    );
  });

  it('reach every page and picture', () => {
    const linked = new Set(links.map(({ path }) => path));
    const wanted = inDocs.filter((path) => /^docs\/([^/]+\.md|images\/.+)$/.test(path));
    assert.ok(wanted.includes('docs/tutorial.md'));
    assert.deepEqual(
      wanted.filter((path) => !linked.has(path)),
      [],
    );
  });
});
