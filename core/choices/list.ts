// Lists and searches a parameter's choices for someone who may run the report.
import { createHash } from 'node:crypto';
import {
  type Choice,
  type ChoiceList,
  type ChoicesRequest,
  needsOf,
} from '../../contracts/choices.ts';
import { checkRange } from '../../contracts/date-range.ts';
import { invalid, notFound } from '../../contracts/errors.ts';
import { LISTED_CHOICES } from '../../contracts/limits.ts';
import { resolveParameters } from '../../contracts/parameter-values.ts';
import { type Parameter, problemWith } from '../../contracts/parameters.ts';
import { folded, wordsOf } from '../../contracts/search.ts';
import { checkActive, type Report } from '../../domain/reports.ts';
import type { Asker } from '../access/resources.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { ownValuesFor, viewerOf } from '../executions/own-rows.ts';
import { periodOf, type ReportQuery } from '../runs/query-request.ts';
import { checkChosen, inTurn, narrowedFor } from './check.ts';
import { loadChoices } from './load.ts';
import { type Choices, findChoice } from './choices.ts';

/** What a choice takes in memory beside its text. */
const CHOICE_BYTES = 200;

/** Loads choices and keeps them. A search, which asks at every key, takes those that were kept. */
function keeping(isSearch: boolean): typeof loadChoices {
  return async (core, query, declared, firstRows) => {
    const { definition, period, parameters } = query;
    const source = [definition.dataSourceId, definition.timeZone, definition.parameters];
    const facts = [source, declared.name, period, parameters, firstRows];
    const key = createHash('sha256').update(JSON.stringify(facts)).digest('hex');
    const kept = isSearch ? core.recentChoices.get(key) : undefined;
    if (kept) return kept;
    const choices = await loadChoices(core, query, declared, firstRows);
    let size = CHOICE_BYTES;
    for (const { value, label } of choices.byKey.values())
      size += CHOICE_BYTES + 2 * (value.length + label.length);
    core.recentChoices.set(key, choices, { size });
    return choices;
  };
}

/** Only the values that the choices depend on are read, so the rest of a form may be unfinished. */
function queryFor(
  core: Core,
  asker: Asker,
  { report, declared }: { report: Report; declared: Parameter },
  request: ChoicesRequest,
): Omit<ReportQuery, 'signal'> {
  const { definition } = report;
  const { parameters: needed, needsDates } = needsOf(declared, definition.parameters);
  const range = needsDates ? request : {};
  checkRange(range, { maxRangeDays: definition.maxRangeDays, needsDates });
  // Someone who could not run the report for want of own rows gets no choices either.
  const read = definition.parameters.filter(
    (each) => each.from !== undefined || needed.includes(each),
  );
  const unread = definition.parameters.filter((each) => !read.includes(each));
  const given = Object.entries(request.parameters).filter(
    ([name]) => !unread.some((each) => each.name === name),
  );
  const viewer = viewerOf(asker, request.asUserId);
  return {
    definition,
    period: periodOf(range, isoNow(core.clock), definition.timeZone),
    parameters: resolveParameters(read, Object.fromEntries(given), () =>
      ownValuesFor(viewer, report),
    ),
  };
}

function fixedChoices({ choices = [] }: Parameter): Choices {
  const entries = choices.map(String).map((value) => [value, { value, label: value }] as const);
  return { type: 'choice', byKey: new Map(entries) };
}

/** Those that the search names exactly come first, and then those that start with it. */
function matching({ byKey }: Choices, q: string): Choice[] {
  const words = wordsOf(q);
  if (words.length === 0) return [...byKey.values()];
  const whole = words.join(' ');
  const [exact, starting, others]: [Choice[], Choice[], Choice[]] = [[], [], []];
  for (const choice of byKey.values()) {
    const [label, value] = [folded(choice.label), folded(choice.value)];
    if (label === whole || value === whole) exact.push(choice);
    else if (label.startsWith(whole)) starting.push(choice);
    else if (words.every((word) => label.includes(word) || value.includes(word)))
      others.push(choice);
  }
  return [...exact, ...starting, ...others];
}

export async function listChoices(
  core: Core,
  asker: Asker,
  { report, name, signal }: { report: Report; name: string; signal: AbortSignal },
  request: ChoicesRequest,
): Promise<ChoiceList> {
  const declared = report.definition.parameters.find((each) => each.name === name);
  if (declared?.type !== 'choice' || declared.from !== undefined)
    throw notFound('Parameter with choices');
  // A paused auto-mail report can still be tested.
  if (report.kind === 'instant_report') checkActive(report);
  const own = [new Map(Object.entries(request.parameters)).get(name) ?? []].flat();
  const problem =
    declared.choicesQuery && own.map((each) => problemWith(declared, each)).find(Boolean);
  if (problem) throw invalid({ [`parameters.${name}`]: `${declared.label} ${problem}` });
  const query = { ...queryFor(core, asker, { report, declared }, request), signal };
  const load = keeping(request.q !== '');
  const choices =
    declared.choicesQuery === undefined
      ? fixedChoices(declared)
      : await inTurn(core, asker.account, query, async () => {
          // An earlier value that is not theirs to choose must not list what lies behind it.
          const parameters = await checkChosen(core, query, load);
          return load(core, narrowedFor(declared, { ...query, parameters }), declared);
        });
  const found = matching(choices, request.q);
  return {
    choices: found.slice(0, LISTED_CHOICES),
    total: found.length,
    chosen: own.flatMap((value) => findChoice(choices, String(value)) ?? []),
  };
}
