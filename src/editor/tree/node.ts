import * as vscode from 'vscode';
import { oneLine, paragraphs, truncate, withoutControls } from '../../core/text/format';
import type { Subject } from '../subject';

/** A row of the tree. Its id is the same at every update, which is what keeps selection and expansion. */
export interface Node extends Subject {
  id: string;
  label: string;
  description?: string;
  /** Paragraphs of plain text. */
  hover?: (string | false | null | undefined)[];
  icon: vscode.ThemeIcon;
  /** Words that the menus of `package.json` look for. */
  tags?: (string | false)[];
  /** What a click runs. By default, a row with a `location` opens it. */
  command?: string;
  expanded?: boolean;
  children?: Node[];
}

export function icon(name: string, color?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, color === undefined ? undefined : new vscode.ThemeColor(color));
}

export const colors = {
  good: 'testing.iconPassed',
  bad: 'errorForeground',
  attention: 'list.warningForeground',
  quiet: 'descriptionForeground',
};

export function toTreeItem(node: Node): vscode.TreeItem {
  const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
  const line = (text = '') => truncate(oneLine(withoutControls(text)), 300);
  const { run, lane, decision, location, command = location && 'gauntlet.openPlace' } = node;
  const row = new vscode.TreeItem(
    line(node.label),
    node.children?.length ? (node.expanded ? Expanded : Collapsed) : None,
  );
  return Object.assign(row, {
    id: node.id,
    description: line(node.description),
    tooltip: truncate(withoutControls(paragraphs(...(node.hover ?? [node.label]))), 3000),
    accessibilityInformation: { label: line([node.label, node.description].filter(Boolean).join(', ')) },
    iconPath: node.icon,
    contextValue: ` ${(node.tags ?? []).filter(Boolean).join(' ')} `,
    command: command ? { command, title: 'Open', arguments: [{ run, lane, decision, location }] } : undefined,
  });
}
