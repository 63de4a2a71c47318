import { lineAt } from '../text/format';

/** Finds the tests in a source file. It reads by pattern, and knows JavaScript, Python, Rust and Go. */

export interface TestCase {
  path: string;
  name: string;
  line: number;
  body: string;
  /** The test is skipped, or another test is marked to run alone. */
  disabled: boolean;
  /** The test has an assertion that could fail, and does not return before it. */
  asserts: boolean;
}

const source = /\.([cm]?[jt]sx?|py|rs|go)$/;
const testPath = /(^|\/)(tests?|specs?|__tests__)\/|(^|[/._-])(test|spec)s?\.\w+$|(^|\/)test[_-][^/]*$/;

const declarations = [
  /(?<![\w.])[xf]?(?:it|test|specify)(?:\.\w+(?:\([^\n]*?\)(?=\s*\())?)*\(\s*(['"`])(?<name>.*?)\1/g,
  /^(?:[ \t]*@.*\n)*[ \t]*(?:async )?def (?<name>test\w*)\(/gm,
  /^(?:[ \t]*#\[.*\]\s*)*?[ \t]*#\[(?:\w+::)?test\b.*\]\s*(?:#\[.*\]\s*)*(?:pub )?(?:async )?fn (?<name>\w+)/gm,
  /^func (?<name>Test\w*)\(/gm,
];

const skipsTest =
  /^(?:x(?:it|test)|\w+\.(?:skip|todo|fails|failing|skipIf))\b|\b(?:this|t|ctx|context)\.(?:skip|todo|Skip\w*)\(|@(?:pytest\.mark|unittest)\.(?:skip|xfail|expectedFailure)|\bpytest\.(?:skip|xfail)\(|\.skipTest\(|#\[ignore/;
/** The options of `node:test` and its like, which follow a test's or a group's name. */
const skipOption = String.raw`\(\s*(?<quote>['"\`])(?:(?!\k<quote>).)*\k<quote>\s*,\s*\{[^{}]*\b(?:skip|todo):(?!\s*false)`;
const skipsByOption = new RegExp(String.raw`^[\w.]+${skipOption}`);
const skipsGroupByOption = new RegExp(String.raw`^([ \t]*)(?:describe|suite)${skipOption}`, 'gm');
const skipsFile =
  /^pytestmark\b.*\b(?:skip|xfail)|^(?:pytest\.skip|process\.exit|sys\.exit)\(0?[^\n]*\n[^]*\b(?:assert|expect)|^\/\/go:build ignore/m;
const skipsGroup =
  /^([ \t]*)(?:xdescribe|(?:describe|suite|context)\.(?:skip|todo)\b|@(?:pytest\.mark|unittest)\.skip.*\n\s*class\b)/gm;
const runsAlone = /\b(?:it|test|describe|suite)\.only\b|^\s*f(?:it|describe)\(\s*['"`]/m;

const assertion =
  /\b(?:assert\w*|expect|should|raises|throws?|rejects|panic|unwrap|require\.\w+|t\.(?:Error|Fatal|Fail|is|ok|true|equal|deep)\w*)\b/i;
const vacuous =
  /\bassert(?:\.ok|True|!)?[( ]\s*(?:true|1)\s*\)?\s*;?(?=\s*(?:$|[})]))|\bexpect\((true|\d+)\)\.to\w+\(\1?\)|\b(?:assert_eq!|assert\.\w*[eE]qual)\((true|\d+), \2\)/gim;
const leavesAtOnce = /^[^\n]*?(?:\{|:\s*\n)\s*(?:return|process\.exit\(0?\))\s*(?:;|\n)/;

export function isTestFile(path: string): boolean {
  return source.test(path) && testPath.test(path);
}

export function testCasesIn(path: string, text: string | null): TestCase[] {
  if (text === null || !(isTestFile(path) || path.endsWith('.rs'))) return [];
  const code = withoutComments(path, text.replaceAll('\r\n', '\n'));
  const found = declarations
    .flatMap((pattern) => [...code.matchAll(pattern)])
    .sort((a, b) => a.index - b.index);
  // A script that only asserts is one test.
  const starts =
    found.length === 0 && isTestFile(path) && assertion.test(code)
      ? [{ index: 0, name: path }]
      : found.map(({ index, groups }) => ({ index, name: groups?.name ?? '' }));

  const skippedGroups = [...code.matchAll(skipsGroup), ...code.matchAll(skipsGroupByOption)].map((group) =>
    extentOf(code, group),
  );
  const wholeFileSkipped = skipsFile.test(code);
  const someRunAlone = runsAlone.test(code);
  return starts.map(({ index, name }, position) => {
    const body = code.slice(index, starts[position + 1]?.index);
    return {
      path,
      name,
      line: lineAt(code, index),
      body,
      disabled:
        wholeFileSkipped ||
        skipsTest.test(body.trimStart()) ||
        skipsByOption.test(body) ||
        skippedGroups.some(({ start, end }) => start <= index && index < end) ||
        (someRunAlone && !runsAlone.test(body)),
      asserts:
        assertion.test(body.replace(name, '').replace(vacuous, '')) && !leavesAtOnce.test(body.trimStart()),
    };
  });
}

/** A group reaches to the next line that is indented no deeper than its first. */
function extentOf(code: string, { index, 0: opening, 1: indent = '' }: RegExpExecArray) {
  const after = index + opening.length;
  const length = code.slice(after).search(new RegExp(`\\n[ \\t]{0,${indent.length}}\\S`));
  return { start: index, end: length === -1 ? code.length : after + length };
}

/** Blanks out comments, and keeps every line at its number. */
function withoutComments(path: string, text: string): string {
  const comments = path.endsWith('.py') ? /^[ \t]*#.*/gm : /^[ \t]*(?:\/\/(?!go:build).*|\/\*[^]*?\*\/)/gm;
  return text.replace(comments, (comment) => comment.replace(/[^\n]/g, ''));
}
