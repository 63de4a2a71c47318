import { randomBytes } from 'node:crypto';
import { inspect } from 'node:util';
import type { Page } from 'playwright-core';
import { ToolError } from '../../agents/root';
import type { LookRequest, Output } from '../../agents/tools/tool';
import { describeTimes, frameTimes } from '../../core/media/sequence';
import { endOf } from '../../core/run/commands';
import { runFile } from '../../core/run/files';
import { bullets, oneLine, paragraphs, truncate } from '../../core/text/format';
import { causeOf, rethrowCapture } from '../../evidence/browser/camera';
import { serveWork, withSite } from '../../evidence/browser/site';
import { namePictures, writeExhibit } from '../../evidence/exhibit';
import type { LaneCopy } from '../../evidence/media/medium';
import { visitWork } from '../../evidence/media/page';

const screensPerLook = 8;
const maxLogged = 30;

/** The `look` of builders and critics, who get all that a developer with the page open would. */
export async function look(directory: string, laneCopy: LaneCopy, request: LookRequest): Promise<Output> {
  const denied = new Set<string>();
  const watched: LaneCopy = {
    ...laneCopy,
    onDenial(denial) {
      denied.add(denial.text);
      laneCopy.onDenial(denial);
    },
  };
  const inspector = new Inspector(request.evaluate);
  let serverOutput = () => '';
  const ofServer = () =>
    serverOutput().trim() !== '' && `The server's output:\n${endOf(serverOutput().trim(), 3000)}`;
  const { screens, cutShort, errors, failedAction, frameMs } = await withSite(serveWork(laneCopy), (site) => {
    serverOutput = () => site.output ?? '';
    return visitWork(watched, site, {
      ...request,
      route: request.route === '/' ? site.home : request.route,
      mask: [],
      keepsConsent: true,
      showsErrorPage: true,
      maxScreens: screensPerLook,
      attach: inspector.attach,
    });
  }).catch(
    rethrowCapture(
      (cause) => new ToolError(paragraphs(`${request.route} cannot be shown. ${cause}`, ofServer())),
    ),
  );

  const pictures = namePictures(`shots/look-${randomBytes(4).toString('hex')}`, screens);
  writeExhibit(directory, { pictures });
  const text = paragraphs(
    `${request.route} at ${request.width}×${request.height}, ${request.scheme}.${cutShort ? ' The page goes on below these screens: scroll to see it.' : ''}`,
    request.sequence && `The frames are from ${describeTimes(frameTimes(request.sequence, screensPerLook))}.`,
    frameMs != null && `A frame takes ${frameMs.toFixed(1)} ms of script.`,
    failedAction,
    ...inspector.findings,
    errors.length === 0 ? 'The console has no errors.' : `Console errors:\n${bullets(errors)}`,
    inspector.logged.size > 0 && `The rest of the console:\n${bullets([...inspector.logged])}`,
    ofServer(),
    denied.size > 0 && `Blocked:\n${bullets([...denied].slice(0, 10))}`,
  );
  return { text, pictures: pictures.map(({ path, base64 }) => ({ path: runFile(path), base64 })) };
}

/** Collects from a page what its screenshots do not show. */
class Inspector {
  readonly logged = new Set<string>();
  readonly findings: string[] = [];

  constructor(private readonly expression: string | undefined) {}

  attach = (page: Page) => {
    page.on('console', (message) => {
      if (message.type() !== 'error' && this.logged.size < maxLogged)
        this.logged.add(truncate(oneLine(message.text()), 400));
    });
    page.on('response', (response) => {
      if (response.request().isNavigationRequest() && response.status() >= 400)
        this.findings.push(`It answered with status ${response.status()}.`);
    });
    const overlays = new Set<string>();
    const readOverlay = () =>
      page
        .evaluate(() => gauntlet.overlayText())
        .then(
          (text) => overlays.add(text),
          () => undefined,
        );
    // A screenshot takes an overlay away, and the actions may take some.
    page.on('load', () => void readOverlay());
    return Promise.resolve(async () => {
      await readOverlay();
      const overlay = [...overlays].findLast(Boolean);
      if (overlay)
        this.findings.push(
          `The dev server's overlay, which screenshots leave out, says:\n${truncate(overlay, 3000)}`,
        );
      if (this.expression !== undefined) this.findings.push(await this.evaluate(page, this.expression));
    });
  };

  private evaluate(page: Page, expression: string): Promise<string> {
    return page.evaluate(expression).then(
      (value) =>
        `The expression gives: ${truncate(inspect(value, { depth: 4, breakLength: Infinity }), 6000)}`,
      (error: unknown) => `The expression failed: ${causeOf(error)}`,
    );
  }
}
