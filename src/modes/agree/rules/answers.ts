import { expect } from '../../../core/errors';
import type { Answer } from '../../../core/run/mode';
import { count, oneLine } from '../../../core/text/format';
import type { Decision, Option } from '../../../core/view/board';
import type { Question } from '../events';
import { type Agree, findingOf, type State } from '../state';
import { end } from './next';

const note = (prompt: string, required: boolean) => ({ prompt, required, initial: '' });

function optionsFor(state: State, { kind, finding }: Question): Option[] {
  const finish = {
    choice: 'finish',
    label: 'Finish',
    effect: 'End the run, and keep what has been built.',
    note: null,
    final: true,
  };
  const decide = {
    choice: 'decide',
    label: 'Answer',
    effect: 'Your answer goes into the contract, and the builder follows it.',
    note: note('Your answer', true),
  };
  const accept = {
    choice: 'accept',
    label: 'Accept It',
    effect: 'It goes into the contract as a trade-off.',
    note: note('Why it is acceptable', false),
  };
  const remember = () => ({
    ...accept,
    choice: 'accept-and-remember',
    label: 'Accept and Remember',
    effect: 'The same, and later contracts offer it.',
    remembers: tradeOff(state, finding),
  });
  switch (kind) {
    case 'returned':
    case 'scope':
    case 'trade-off':
    case 'unchanged':
      return [decide, accept, remember(), finish];
    case 'goal':
    case 'blocked':
      return [decide, finish];
    case 'cap':
      return [
        {
          choice: 'keep-going',
          label: 'Keep Going',
          effect: `Allow ${count(state.plan.cap, 'more round')}.`,
          note: note('Anything for the builder', false),
        },
        finish,
      ];
    case 'publish':
      return [
        {
          choice: 'publish',
          label: 'Apply and Push',
          effect: 'Apply the commits, push their branch, and open or reuse its pull request.',
          note: null,
        },
        finish,
      ];
    case 'bot-silent':
      return [
        { choice: 'keep-waiting', label: 'Keep Waiting', effect: 'Wait as long again.', note: null },
        finish,
      ];
  }
}

function tradeOff(state: State, id: string | null): string {
  return `Accepted trade-off: ${oneLine(findingOf(state, id).behaviour).replace(/\.$/, '')}.`;
}

export function decisions(state: State): Decision[] {
  const question = state.phase === 'ask' && !state.ending ? state.asked.at(-1) : undefined;
  if (!question) return [];
  const options = optionsFor(state, question);
  const attempts = state.rounds.flatMap(({ number, build }) =>
    build ? [`Round ${number}: ${build.fixes.map(({ change }) => change).join(' ')}`] : [],
  );
  const { id, finding, text, problems } = question;
  return [
    {
      id,
      lane: null,
      item: finding,
      question: text,
      problems,
      attempts,
      choices: options.map(({ choice }) => choice),
      options,
    },
  ];
}

export function answer(agree: Agree, { choice, note: given }: Answer): void {
  const { state, emit } = agree;
  const { kind, finding, text } = expect(state.asked.at(-1), 'a question');
  const said = oneLine(given ?? '');
  const accepts = choice.startsWith('accept');
  const cap = choice === 'keep-going' ? state.rounds.length + state.plan.cap : state.cap;
  const wordings: Partial<Record<string, string>> = {
    decide: `${oneLine(text)} Decided: ${said}`,
    'keep-going': `The round budget is raised to ${cap}. ${said}`.trim(),
  };
  const decision = accepts ? `${tradeOff(state, finding)} ${said}`.trim() : (wordings[choice] ?? null);
  const instructs = choice === 'decide' || (choice === 'keep-going' && said !== '');
  emit({
    type: 'answered',
    choice,
    decision,
    waives: accepts ? finding : null,
    cap,
    instruction: instructs ? decision : null,
  });

  if (decision !== null) emit({ type: 'stage-entered', stage: 'contract' });
  else if (choice !== 'finish')
    emit({ type: 'stage-entered', stage: choice === 'publish' ? 'publish' : 'poll' });
  else if (kind === 'publish' && state.tries.length === 0)
    end(agree, 'AGREED', 'You chose not to ask the review bot.');
  else if (kind === 'publish' || kind === 'bot-silent')
    end(agree, 'BOT NOT SATISFIED', 'The bot has not scored the agreed commit.');
  else end(agree, 'NOT AGREED', 'You ended the run.');
}
