import * as vscode from 'vscode';
import type { ImageBlock, ModelRequest, ReplyBlock, TextBlock, UserBlock } from '../../models/model';

const charactersPerToken = 4;
const tokensPerPicture = 1600;

/** The Language Model API has no system role, so the system prompt opens the first message. */
export function toChatMessages({ system, messages }: ModelRequest): vscode.LanguageModelChatMessage[] {
  return messages.map((message, index) => {
    if (message.role === 'assistant')
      return vscode.LanguageModelChatMessage.Assistant(message.content.flatMap(fromReply));
    const opening = index === 0 ? [new vscode.LanguageModelTextPart(`${system}\n\n`)] : [];
    return vscode.LanguageModelChatMessage.User([...opening, ...message.content.map(fromUser)]);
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

export function estimateTokens(value: unknown): number {
  let pictures = 0;
  const text = JSON.stringify(value, (key, inner: unknown) =>
    key === 'source' ? void (pictures += 1) : inner,
  );
  return Math.ceil(text.length / charactersPerToken) + pictures * tokensPerPicture;
}
