const vscode = require('vscode');

const model = {
  id: 'scripted-1',
  name: 'Scripted One',
  family: 'claude-scripted',
  version: '1',
  maxInputTokens: 200_000,
  maxOutputTokens: 16_000,
  capabilities: { toolCalling: true, imageInput: true },
  isDefault: true,
  isUserSelectable: true,
};

function toBlock(part) {
  if (part instanceof vscode.LanguageModelTextPart) return { type: 'text', text: part.value };
  if (part instanceof vscode.LanguageModelToolCallPart)
    return { type: 'tool_use', id: part.callId, name: part.name, input: part.input };
  if (part instanceof vscode.LanguageModelToolResultPart)
    return { type: 'tool_result', tool_use_id: part.callId, content: part.content.map(toBlock) };
  return {
    type: 'image',
    source: { media_type: part.mimeType, data: Buffer.from(part.data).toString('base64') },
  };
}

/** Has the test that started this editor say what to reply. */
async function respond(_model, chat, { tools }, progress) {
  const messages = chat.map(({ role, content }) => ({
    role: role === vscode.LanguageModelChatMessageRole.User ? 'user' : 'assistant',
    content: content.map(toBlock),
  }));
  const response = await fetch(process.env.TEST_MODEL_URL, {
    method: 'POST',
    body: JSON.stringify({ messages, tools }),
  });
  const { calls = [], error, errorName } = await response.json();
  progress.report(new vscode.LanguageModelTextPart('Working.'));
  if (error) throw Object.assign(new Error(error), errorName && { name: errorName });
  for (const { name, input } of calls)
    progress.report(new vscode.LanguageModelToolCallPart(crypto.randomUUID(), name, input));
  progress.report(
    vscode.LanguageModelDataPart.json({ prompt_tokens: 190_000, completion_tokens: 10_000 }, 'usage'),
  );
}

// Chat answers no participant until the vendor `copilot` has a default model.
exports.activate = () => {
  const offers = { copilot: model, copilotcli: { ...model, name: 'A Whole Agent', isDefault: false } };
  for (const [vendor, offered] of Object.entries(offers))
    vscode.lm.registerLanguageModelChatProvider(vendor, {
      provideLanguageModelChatInformation: () => [offered],
      provideTokenCount: async () => 1,
      provideLanguageModelChatResponse: respond,
    });
};
