import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { earlierState, remember } from '../host';

const isTextField = (element: Element): element is HTMLInputElement | HTMLTextAreaElement =>
  element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && element.type === 'text');

/** Puts the focus where the user would want it on each new step, and back where it was after a reload. */
export function useFocus(main: RefObject<HTMLElement | null>, step: string, busy: boolean): void {
  const firstShowing = useRef(true);
  useLayoutEffect(() => {
    const restored = firstShowing.current && restoreFocus();
    if (!firstShowing.current) scrollTo(0, 0);
    // A planner that finishes must not pull the user out of another editor.
    const welcome = firstShowing.current || document.hasFocus();
    firstShowing.current = false;
    if (restored || !welcome) return;
    const first = main.current?.querySelector<HTMLElement>(
      '.parts > :first-child :is(input:checked, input[type=text], textarea)',
    );
    const target = busy
      ? document.getElementById('stop-planner')
      : (first ?? document.getElementById('heading'));
    // A custom element becomes focusable only once it has rendered.
    queueMicrotask(() => target?.focus({ preventScroll: true }));
  }, [main, step, busy]);

  useEffect(() => {
    for (const type of ['focusin', 'selectionchange', 'input', 'keyup'])
      document.addEventListener(type, rememberFocus);
  }, []);
}

function rememberFocus(): void {
  const element = document.activeElement;
  if (!element?.id) return;
  const [start, end] = isTextField(element) ? [element.selectionStart, element.selectionEnd] : [null, null];
  remember({ focus: { id: element.id, start, end } });
}

function restoreFocus(): boolean {
  const { focus } = earlierState;
  const element = focus ? document.getElementById(focus.id) : null;
  if (!focus || !element) return false;
  element.focus({ preventScroll: true });
  if (isTextField(element)) element.setSelectionRange(focus.start, focus.end);
  return true;
}

/** For a row that was just added or moved: its element exists only after the next render. */
export function focusSoon(id: string): void {
  setTimeout(() => document.getElementById(id)?.focus());
}
