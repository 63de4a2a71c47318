import type { Locator, Page } from 'playwright-core';
import type { Action, Point, Target } from '../../core/media/actions';

const timeout = 5000;
const mouseSteps = { steps: 10 };

export async function perform(page: Page, action: Exclude<Action, { verb: 'screenshot' }>): Promise<void> {
  const { mouse, keyboard } = page;
  switch (action.verb) {
    case 'click':
      return typeof action.target === 'string'
        ? find(page, action.target).click({ timeout })
        : mouse.click(action.target.x, action.target.y);
    case 'move': {
      const { x, y } = await pointOf(page, action.target);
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
      return keyboard.press(action.text, { delay: 50 });
    case 'hold':
      for (const key of action.keys) await keyboard.down(key);
      await page.waitForTimeout(action.milliseconds);
      for (const key of action.keys) await keyboard.up(key);
      return;
    case 'scroll':
      return mouse.wheel(0, action.pixels);
    case 'wait':
      return page.waitForTimeout(action.milliseconds);
    case 'wait-for':
      await pointOf(page, action.target, 4 * timeout);
  }
}

const tags =
  /^(a|article|aside|body|button|canvas|details|dialog|div|footer|form|h[1-6]|header|img|input|label|li|main|nav|ol|p|section|select|span|summary|svg|table|td|textarea|th|tr|ul|video)$/;

/** Many words are valid CSS, so a target counts as a selector only if each of its parts looks like one. */
function isSelector(target: string): boolean {
  const marked = /^[#.[][\w-]|^[a-z][\w-]*([#.:][a-z]|\[| ?> ?\w)/;
  return marked.test(target) || target.split(/ +/).every((part) => tags.test(part) || marked.test(part));
}

function find(page: Page, target: string): Locator {
  const named = page.getByLabel(target).or(page.getByPlaceholder(target)).or(page.getByText(target));
  const operable = page.getByRole('button', { name: target }).or(page.getByRole('link', { name: target }));
  // A heading often has the words of the button under it, so what can be operated comes first.
  const unlessOperable = page.locator(':root').filter({ hasNot: operable }).locator(named);
  return (isSelector(target) ? page.locator(`css=${target}`).or(named) : operable.or(unlessOperable))
    .filter({ visible: true })
    .first();
}

async function pointOf(page: Page, target: Target, patience = timeout): Promise<Point> {
  if (typeof target !== 'string') return target;
  const element = find(page, target);
  await element.scrollIntoViewIfNeeded({ timeout: patience });
  const box = await element.boundingBox({ timeout });
  return box ? { x: box.x + box.width / 2, y: box.y + box.height / 2 } : { x: 0, y: 0 };
}
