import { type FunctionComponent, h, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';

/** What a page keeps across a hidden tab and a reload. Its content comes from the extension each time. */
export interface PageState {
  /** Tells the extension what the panel showed, when it restores the panel after a reload. */
  memory?: string;
  scroll?: number;
  focus?: { id: string; start: number | null; end: number | null };
}

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): PageState | undefined;
  setState(state: PageState): void;
};

const api = acquireVsCodeApi();
/** The state that was saved before the page was last hidden or reloaded. */
export const earlierState: PageState = api.getState() ?? {};

export function remember(state: PageState): void {
  api.setState({ ...api.getState(), ...state });
}

export function postToHost(message: { type: string }): void {
  api.postMessage(message);
}

/** Renders `Page` with the latest view that the extension sent, and nothing until the first one arrives. A key that a view leaves out keeps its value. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- Each page says what its own panel sends.
export function showPage<View>(Page: FunctionComponent<{ view: View }>): void {
  function Root() {
    const [view, setView] = useState<View>();
    useEffect(() => {
      addEventListener('message', (event: MessageEvent<View>) =>
        setView((earlier) => ({ ...earlier, ...event.data })),
      );
      addEventListener('scroll', () => remember({ scroll: scrollY }), { passive: true });
      remember({ memory: document.body.dataset.memory });
      postToHost({ type: 'ready' });
    }, []);
    const loaded = view !== undefined;
    useEffect(() => {
      if (loaded) scrollTo(0, earlierState.scroll ?? 0);
    }, [loaded]);
    return loaded ? h(Page, { view }) : null;
  }
  render(h(Root, null), document.body.appendChild(document.createElement('div')));
}
