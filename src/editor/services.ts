import type * as vscode from 'vscode';
import type { Store } from '../engine';
import type { Models } from './models/models';
import type { Runs } from './runs';

/** What the parts of the extension share. */
export interface Services {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  store: Store;
  runs: Runs;
  models: Models;
}
