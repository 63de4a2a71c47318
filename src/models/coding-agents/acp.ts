import { Readable, Writable } from 'node:stream';
import type { ContentBlock, SessionUpdate, StopReason } from '@agentclientprotocol/sdk';
import { messageOf } from '../../core/errors';
import { diagnose } from '../failures';
import type { Access } from '../provider';
import { describeLimit, spawnProgram } from './program';
import type { Part, Session } from './session';
import { serveTools } from './tool-server';

export interface AcpProgram {
  name: string;
  command: readonly string[];
  variables: Access['variables'];
  /** The command with which a user logs in. */
  login: string;
}

const stops: Partial<Record<StopReason, 'finished' | 'refused'>> = {
  end_turn: 'finished',
  refusal: 'refused',
};

/** Drives an agent over the Agent Client Protocol. It is offered no file and no terminal, and is granted nothing that it asks for. */
export async function driveOverAcp(session: Session, program: AcpProgram): Promise<(parts: Part[]) => void> {
  const { client, ndJsonStream, PROTOCOL_VERSION } = await import('@agentclientprotocol/sdk');
  const { url, headers } = await serveTools(session);
  const { stdin, stdout } = spawnProgram(session, program.command, program.variables);
  const { agent } = client({ name: 'gauntlet' })
    .onRequest('session/request_permission', () => ({ outcome: { outcome: 'cancelled' } }))
    .onNotification('session/update', ({ params }) => follow(session, params.update))
    .connect(ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream<Uint8Array>));

  const named = Object.entries(headers).map(([name, value]) => ({ name, value }));
  const tools = { type: 'http', name: 'gauntlet', url, headers: named } as const;
  const opened = agent
    .request('initialize', { protocolVersion: PROTOCOL_VERSION })
    .then(() => agent.buildSession({ cwd: session.folder, mcpServers: [tools] }).start());
  return (parts) => {
    // A prompt that starts with a slash or a dollar sign would be taken for a command.
    const prompt = [{ type: 'text', text: 'From Gauntlet:\n\n' } as const, ...parts].map(toBlock);
    opened
      .then((conversation) => conversation.prompt(prompt))
      .then(
        ({ stopReason }) => session.finishTurn(stops[stopReason] ?? 'cut-off'),
        (error: unknown) => failFor(session, program, error),
      );
  };
}

function toBlock(part: Part): ContentBlock {
  return part.type === 'text'
    ? { type: 'text', text: part.text }
    : { type: 'image', data: part.source.data, mimeType: part.source.media_type };
}

function follow(session: Session, update: SessionUpdate): void {
  if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
    session.noteWords(update.content.text);
}

/** The protocol's code for "Authentication required". */
const notLoggedIn = -32000;

function failFor(session: Session, { name, login }: AcpProgram, error: unknown): void {
  const message = messageOf(error);
  const code = error instanceof Error && 'code' in error ? Number(error.code) : 0;
  // Gemini CLI passes an HTTP status on as the code.
  const diagnosis = diagnose({
    status: code >= 400 ? code : undefined,
    kind: '',
    message,
    retryAfterMs: null,
  });
  if (code === notLoggedIn || code === 401)
    session.fail('fatal', `${name} is not logged in (${message}). Run \`${login}\`, and log in.`);
  else if (/usage limit|daily quota|exhausted your/i.test(message))
    session.fail('fatal', describeLimit(name, message, undefined));
  else session.fail(diagnosis.cause, `${name}: ${diagnosis.message}`);
}
