import { idsOf, type MediumTraits } from '../../../core/media/medium';
import { bullets, count, paragraphs } from '../../../core/text/format';
import { conduct, listed, tagged } from '../../shared/prompts';
import type { Angle, RubricItem } from '../plan/schema';

const situation = `\
You help a user plan a run of Gauntlet. In a run, builders make a deliverable in rounds, harsh critics list its \
defects against a rubric, and it succeeds only when a blind panel clearly prefers it to a real reference. Unless the work \
is prose, its agents can run commands, without a network. You can read the user's folder. The user will review and edit what you propose.`;

const onRubric = `\
You write the rubric, and it decides what the user gets. Builders and critics never see the reference, so the rubric \
is all they know of the bar. Read the reference closely, and enough of the folder to know the subject. Ask what makes \
the reference good for its audience, and then where it is weak: a work that only matches it loses. Keep \
at least half of the items for what the reference does well, since a win on its weak points alone says little. \
Say of each item whether the reference is strong or weak there, and be honest: the user is shown which are which.

Each item is one sentence that a stranger could check by looking at the work, and that a mediocre work would fail.
Good: "The first screen ends with a command that can be pasted, and shows what it prints."
Bad: "The introduction is clear and engaging."
Never name or quote the reference, and ask for nothing that is true only of its subject: the panel uses the same items \
on both sides. Ask for no facts that the user cannot have, and do not forbid the marked placeholder that stands for one. \
Then imagine the worst work that meets every item, and \
tighten the rubric until that work would be good. Include an item that punishes padding.

The panel sees only the deliverable's files, beside the reference, and can neither run them nor check a fact. Critics \
always hold the work against its sources. So leave out of the deliverable, and of the rubric, any kind of file that \
the reference lacks, such as tests: it would give our side away and win an item for free. A feature that the task asks for \
belongs in the rubric if judges can see it. Builders may change any file, and must do all that the task asks.

Builders invent no facts. Where the work needs a price, a name, a limit, a link or the like that the task and the folder \
lack, they leave a placeholder, which gives our side away and loses the vote. So look for each such fact now, and ask \
the user for those that you cannot find: at most eight, the most important first, and none that the work can do without.

Group 6 to 12 items into 3 to 5 slices that do not overlap. Each slice gets its own judge. Order is priority, so put \
what matters most first.`;

const onAspects = `\
You split the work into aspects. Each gets its own builder and critic, in a separate copy of the folder, and git merges \
the copies. Every rubric item belongs to exactly one aspect. Give an item about the whole work to the aspect that comes last: \
an earlier one's critic would judge it on parts that do not exist yet.

Builders who work at the same time on coupled parts undo each other. So split by what gets changed, and not by \
qualities that run through everything. Where two aspects would rewrite the same lines, or one needs a file that the \
other creates, put one after the other. If the project does not exist yet, begin with a foundation aspect that the \
others come after. One that comes after waits until the other has finished all its rounds, and starts from that work. Each aspect costs money in every round: two to four is usual, and one is right when the finished deliverable is a single short file.

A brief says in a few sentences what the aspect changes, and in which files. Builders and critics both read it, so add \
any trap of this subject that the rubric is too general to name. Builders may change any file: give some aspect \
whatever the task asks for and no item covers, such as tests.`;

const onAngles = `\
You propose angles. Several builders will each make the whole deliverable, and blind judges will keep the best. One of \
them gets no angle, and will make what a capable agent usually does: complete, careful and conventional. That is hard to beat. Asked \
twice, an agent makes nearly the same thing twice, so your angles are the only source of something better.

An angle is one bold choice that a reader would notice at once: of structure, length, voice, look or architecture. Each \
must be a serious bet on the best result for this audience, able to meet the whole task and rubric, and far from the \
usual and from the other angles. An angle is never about effort or quality, and gives up nothing that the audience \
would use: a draft that is merely shorter, or packed tighter, loses. Think of where the usual result serves them worst.
Good: "Task first: open with the one command that most readers came for, and order the rest by the questions that they ask next, not by feature."
Bad: "Be especially thorough and polished."
Write two or three concrete sentences to the builder, who knows of no other angle. Say what to aim at, and leave the details to them.`;

const onCandidates = `\
The user has no usable reference yet. Suggest up to four: real, excellent works of the same kind as the deliverable, \
which a judge could put beside it. Prefer files or folders that you have found in the user's folder, and give their \
paths. Otherwise give the address of a well-known work that you are sure exists. Never invent one; an empty list is \
better. For each, say in one sentence why it would be hard to beat.`;

