import { randomBytes } from 'node:crypto';
import { ToolError } from '../../agents/root';
import type { LookRequest, Output, Toolset } from '../../agents/tools/tool';
import { describeMeasurement } from '../../core/measures/measure';
import {
  defaultTimeoutSeconds,
  describeResult,
  describeSetup,
  type RunCommands,
} from '../../core/run/commands';
import { runFile } from '../../core/run/files';
import type { StepName } from '../../core/run/steps';
import { bullets, count, paragraphs, sameName } from '../../core/text/format';
import { rethrowCapture } from '../../evidence/browser/camera';
import { serveWork, withSite } from '../../evidence/browser/site';
import { namePictures, writeExhibit } from '../../evidence/exhibit';
import type { LaneCopy } from '../../evidence/media/medium';
import { visitWork } from '../../evidence/media/page';
import type { CopyRunner } from '../../exec/copy-runner';
import type { StepContext } from './context';
import { takeMeasurements } from './measure';

const screensPerLook = 8;

/** Connects an agent's `run` tool to the commands of its lane's checkout, and its `look` tool to the browser. */
export function toolsetFor(context: StepContext, step: StepName, laneCopy: LaneCopy): Toolset {
  const { paths, history } = context.run;
  const { copyRunner, camera } = laneCopy;
  return {
    camera,
    run: copyRunner && ((command) => runCommand(copyRunner, history.started.start.commands, command)),
    measure: copyRunner && ((name) => measureNow(context, step, copyRunner, name)),
    look: (request) => look(paths.directory, laneCopy, request),
  };
}

async function runCommand(
  copyRunner: CopyRunner,
  { setup, checks }: RunCommands,
  command: string,
): Promise<string> {
  const timeoutSeconds = Math.max(defaultTimeoutSeconds, ...checks.map((check) => check.timeoutSeconds));
  const prepared = await copyRunner.prepare();
  const result = await copyRunner.run(command, { timeoutSeconds, maxCharacters: 24_000 });
  return paragraphs(describeSetup(setup, prepared), describeResult(result));
}

async function measureNow(
  context: StepContext,
  step: StepName,
  copyRunner: CopyRunner,
  name: string,
): Promise<string> {
  const { measures = [] } = context.run.history.started.start.commands;
  const measure = measures.find((each) => sameName(each.name, name));
  if (!measure) throw new ToolError(`The measures are: ${measures.map((each) => each.name).join(', ')}.`);
  const taken = await takeMeasurements(context, step, copyRunner, { measures: [measure], attempt: 1 });
  return paragraphs(
    ...taken.flatMap((each) => [
      `${describeMeasurement(measure, each)}, from ${count(each.samples, 'sample')}`,
      each.excerpt,
    ]),
  );
}

async function look(directory: string, laneCopy: LaneCopy, request: LookRequest): Promise<Output> {
  const denied = new Set<string>();
  const watched: LaneCopy = {
    ...laneCopy,
    onDenial(denial) {
      denied.add(denial.text);
      laneCopy.onDenial(denial);
    },
  };
  const { screens, cutShort, errors, failedAction } = await withSite(serveWork(laneCopy), (site) =>
    visitWork(watched, site, {
      ...request,
      route: request.route === '/' ? site.home : request.route,
      mask: [],
      keepsConsent: true,
      maxScreens: screensPerLook,
    }),
  ).catch(rethrowCapture((cause) => new ToolError(`${request.route} cannot be shown. ${cause}`)));

  const pictures = namePictures(`shots/look-${randomBytes(4).toString('hex')}`, screens);
  writeExhibit(directory, { pictures });
  const text = paragraphs(
    `${request.route} at ${request.width}×${request.height}, ${request.scheme}.${cutShort ? ' The page goes on below these screens: scroll to see it.' : ''}`,
    failedAction,
    errors.length === 0 ? 'The console has no errors.' : `Console errors:\n${bullets(errors)}`,
    denied.size > 0 && `Blocked:\n${bullets([...denied].slice(0, 10))}`,
  );
  return { text, pictures: pictures.map(({ path, base64 }) => ({ path: runFile(path), base64 })) };
}
