import { messageOf } from '../../core/errors';
import { modelsInUse } from '../../core/run/settings';
import type { Failure, ModelRequest, Reply } from '../../models/model';
import type { Finding, Setup } from './doctor';

/** Only a real request shows that there is credit, and that a model calls tools and sees pictures. */

const answerWithinMs = 120_000;
const greenSquare =
  '/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDABsSFBcUERsXFhceHBsgKEIrKCUlKFE6PTBCYFVlZF9VXVtqeJmBanGQc1tdhbWGkJ6jq62rZ4C8ybqmx5moq6T/2wBDARweHigjKE4rK06kbl1upKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKT/wAARCABAAEADASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAT/xAAUEAEAAAAAAAAAAAAAAAAAAAAA/8QAFQEBAQAAAAAAAAAAAAAAAAAAAAX/xAAUEQEAAAAAAAAAAAAAAAAAAAAA/9oADAMBAAIRAxEAPwCcBPSwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAH//2Q==';

export async function tryModels(setup: Setup): Promise<Finding[]> {
  const findings = (
    await Promise.all(modelsInUse(setup.settings).map((model) => tryModel(setup, model)))
  ).flat();
  // Models that share a key would each say the same about it.
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
}

async function tryModel({ connect, stopped }: Setup, model: string): Promise<Finding[]> {
  const withoutKey = (text: string): Finding[] => [
    { part: 'Key', state: 'failed', text },
    { part: 'Model', state: 'not tested', text: `${model} takes a key.` },
  ];
  const failed = (text: string): Finding[] => [{ part: 'Model', state: 'failed', text: `${model}: ${text}` }];
  const provider = await connect(model).catch(messageOf);
  if (typeof provider === 'string') return /\bkey\b/.test(provider) ? withoutKey(provider) : failed(provider);

  // Node 20 can collect an `AbortSignal.timeout` that only `AbortSignal.any` holds, and it then never fires.
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), answerWithinMs);
  const request = greeting(model);
  const answer = await provider.send(request, AbortSignal.any([stopped, late.signal]));
  clearTimeout(timer);
  provider.release?.(request.messages);
  if (answer.kind === 'failure') return answer.badKey ? withoutKey(answer.message) : failed(adviceOn(answer));
  return (
    assess(model, answer) ??
    failed('It answered without calling the tool that it was given. Choose a model that can use tools.')
  );
}

function assess(model: string, { content }: Reply): Finding[] | undefined {
  const call = content.find((block) => block.type === 'tool_use');
  if (call?.name !== 'confirm') return undefined;
  if (/green/i.test(JSON.stringify(call.input)))
    return [{ part: 'Model', state: 'ok', text: `${model} called a tool, and saw a picture.` }];
  return [
    { part: 'Model', state: 'ok', text: `${model} called a tool.` },
    {
      part: 'Pictures',
      state: 'missing',
      text: `${model} could not name a picture's colour. Do not let it build or judge pages or images.`,
    },
  ];
}

function adviceOn({ cause, message }: Failure): string {
  if (cause === 'fatal') return message;
  if (cause === 'aborted')
    return `There was no answer in ${answerWithinMs / 1000} s. Check the base URL and the network.`;
  const advice =
    cause === 'unreachable' ? 'Check the base URL, the network and any proxy.' : 'Try again in a while.';
  return `${message.replace(/\.$/, '')}. ${advice}`;
}

function greeting(model: string): ModelRequest {
  const schema = {
    type: 'object',
    properties: { colour: { type: 'string', description: 'One word, or "none" if you see no picture.' } },
    required: ['colour'],
  };
  return {
    model,
    effort: 'low',
    step: 'setup/1/doctor',
    system: 'A user is checking that their tool can reach you. Call `confirm`, and say nothing else.',
    tools: [{ name: 'confirm', description: 'Say which colour the picture has.', schema, strict: false }],
    messages: [
      {
        role: 'user',
        content: [
          { type: 'text', text: 'Which colour is this:' },
          { type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data: greenSquare } },
        ],
      },
    ],
    longLived: false,
    roomy: false,
    needsPictures: false,
  };
}
