import * as vscode from 'vscode';
import { wizardMessage, type WizardView } from '../core/view/wizard';
import type { Interview } from '../interview/interview';
import { showFailure } from './messages';
import type { Services } from './services';
import { loadPage } from './webview';
import { panelTypes } from './window';

export interface WizardOptions {
  title: string;
  /** What the serializer needs to bring the panel back. */
  memory: object;
  /** Runs on Cancel, and says whether the panel should close. Closing the tab cancels nothing. */
  cancel: () => Promise<boolean>;
}

/** Shows an interview. The interview owns all state, so the page can be thrown away and loaded again at any time. */
export function showInterview(
  { context, log }: Services,
  panel: vscode.WebviewPanel,
  interview: Interview,
  { title, memory, cancel }: WizardOptions,
): void {
  let sentSides: WizardView['sides'];
  const send = () => {
    const { sides, ...view } = interview.view();
    void panel.webview.postMessage(sides === sentSides ? view : { ...view, sides: sides ?? [] });
    sentSides = sides;
  };
  const receive = async (raw: unknown) => {
    const message = wizardMessage.parse(raw);
    if (message.type === 'ready') {
      sentSides = undefined;
      send();
    } else if (message.type === 'edit') interview.edit(message.revision, message.answers);
    else if (message.type === 'open') await interview.open(message.step);
    else if (message.action !== 'cancel') await interview.act(message.step, message.action);
    else if (await cancel()) panel.dispose();
  };
  interview.onChange = send;
  panel.title = title;
  panel.webview.onDidReceiveMessage((raw) => receive(raw).catch((error: unknown) => showFailure(log, error)));
  panel.onDidDispose(() => interview.close());
  loadPage(panel, context.extensionUri, 'wizard', memory);
}

export function createWizardPanel(): vscode.WebviewPanel {
  return vscode.window.createWebviewPanel(panelTypes.wizard, 'Gauntlet', vscode.ViewColumn.Active);
}
