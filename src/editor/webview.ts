import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/**
 * Loads one of the bundled pages into a panel. The page's HTML holds nothing that a user or a model wrote: all of
 * that arrives in messages. `memory` comes back to the panel's serializer after a reload.
 */
export function loadPage(
  panel: vscode.WebviewPanel,
  extensionUri: vscode.Uri,
  page: 'wizard' | 'report',
  memory: object,
  pictureFolders: vscode.Uri[] = [],
): void {
  const { webview } = panel;
  const folder = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  const nonce = randomUUID();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; font-src ${webview.cspSource}; img-src ${webview.cspSource} data:; script-src 'nonce-${nonce}'`;
  panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
  webview.options = { enableScripts: true, localResourceRoots: [folder, ...pictureFolders] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Gauntlet ${page}</title>
    <link id="vscode-codicon-stylesheet" rel="stylesheet" href="${asset('codicon.css')}">
    <link rel="stylesheet" href="${asset(`${page}.css`)}">
  </head>
  <body data-memory="${Buffer.from(JSON.stringify(memory)).toString('base64')}">
    <script nonce="${nonce}" src="${asset(`${page}.js`)}"></script>
  </body>
</html>`;
}

/** What `loadPage` was given as `memory`, from the state that a serializer gets. */
export function recall(state: unknown): unknown {
  const memory = typeof state === 'object' && state !== null && 'memory' in state ? state.memory : undefined;
  return typeof memory === 'string' ? JSON.parse(Buffer.from(memory, 'base64').toString()) : undefined;
}
