const vscode = require('vscode');

const model = {
  id: 'scripted-1',
  name: 'Scripted One',
  family: 'scripted',
  version: '1',
  maxInputTokens: 200_000,
  maxOutputTokens: 16_000,
  capabilities: { toolCalling: true, imageInput: true },
  isDefault: true,
  isUserSelectable: true,
};

// Chat answers no participant until the vendor `copilot` has a default model.
exports.activate = () =>
  vscode.lm.registerLanguageModelChatProvider('copilot', {
    provideLanguageModelChatInformation: () => [model],
    provideTokenCount: async () => 1,
    provideLanguageModelChatResponse: () => Promise.reject(new Error('Nothing is scripted.')),
  });
