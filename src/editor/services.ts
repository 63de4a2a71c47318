import type * as vscode from 'vscode';
import type { Store } from '../engine/store';
import type { ApiKey } from './api-key';
import type { Runs } from './runs';

/** What the parts of the extension share. */
export interface Services {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  store: Store;
  runs: Runs;
  apiKey: ApiKey;
}
