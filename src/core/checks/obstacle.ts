import type { CheckResult, CommandResult, Obstacle } from '../run/commands';
import { linesOf, oneLine, truncate } from '../text/format';
import { type Definition, parseManifest, type ProjectFiles, scriptsIn } from './definition';
import { isManifest } from './manifests';

/** Distinguishes a check that ran and failed from one that could not run, as when a program is missing. */

/** What shells, Make, Python and cargo say of a program that they cannot find. */
const programNotFound = [
  /^\S+: (?:line )?\d+: ([\w.+-]+): (?:command )?not found$/,
  /^\S*sh: ([\w.+-]+): (?:command )?not found$/,
  /^\S*env: ['‘]?([\w.+-]+)['’]?: No such file/,
  /^make(?:\[\d+\])?: ([\w.+-]+): (?:No such file|Command not found)/,
  /^\S*python[\d.]*: No module named (\w+)$/,
  /^error: no such (?:sub)?command: `([\w-]+)`/,
  /^'([\w.+-]+)' is not recognized as an/,
];

/** What package managers, build tools and test runners say when the project gives them nothing to run. */
const nothingToRun = [
  /^npm (error|ERR!) (Missing script|enoent Could not read package\.json)/,
  /^ *(\S+ +)?ERR_PNPM_NO_(SCRIPT|IMPORTER_MANIFEST_FOUND)/,
  /^(error Command ".*" not found|error: Script not found|.*Couldn't find a (script named|package\.json))/,
  /^Error: no test specified$/,
  /^make: \*\*\* No (rule to make target \S+\. {2}Stop|targets specified)/,
  /^((Error: )?No test(s| files) found|Could not find '[^']*[/*.][^']*'$|NO TESTS RAN|ImportError: Start directory is not)/,
  /^(ERROR: file or directory not found|(=+ )?no tests ran in )/,
  /^(error: could not find `Cargo\.toml`|go: go\.mod file not found|pattern .* does not contain main module)/,
];

/** A check's definition, and the files that it ran on. */
export interface Surroundings {
  definition: Definition;
  project: ProjectFiles;
}

export function judgeRun(
  result: CommandResult,
  surroundings?: Surroundings,
): Pick<CheckResult, 'status' | 'obstacle'> {
  if (result.exitCode === 0) return { status: 'pass' };
  if (result.exitCode === null) return { status: 'timeout' };
  const obstacle = obstacleIn(result, surroundings);
  return obstacle ? { status: 'could-not-run', obstacle } : { status: 'fail' };
}

function obstacleIn(result: CommandResult, surroundings: Surroundings | undefined): Obstacle | undefined {
  const { exitCode, output, denials } = result;
  const refusal = denials.find(({ host }) => host !== null) ?? denials.find(({ harmless }) => !harmless);
  if (refusal)
    return {
      kind: 'sandbox',
      text: `The sandbox stopped it. ${refusal.text}`,
      ...(refusal.host !== null && { host: refusal.host }),
    };

  const lines = linesOf(output.trim());
  const script = surroundings && missingScript(output, surroundings);
  if (script !== undefined) return { kind: 'script', text: `${script} does not exist.` };

  // These are the shell's codes for a program that it cannot start.
  const unstartable = exitCode === 126 || exitCode === 127 || /^make.*\] Error 12[67]\s*$/m.test(output);
  // With any other exit code, "not found" in the middle of the output may just be a test's own message.
  const isTelling = (name: string, index: number) =>
    unstartable || index === 0 || index === lines.length - 1 || surroundings?.definition.programs.has(name);
  const program =
    lines.flatMap((line, index) =>
      programNotFound
        .flatMap((pattern) => pattern.exec(line)?.[1] ?? [])
        .filter((name) => isTelling(name, index)),
    )[0] ??
    (surroundings && missingDependency(output, surroundings.project));
  if (program !== undefined) return { kind: 'program', text: `${program} is not installed, or not on PATH.` };

  const complaint = unstartable
    ? (lines.at(-1) ?? '')
    : lines.find((line) => nothingToRun.some((pattern) => pattern.test(line)));
  return complaint === undefined
    ? undefined
    : { kind: 'script', text: `It found nothing to run. ${truncate(oneLine(complaint), 200)}`.trim() };
}

function missingScript(output: string, { definition, project }: Surroundings): string | undefined {
  const complaints = linesOf(output).filter((line) =>
    /no such file|cannot find|can.t open|not open/i.test(line),
  );
  const file = [...definition.scripts].find(
    (path) => !project.paths.includes(path) && complaints.some((line) => line.includes(path)),
  );
  const place = [
    ...output.matchAll(/\bcd: (?:can't cd to (\S+)|(\S+): No such file)|No module named '(\w+)'/g),
  ]
    .map(([, inDash, inBash, module]) => inDash ?? inBash ?? module ?? '')
    .find((name) => definition.places.has(name));
  if (output.trim() !== '') return file ?? place;
  // With `--silent`, npm prints nothing about a missing script.
  const [manifest = '', [name] = []] = [...definition.packageScripts][0] ?? [];
  return name === undefined || name in scriptsIn(project.textOf(manifest))
    ? undefined
    : `The script "${name}"`;
}

/** A package that the project declares, and that is not in the copy. */
function missingDependency(output: string, { textOf }: ProjectFiles): string | undefined {
  const name = /Error.*: Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w.-]*)/.exec(output)?.[1];
  const { dependencies, devDependencies } = parseManifest(textOf('package.json'));
  const declared = JSON.stringify([dependencies, devDependencies]);
  return name !== undefined && declared.includes(`"${name}":`) ? `The package ${name}` : undefined;
}

/**
 * Whether a `setup` failed only because the project is new: it has no manifest yet, and that is what the setup asked
 * for. A builder will write one. Any other failure is for the user to repair.
 */
export function awaitsManifest(setup: string, result: CommandResult, paths: readonly string[]): boolean {
  const words = `${setup}\n${result.output}`.match(/[\w.-]*\w/g) ?? [];
  const kind = judgeRun(result).obstacle?.kind;
  return (
    !paths.some(isManifest) &&
    kind !== 'program' &&
    kind !== 'sandbox' &&
    (words.some(isManifest) ||
      /\b(npm|pnpm|yarn|bun|go|bundle|composer|mvn|gradle|cargo|uv|poetry) /.test(setup))
  );
}
