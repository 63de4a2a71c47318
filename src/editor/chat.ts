import * as vscode from 'vscode';

/** `@gauntlet X as good as Y` fills the wizard in, and does no more. It calls no model. */
export function registerChat(extensionUri: vscode.Uri): vscode.Disposable {
  const participant = vscode.chat.createChatParticipant('gauntlet.chat', ({ prompt }, _context, response) => {
    response.markdown(
      'Opening the Gauntlet wizard with your request. Nothing runs until you confirm the plan there.',
    );
    void vscode.commands.executeCommand('gauntlet.startFromLine', prompt);
  });
  participant.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
  return vscode.Disposable.from(participant);
}
