// Reads the period and the parameters from the address of a report's page. See address.ts.
import { rangeDate, rangeErrors } from '../../../contracts/date-range.ts';
import { defaultValueOf, type ResolvedValue } from '../../../contracts/parameter-values.ts';
import { type Parameter, problemWith } from '../../../contracts/parameters.ts';
import { type InstantReport, usesDates } from '../../../contracts/reports.ts';
import { shorten } from '../../../contracts/shorten.ts';
import { datesOf, PERIOD_NAMES, type PeriodName, usualPeriod } from '../runs/presets.ts';
import { askedOf, type RunForm } from '../runs/run-form.ts';
import { IN_FRAGMENT, PARAMETER } from './address.ts';

type Report = Pick<InstantReport, 'parameters' | 'sections' | 'timeZone' | 'maxRangeDays'>;
type Dates = Pick<RunForm, 'period' | 'startDate' | 'endDate'>;

const DATE_KEYS = ['period', 'startDate', 'endDate'];
const NO_DATES: Dates = { period: null, startDate: '', endDate: '' };

export interface Asked {
  /** What the controls start with. */
  form: RunForm;
  /** What is wrong with the link. With any, the report must not run by itself. */
  problems: string[];
  /** The labels of the parameters that still need a value. */
  missing: string[];
  /** The link has a period, and the report uses no date. */
  hasIdlePeriod: boolean;
}

interface Read<Value> {
  value: Value;
  problem?: string;
}

function quoted(text: string): string {
  return `"${shorten(text, 60)}"`;
}

function ofPeriod(period: PeriodName, report: Report): Dates {
  return { period, ...datesOf(period, report.timeZone) };
}

function readDates(given: URLSearchParams, report: Report): Read<Dates> {
  const refused = (problem: string): Read<Dates> => ({ value: NO_DATES, problem });
  const repeated = DATE_KEYS.find((key) => given.getAll(key).length > 1);
  if (repeated) return refused(`It gives ${repeated} more than once.`);
  const name = given.get('period');
  const hasDates = given.has('startDate') || given.has('endDate');
  if (name === null && !hasDates) return { value: ofPeriod(usualPeriod(report), report) };
  if (name !== null && hasDates) return refused('It gives both a period and dates.');

  const period = PERIOD_NAMES.find((each) => each === name);
  if (name !== null && !period)
    return refused(`There is no period ${quoted(name)}. Use ${PERIOD_NAMES.join(', ')}.`);
  const typed = { startDate: given.get('startDate') ?? '', endDate: given.get('endDate') ?? '' };
  const bad = Object.values(typed).find((date) => date && !rangeDate.safeParse(date).success);
  if (bad) return refused(`${quoted(bad)} is not a real date, as YYYY-MM-DD.`);

  const value = period ? ofPeriod(period, report) : { period: null, ...typed };
  const [error] = Object.values(rangeErrors(value, { ...report, needsDates: true }));
  return { value, problem: error && `${error}.` };
}

function readValue(declared: Parameter, texts: string[]): Read<ResolvedValue> {
  const { label, type, multiple, optional } = declared;
  const [first] = texts;
  if (first === undefined) return { value: defaultValueOf(declared) };
  if (first === '' && texts.length === 1)
    return { value: type === 'text' && !multiple && !optional ? '' : null };
  if (!multiple && texts.length > 1)
    return { value: null, problem: `${label} takes one value, and the link gives several.` };
  if (texts.includes(''))
    return { value: null, problem: `The link gives ${label} both a blank and other values.` };

  const value = multiple ? [...new Set(texts)] : first;
  const wrong = problemWith(declared, value);
  if (!wrong) return { value };
  if (multiple) return { value, problem: `${label} ${wrong}.` };
  // A date input cannot show what is not a date.
  const problem = `${label} has the value ${quoted(first)}, which ${wrong}.`;
  return { value: type === 'date' ? null : value, problem };
}

/** Other keys are not ours: mail programs add their own. One that nearly is ours was meant to be. */
function problemWithKey(key: string, { parameters }: Report): string | undefined {
  if (key.startsWith(PARAMETER)) {
    const name = key.slice(PARAMETER.length);
    const declared = parameters.find((each) => each.name === name);
    if (!declared) return `This report has no parameter ${quoted(name)}.`;
    if (declared.from === undefined) return undefined;
    return `${declared.label} is filled from the person who runs the report, so a link cannot set it.`;
  }
  if ([...DATE_KEYS, IN_FRAGMENT, 'sort', 'filter'].includes(key)) return undefined;
  const bare = (text: string): string => text.toLowerCase().replaceAll(/^p\.|_/g, '');
  const keys = [...DATE_KEYS, ...parameters.map(({ name }) => PARAMETER + name)];
  const meant = keys.find((each) => bare(each) === bare(key));
  return meant && `${quoted(key)} means nothing here. Write ${meant}.`;
}

export function readAddress(address: { search: string; hash: string }, report: Report): Asked {
  const search = new URLSearchParams(address.search);
  const fragment = [...new URLSearchParams(address.hash.slice(1))].filter(([key]) =>
    key.startsWith(PARAMETER),
  );
  const given = new URLSearchParams([...search, ...fragment]);
  const isCut = search.has(IN_FRAGMENT) && search.get(IN_FRAGMENT) !== String(fragment.length);

  const isDated = usesDates(report);
  const dates: Read<Dates> = isDated ? readDates(search, report) : { value: NO_DATES };
  const values = askedOf(report).map((declared) => ({
    declared,
    ...readValue(declared, given.getAll(PARAMETER + declared.name)),
  }));
  const parameters = Object.fromEntries(values.map((each) => [each.declared.name, each.value]));
  const problems = [
    isCut ? 'It was cut short, and has lost some of its values.' : undefined,
    dates.problem,
    ...values.map(({ problem }) => problem),
    ...[...new Set(given.keys())].map((key) => problemWithKey(key, report)),
  ];
  return {
    form: { ...dates.value, parameters, asUserId: null },
    problems: problems.flatMap((problem) => problem ?? []),
    missing: values
      .filter(({ declared, value, problem }) => value === null && !declared.optional && !problem)
      .map(({ declared }) => declared.label),
    hasIdlePeriod: !isDated && DATE_KEYS.some((key) => search.has(key)),
  };
}

/** Whether the address asks for any period or value. */
export function hasValues({ search }: { search: string }): boolean {
  return [...new URLSearchParams(search).keys()].some(
    (key) => key.startsWith(PARAMETER) || key === IN_FRAGMENT || DATE_KEYS.includes(key),
  );
}
