import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Page } from 'playwright-core';
import { shippedFile } from '../../storage/shipped';
import type { Floating, Survey } from './in-page/layout';

/** What can stand between a visitor and a page: consent dialogs, other dialogs, and login walls. */

const consentWords =
  /cookie|consent|gdpr|privacy (choices|settings|preferences)|your privacy|datenschutz|eväste/i;
const answerWords = /accept|agree|allow|reject|decline|got it|\bok(ay)?\b|akzept|zustimm|acept|accett|aceit/i;
const loginWords = /log-?(in|on)|sign-?(in|on|up)|\bauth|\bsso\b|register/i;

const dismissalMs = 15_000;
const fadeMs = 600;
/** A page with a password field and no more words than this is a login form and little else. */
const loginWordCount = 200;

const surveyOf = (page: Page) => page.evaluate(() => gauntlet.survey());

/** Closes the page's consent dialog, if a rule knows how. It says whether it did. */
export async function dismissConsent(page: Page): Promise<boolean> {
  const mayBeConsent = ({ text, hasControls, hasFrame, covers }: Floating) =>
    hasFrame || covers || consentWords.test(text) || (hasControls && text.length > 200);
  if (!(await surveyOf(page)).floating.some(mayBeConsent)) return false;

  const script = readFileSync(shippedFile('consent.js'), 'utf8');
  const dismissIn = async (frame: Frame) => {
    await frame.evaluate(script);
    // An answer may reload the page or remove the frame, which ends the call with an error.
    return frame.evaluate(() => gauntletDismissConsent()).catch(() => true);
  };
  const late = sleep(dismissalMs, false, { ref: false });
  const found = await Promise.all(
    page.frames().map((frame) => Promise.race([dismissIn(frame).catch(() => false), late])),
  );
  if (!found.includes(true)) return false;
  await sleep(fadeMs);
  await page.waitForLoadState('load', { timeout: dismissalMs }).catch(() => undefined);
  return true;
}

/** What looks wrong with a page, each as the rest of a sentence that starts with its name. */
export interface Walls {
  /** What may have kept its content from being there. */
  ofContent: string[];
  /** What only hides it from view. */
  ofView: string[];
  /** Whether a consent dialog that no rule could close hides the page. */
  isBehindConsent: boolean;
}

/** `asked` is the address that was opened. */
export async function findWalls(page: Page, asked: string): Promise<Walls> {
  const survey = await surveyOf(page);
  const { floating, lockedScreens, words, hasPictures } = survey;
  const isCovered = floating.some(({ covers }) => covers);
  const asksConsent = await hasConsentNotice(page, floating);
  return {
    ofContent: [
      asksConsent && 'asks for consent, in a way that no rule could answer.',
      isLoginWall(survey, asked, page.url()) && 'looks like a login page, and not like the page behind it.',
      words === 0 && !hasPictures && 'is blank.',
    ].filter((wall) => wall !== false),
    ofView: [
      isCovered && 'is covered by a dialog.',
      lockedScreens > 1 &&
        `is ${lockedScreens} screens high but cannot be scrolled, so judges see only the first.`,
    ].filter((wall) => wall !== false),
    isBehindConsent: asksConsent && (isCovered || lockedScreens > 1),
  };
}

async function hasConsentNotice(page: Page, floating: readonly Floating[]): Promise<boolean> {
  const frames = floating.some(({ hasFrame }) => hasFrame) ? page.mainFrame().childFrames() : [];
  const inFrames = await Promise.all(
    frames.map((frame) => frame.innerText('body', { timeout: 1000 }).catch(() => '')),
  );
  const isCovered = floating.some(({ covers }) => covers);
  return [...floating.map(({ text }) => text), ...inFrames].some(
    (text) => consentWords.test(text) && (isCovered || answerWords.test(text)),
  );
}

function isLoginWall({ asksForPassword, words }: Survey, asked: string, reached: string): boolean {
  const place = (address: string) => address.replace(/[?#].*/, '');
  if (loginWords.test(place(asked))) return false;
  return loginWords.test(place(reached)) || (asksForPassword && words < loginWordCount);
}
