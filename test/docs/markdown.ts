import { fromMarkdown } from 'mdast-util-from-markdown';
import { readFile } from '../support/folders';
import { repositoryRoot } from '../support/project';

const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];

/** Every node of one of the repository's Markdown files, in the order of the text. */
export const nodesOf = (path) => flatten(fromMarkdown(readFile(repositoryRoot, path)));

export const textOf = (node) =>
  flatten(node)
    .map(({ value = '' }) => value)
    .join('');
