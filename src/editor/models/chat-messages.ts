import * as vscode from 'vscode';
import type { ImageBlock, ModelRequest, ReplyBlock, TextBlock, UserBlock } from '../../models/model';

/** The Language Model API has no system role, so the system prompt opens the first message. */
export function toChatMessages({ system, messages }: ModelRequest): vscode.LanguageModelChatMessage[] {
  return messages.map((message, index) => {
    if (message.role === 'assistant')
      return vscode.LanguageModelChatMessage.Assistant(message.content.flatMap(fromReply));
    const opening = index === 0 ? [new vscode.LanguageModelTextPart(`${system}\n\n`)] : [];
    // Copilot's Auto picks a model by the last message's words, and fails if it has none.
    const isWordless = message.content.every(({ type }) => type === 'tool_result');
    const closing = isWordless ? [new vscode.LanguageModelTextPart('Go on.')] : [];
    return vscode.LanguageModelChatMessage.User([...opening, ...message.content.map(fromUser), ...closing]);
  });
}

function fromReply(block: ReplyBlock): (vscode.LanguageModelTextPart | vscode.LanguageModelToolCallPart)[] {
  if (block.type === 'text') return [new vscode.LanguageModelTextPart(block.text)];
  return block.type === 'tool_use'
    ? [new vscode.LanguageModelToolCallPart(block.id, block.name, Object(block.input) as object)]
    : [];
}

function fromUser(block: UserBlock) {
  if (block.type !== 'tool_result') return fromContent(block);
  const { tool_use_id: id, content, is_error: failed } = block;
  const parts =
    typeof content === 'string'
      ? [new vscode.LanguageModelTextPart(failed ? `Error: ${content}` : content)]
      : content.map(fromContent);
  return new vscode.LanguageModelToolResultPart(id, parts);
}

/** Providers join text parts with nothing between them. */
function fromContent(block: TextBlock | ImageBlock) {
  if (block.type === 'text') return new vscode.LanguageModelTextPart(`${block.text}\n\n`);
  return vscode.LanguageModelDataPart.image(
    Buffer.from(block.source.data, 'base64'),
    block.source.media_type,
  );
}
