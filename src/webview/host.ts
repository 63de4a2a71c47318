import { type FunctionComponent, h, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';

/** What a page keeps across a hidden tab and a reload. Its content comes from the extension each time. */
export interface PageState {
  /** For the panel's serializer. */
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
/** As it was when the page was last torn down. */
export const earlierState: PageState = api.getState() ?? {};

export function remember(state: PageState): void {
  api.setState({ ...api.getState(), ...state });
}

export function postToHost(message: { type: string }): void {
  api.postMessage(message);
}

/** Renders `Page` with the latest view that the extension sent, and nothing until the first one arrives. */
export function showPage<View>(Page: FunctionComponent<{ view: View }>): void {
  render(h(Root<View>, { Page }), document.body.appendChild(document.createElement('div')));
}

function Root<View>({ Page }: { Page: FunctionComponent<{ view: View }> }) {
  const [view, setView] = useState<View>();
  useEffect(() => {
    addEventListener('message', (event: MessageEvent<View>) => setView(event.data));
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