const onCommands = `\
You propose how the project's commands are run. Each agent works in a fresh copy of the folder without its ignored \
files, and its commands run in a sandbox that has no network but the hosts that you list, read-only.

"checks" are the project's own tests, linter and type check, each a command that exits with 0 when all is well and \
ends by itself. Builders may add tests. Checks run after every round, so leave out slow ones and any that need a service, a secret or a deploy. \
A check that passes today must keep passing. One that fails today blocks nothing, unless you mark it as required: do that \
if the task is to make it pass, or if what it tests does not exist yet.

"carry" names ignored folders to copy along, such as installed dependencies. "setup" installs them instead; it runs \
once in each copy, and again when a manifest changes. It must not build the project. Carrying is faster and needs no \
network, so add a setup to it only if the task is likely to need new dependencies. With a setup, list every host that \
its package manager downloads from, and no other. Never carry a file of secrets.

For an empty folder, choose the usual tools for what the task asks.`;

export interface Request {
  task: string;
  deliverable: readonly string[];
}

export function describeRequest({ task, deliverable }: Request): string {
  const files =
    deliverable.length > 0 ? `The deliverable is: ${deliverable.join(', ')}` : 'No files are named yet.';
  return paragraphs(tagged('task', task), files);
}

const system = (job: string) => paragraphs(situation, job, conduct);

export function briefRubricPlanner(
  request: Request,
  { location, media }: { location: string; media: readonly MediumTraits[] },
  revision?: { rubric: string; wish: string },
  ownItems = '',
) {
  return {
    system: system(onRubric),
    background: paragraphs(
      describeRequest(request),
      `The reference is ${location}. What can be shown of it without running anything follows.`,
      `The two can be compared as: ${idsOf(media).join(', ')}. Judges of a page, a document or an image see only pictures (with logos blanked, and of a page usually in a wide and a narrow window, light and dark), and judges of a program only its output, so ask for nothing else there.`,
    ),
    request: paragraphs(
      ownItems !== '' &&
        `The user wrote these items, and they stay. Include each word for word.\n${tagged('own_items', ownItems)}`,
      revision
        ? paragraphs(
            tagged('current_rubric', revision.rubric),
            `Revise it as the user asks, and keep the rest word for word.\n${tagged('user_note', revision.wish)}`,
          )
        : 'Propose the rubric.',
    ),
  };
}

export function briefAspectPlanner(
  request: Request,
  items: readonly { id: string; text: string }[],
  wish: string,
  own: readonly { id: string; brief: string }[] = [],
) {
  return {
    system: system(onAspects),
    background: describeRequest(request),
    request: paragraphs(
      `The rubric, most important first:\n${bullets(items.map(({ id, text }) => `${id}: ${text}`))}`,
      listed(
        'The user wrote these aspects, and they stay. Include each under its id, and give it the items that fit it:',
        own.map(({ id, brief }) => `${id}: ${brief}`),
      ),
      wish === ''
        ? 'Propose the aspects.'
        : `The user wants another kind of split.\n${tagged('user_note', wish)}`,
    ),
  };
}

/** `task` describes the work. `taken` are angles that the user has already given. */
export function briefAnglePlanner(
  task: string,
  items: readonly RubricItem[],
  wanted: number,
  taken: readonly Angle[],
) {
  const list = (entries: readonly RubricItem[]) => entries.map(({ id, text }) => `${id}: ${text}`);
  return {
    system: system(onAngles),
    background: task,
    request: paragraphs(
      listed('The rubric, most important first:', list(items)),
      listed('These angles are taken:', list(taken)),
      `Propose ${count(wanted, 'angle')}.`,
    ),
  };
}

export function briefCandidatePlanner(request: Request, rejected: string) {
  return {
    system: system(onCandidates),
    background: describeRequest(request),
    request: paragraphs(rejected !== '' && `They had in mind: ${rejected}`, 'Suggest references.'),
  };
}

export function briefCommandPlanner(
  request: Request,
  { location, medium }: { location: string; medium: MediumTraits },
  detected: string,
) {
  return {
    system: system(paragraphs(onCommands, medium.prompts?.planner)),
    background: paragraphs(describeRequest(request), location !== '' && `The reference is ${location}.`),
    request: `The names of the project's files suggest this. Check it against what they say, and propose the commands.\n${tagged('detected', detected)}`,
  };
}

const onMeasures = `\
The request may be one that a number can decide. A measure is a command whose wall time, or the last number that it \
prints, is held against a bar: a fixed target, or a rival's command. The rival runs in the reference's folder if the \
reference is a folder, and otherwise in the user's folder as it is today. So to beat today's code, give the same command \
twice. If the reference is a file of figures, take the targets from it.

Use a benchmark that the project has. Builders may not change it, and cannot be asked to write it. If there is none, \
write a short command that drives the work on real input. It runs a few dozen times, so let it take from half a second \
to a few seconds, and prefer a number that it prints where starting up would swamp the time. Ask for the lead that the \
user named, or else for 10%. Propose one measure for each thing that they want, and none if the request is not about a \
number after all.`;

export function briefMeasurePlanner(request: Request, reference: string) {
  return {
    system: system(onMeasures),
    background: paragraphs(describeRequest(request), reference !== '' && `The reference is ${reference}.`),
    request: 'Propose the measures.',
  };
}
