import type { Locator, Page } from 'playwright-core';
import type { Action, Point, Target } from '../../core/media/actions';
import { tapMs } from '../../core/media/sequence';
import { causeOf } from './camera';

const timeout = 5000;
const mouseSteps = { steps: 10 };

/** How actions are carried out. */
export interface Hands {
  /** Lets the page's time go by. */
  pass: (milliseconds: number) => Promise<void>;
  isStepped?: boolean;
  /** Whether a target is never a selector, with which a blind judge could feel out a side's source. */
  textOnly?: boolean | undefined;
}

export async function perform(
  page: Page,
  action: Exclude<Action, { verb: 'screenshot' }>,
  hands: Hands,
): Promise<void> {
  const { mouse, keyboard } = page;
  const { pass, isStepped, textOnly } = hands;
  switch (action.verb) {
    case 'click': {
      if (typeof action.target === 'string' && !isStepped)
        return find(page, action.target, textOnly).click({ timeout });
      const { x, y } = await pointOf(page, action.target, textOnly);
      await mouse.move(x, y);
      await mouse.down();
      if (isStepped) await pass(tapMs / 2);
      return mouse.up();
    }
    case 'move': {
      const { x, y } = await pointOf(page, action.target, textOnly);
      return mouse.move(x, y, mouseSteps);
    }
    case 'drag':
      await mouse.move(action.from.x, action.from.y);
      await mouse.down();
      await mouse.move(action.to.x, action.to.y, mouseSteps);
      return mouse.up();
    case 'type':
      return keyboard.type(action.text);
    case 'press':
      return hold(page, action.text.split(/(?<=[^+])\+/), () => pass(isStepped ? tapMs / 2 : tapMs));
    case 'hold':
      return hold(page, action.keys, () => pass(action.milliseconds));
    case 'scroll':
      return mouse.wheel(0, action.pixels);
    case 'wait':
      return pass(action.milliseconds);
    case 'wait-for':
      await pointOf(page, action.target, textOnly, 4 * timeout);
  }
}

async function hold({ keyboard }: Page, keys: readonly string[], during: () => Promise<void>): Promise<void> {
  for (const key of keys) await keyboard.down(key);
  await during();
  for (const key of keys.toReversed()) await keyboard.up(key);
}

export function describeFailure(line: string, error: unknown): string {
  return `"${line}" failed: ${causeOf(error).replace(/^Timeout.*/, 'there is no such thing in view, or something covers it.')}`;
}

const tags =
  /^(a|article|aside|body|button|canvas|details|dialog|div|footer|form|h[1-6]|header|img|input|label|li|main|nav|ol|p|section|select|span|summary|svg|table|td|textarea|th|tr|ul|video)$/;

/** Many words are valid CSS, so a target counts as a selector only if each of its parts looks like one. */
function isSelector(target: string): boolean {
  const marked = /^[#.[][\w-]|^[a-z][\w-]*([#.:][a-z]|\[| ?> ?\w)/;
  return marked.test(target) || target.split(/ +/).every((part) => tags.test(part) || marked.test(part));
}

function find(page: Page, target: string, textOnly = false): Locator {
  const named = page.getByLabel(target).or(page.getByPlaceholder(target)).or(page.getByText(target));
  const operable = page.getByRole('button', { name: target }).or(page.getByRole('link', { name: target }));
  // A heading often has the words of the button under it, so what can be operated comes first.
  const unlessOperable = page.locator(':root').filter({ hasNot: operable }).locator(named);
  return (
    isSelector(target) && !textOnly ? page.locator(`css=${target}`).or(named) : operable.or(unlessOperable)
  )
    .filter({ visible: true })
    .first();
}

async function pointOf(page: Page, target: Target, textOnly = false, patience = timeout): Promise<Point> {
  if (typeof target !== 'string') return target;
  const element = find(page, target, textOnly);
  await element.scrollIntoViewIfNeeded({ timeout: patience });
  const box = await element.boundingBox({ timeout });
  return box ? { x: box.x + box.width / 2, y: box.y + box.height / 2 } : { x: 0, y: 0 };
}
