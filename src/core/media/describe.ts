import { bullets, paragraphs } from '../text/format';
import { maskWords } from '../text/mask';
import { pairedShots, type Presentation, type Probe, type Shot, windowsOf } from './presentation';
import { describeTimes, frameTimes } from './sequence';

/** Tells agents what is really captured of the work, as the plan's `shots`, `probes` and `requests` have it. */

/** For those who build and criticise. It says nothing of the reference. Empty for a medium that has none of these keys. */
export function describeCapture({ shots, probes, requests = [], start }: Presentation): string {
  const describeShot = (shot: Shot, index: number) =>
    `shot${index + 1}: ${shot.route ?? 'the front page'}, ${describeWindows(shot)}: ${describeSequence(shot, shot.actions) ?? describeActions(shot.actions)}.`;
  return paragraphs(
    shots.length > 0 && `These screenshots are taken:\n${bullets(shots.map(describeShot))}`,
    start &&
      `These probes are run, with \`program\` standing for \`${start.build}\`:\n${bullets(probes.map(describeProbe))}`,
    requests.length > 0 && `These requests are sent:\n${bullets(requests)}`,
  );
}

/** For blind judges. It names no route, and actions only where both sides get the same, since either could tell whose a side is. */
export function describeBlindCapture(presentation: Presentation): string {
  const describeShot = (shot: Shot, index: number) => {
    const { actions, referenceActions } = shot;
    const areShared = actions.length === 0 || (referenceActions ?? actions).join() === actions.join();
    const what =
      describeSequence(shot, []) ??
      (areShared ? describeActions(actions) : 'the screens after some actions of a visitor');
    return maskWords(`shot${index + 1}: ${describeWindows(shot)}: ${what}.`, presentation.mask);
  };
  const shots = pairedShots(presentation);
  return shots.length === 0 ? '' : `The shots are:\n${bullets(shots.map(describeShot))}`;
}

function describeWindows(shot: Shot): string {
  const { sizes, schemes } = windowsOf(shot);
  return `at ${sizes.map(({ width, height }) => `${width}×${height}`).join(' and ')}, in ${schemes.join(' and ')}`;
}

const listActions = (actions: readonly string[]) =>
  actions.map((action) => JSON.stringify(action)).join(', ');

function describeSequence({ sequence }: Shot, leadIn: readonly string[]): string | undefined {
  const after = leadIn.length > 0 ? `after ${listActions(leadIn)}, ` : '';
  return (
    sequence &&
    `${after}frames at ${describeTimes(frameTimes(sequence))} of this input, on a stepped clock and with seeded randomness: ${listActions(sequence)}`
  );
}

function describeActions(actions: readonly string[]): string {
  if (actions.length === 0) return 'the whole page, screen by screen';
  const steps = listActions(actions);
  return `only the screen after these actions${/"screenshot"./i.test(steps) ? ', and one at each "screenshot"' : ''}: ${steps}`;
}

function describeProbe({ run, stdin }: Probe): string {
  return stdin === null ? run : `${run}, with the input ${JSON.stringify(stdin)}`;
}
