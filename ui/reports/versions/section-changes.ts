// What changed between two lists of sections, in words. The Versions dialog and the audit show it.
import type {
  Chart,
  ColumnLayout,
  ColumnLink,
  CsvOptions,
  Section,
} from '../../../contracts/layout.ts';
import { CHART_TYPES } from '../../components/labels.ts';

export interface Change {
  label: string;
  before: string;
  after: string;
}

/** By id. A report that is not among them is told by its id. */
export type ReportNames = ReadonlyMap<string, string>;

const SHOWN = { table: '', figures: 'Shown as headline figures', chart: 'Shown as a chart alone' };
const TOTALS = { sum: 'sum', avg: 'average', min: 'least', max: 'greatest', count: 'count' };
const SEPARATORS = { ',': 'comma', ';': 'semicolon', '\t': 'tab', '|': 'vertical bar' };

export function describeChart(chart: Chart | null): string {
  if (!chart) return '';
  const split = chart.series === undefined ? '' : `, split by ${chart.series}`;
  return `${CHART_TYPES[chart.type]} chart of ${chart.y.join(', ')} by ${chart.x}${split}`;
}

export function describeCsv({ separator, decimalMark, bom, formulaGuard }: CsvOptions): string {
  return [
    `Separator: ${SEPARATORS[separator]}`,
    `Decimal mark: ${decimalMark === ',' ? 'comma' : 'point'}`,
    `Byte-order mark: ${bom ? 'Yes' : 'No'}`,
    `Formula guard: ${formulaGuard ? 'On' : 'Off'}`,
  ].join('\n');
}

export function linkedIds(sections: Section[]): string[] {
  const columns = sections.flatMap((section) => section.columns);
  return [...new Set(columns.flatMap(({ link }) => link?.reportId ?? []))];
}

function describeLink({ reportId, parameters }: ColumnLink, names: ReportNames): string {
  const name = names.get(reportId);
  const hasTwin = [...names].some(([id, other]) => other === name && id !== reportId);
  const named = hasTwin ? `"${name}" (${reportId})` : `"${name}"`;
  const passed = Object.entries(parameters).map(([to, column]) => `${column} as :${to}`);
  const passing = passed.length > 0 ? `, passing ${passed.sort().join(', ')}` : '';
  return `links to the report ${name === undefined ? reportId : named}${passing}`;
}

function describeColumn(column: ColumnLayout, names: ReportNames): string[] {
  const { name, label, format, total, hidden, link } = column;
  const facts = [
    label && `is labelled "${label}"`,
    format && `has the format ${format}`,
    total && `has the ${TOTALS[total]} as its total`,
    hidden && 'is hidden',
    link && describeLink(link, names),
  ];
  return facts.flatMap((fact) => (fact ? `${name} ${fact}` : []));
}

/** A line for each fact, so that a diff of two layouts marks just what changed. */
function describeLayout(section: Section, names: ReportNames): string {
  const { show, columns, groupBy, pivot, shared } = section;
  const lines = [
    SHOWN[show],
    ...columns.flatMap((column) => describeColumn(column, names)),
    groupBy !== null && `A subtotal for each ${groupBy}`,
    pivot && `A column for each ${pivot.across}, with the sum of ${pivot.value}`,
    shared && 'Every recipient gets all its rows',
  ];
  return lines.filter(Boolean).join('\n');
}

/** A layout's lines stand alone, so those that stay would only hide the change. */
function withoutSameLines(change: Change): Change {
  const without = (text: string, other: string): string => {
    const same = new Set(other.split('\n'));
    return text
      .split('\n')
      .filter((line) => !same.has(line))
      .join('\n');
  };
  const [before, after] = [
    without(change.before, change.after),
    without(change.after, change.before),
  ];
  // If the lines were only moved, that is the change.
  return before === after ? change : { ...change, before, after };
}

type Likeness = (earlier: Section, later: Section, isSamePlace: boolean) => boolean;

/** Sections have no ids. These tell that two are the same one, the surest sign first. */
const LIKENESSES: Likeness[] = [
  (a, b) => JSON.stringify(a) === JSON.stringify(b),
  (a, b) => a.title === b.title && a.query === b.query,
  (a, b) => a.title === b.title && a.title !== '',
  (a, b) => a.query === b.query,
  (a, b, isSamePlace) => isSamePlace && (a.title === '' || b.title === ''),
];

/** For each later section, its place among the earlier ones, or -1 if it is new. */
function originsOf(earlier: Section[], later: Section[]): number[] {
  if (earlier.length === 1 && later.length === 1) return [0];
  const origins = later.map(() => -1);
  for (const isAlike of LIKENESSES) {
    for (const [at, section] of later.entries()) {
      if (origins[at] !== -1) continue;
      origins[at] = earlier.findIndex(
        (old, was) => !origins.includes(was) && isAlike(old, section, was === at),
      );
    }
  }
  return origins;
}

function nameOf({ title }: Section, at: number): string {
  return title ? `"${title}"` : `section ${at + 1}`;
}

/** `name` is null for a report's only section, whose fields are named as in the simple form. */
function edits(
  old: Section | undefined,
  now: Section | undefined,
  name: string | null,
  names: ReportNames,
): Change[] {
  const change = (label: string, textOf: (section: Section) => string): Change => ({
    label,
    before: old ? textOf(old) : '',
    after: now ? textOf(now) : '',
  });
  const of = name ? ` of ${name}` : '';
  const sqlLabel = !old ? `Added ${name}` : !now ? `Removed ${name}` : `SQL${of}`;
  const isTitleNews = !name || (old && now);
  return [
    ...(isTitleNews ? [change(name ? `Title${of}` : 'Section Title', ({ title }) => title)] : []),
    change(name ? sqlLabel : 'SQL Query', ({ query }) => query),
    withoutSameLines(change(`Layout${of}`, (section) => describeLayout(section, names))),
    change(`Chart${of}`, ({ chart }) => describeChart(chart)),
  ];
}

/** An added or a removed section comes with its SQL and layout. `earlier` is empty for a new report. */
export function sectionChanges(
  earlier: Section[],
  later: Section[],
  names: ReportNames = new Map(),
): Change[] {
  const origins = originsOf(earlier, later);
  const isAlone = earlier.length <= 1 && later.length === 1;
  const now = later.map((section, at) => ({
    section,
    name: nameOf(section, at),
    was: origins[at] ?? -1,
  }));
  const kept = now.filter(({ was }) => was >= 0);
  const listed = (all: typeof kept): string => all.map(({ name }) => name).join('\n');
  const changes = [
    ...now.flatMap(({ section, name, was }) =>
      edits(earlier[was], section, isAlone ? null : name, names),
    ),
    ...earlier.flatMap((old, was) =>
      origins.includes(was) ? [] : edits(old, undefined, nameOf(old, was), names),
    ),
    {
      label: 'Order of sections',
      before: listed(kept.toSorted((a, b) => a.was - b.was)),
      after: listed(kept),
    },
  ];
  return changes.filter(({ before, after }) => before !== after);
}
