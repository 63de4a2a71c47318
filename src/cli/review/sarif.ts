import { version } from '../../../package.json';
import { encodePath } from '../../core/paths';
import { sentences } from '../../core/text/format';
import type { Board } from '../../core/view/board';
import { severities } from '../../modes/review/events';
import type { Finding } from './findings';

const levels = { critical: 'error', important: 'warning', minor: 'note' };
const meanings = {
  critical: 'Data loss, a security hole, a wrong result on the main path, or an unmet criterion',
  important: 'A fault on an edge path, missing validation, or a likely regression',
  minor: 'A lesser fault',
};

/** In a SARIF message, brackets make a link and braces a placeholder. */
const message = (text: string) => ({ text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') });

/** A review as a SARIF 2.1.0 log. One that has not ended is marked as unsuccessful, so that it is not taken for clean. */
export function toSarif(board: Board, findings: readonly Finding[]) {
  const rules = severities.map((id) => ({
    id,
    shortDescription: { text: meanings[id] },
    defaultConfiguration: { level: levels[id] },
  }));
  const standing = sentences(`${board.ending ?? board.state}.`, board.pauseReason, board.headline);
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Gauntlet', version, rules } },
        invocations: [
          {
            executionSuccessful: board.outcome !== null,
            toolExecutionNotifications: [
              { level: board.outcome === 'met' ? 'note' : 'error', message: message(standing) },
            ],
          },
        ],
        results: findings.map(({ id, severity, title, details, path, line }) => ({
          ruleId: severity,
          level: levels[severity],
          message: message(`${title}\n${details}`),
          locations:
            path === null
              ? []
              : [
                  {
                    physicalLocation: {
                      artifactLocation: { uri: encodePath(path) },
                      region: { startLine: line ?? 1 },
                    },
                  },
                ],
          properties: { id },
        })),
      },
    ],
  };
}
