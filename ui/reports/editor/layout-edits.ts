// The changes that the editor makes to a section's layout. Each gives the fields that it changes.
import {
  type ColumnLayout,
  layoutMessages,
  type Section,
  type TotalKind,
} from '../../../contracts/layout.ts';
import { isNumeric, isTime, type ValueType } from '../../../contracts/rows.ts';
import type { SectionView } from '../../../contracts/views.ts';
import type { Chartable } from '../results/chart-choice.ts';

export type SectionChange = Partial<Section>;

/** As on the server, an entry whose name differs only in case counts, unless it names another column. */
export function layoutOf(
  { columns: entries }: Pick<Section, 'columns'>,
  { columns }: Chartable,
  name: string,
): ColumnLayout | undefined {
  const isAlike = (entry: ColumnLayout): boolean =>
    entry.name.toLowerCase() === name.toLowerCase() &&
    !columns.some((column) => column.name === entry.name);
  return entries.find((entry) => entry.name === name) ?? entries.find(isAlike);
}

/** An entry that has nothing left to say is dropped. */
export function withColumn(
  section: Pick<Section, 'columns'>,
  view: Chartable,
  name: string,
  change: Omit<ColumnLayout, 'name'>,
): Pick<Section, 'columns'> {
  const before = layoutOf(section, view, name);
  const { label, format, total, hidden, link } = { ...before, ...change };
  const said = {
    ...(label && { label }),
    ...(format && { format }),
    ...(total && { total }),
    ...(hidden && { hidden }),
    ...(link && { link }),
  };
  const entries = Object.keys(said).length > 0 ? [{ name, ...said }] : [];
  const at = before ? section.columns.indexOf(before) : section.columns.length;
  return { columns: section.columns.toSpliced(at, 1, ...entries) };
}

export function totalsFor(type: ValueType): TotalKind[] {
  if (isNumeric({ type })) return ['sum', 'avg', 'min', 'max', 'count'];
  return isTime({ type }) ? ['min', 'max', 'count'] : ['count'];
}

/**
 * The column whose sum the user would expect: one that has a sum already, or else the one that the
 * server would chart, which is never a year or an id.
 */
export function amountOf(section: Section, view: Chartable, besides: string): string | undefined {
  const numbers = view.columns.filter(isNumeric).map(({ name }) => name);
  const summed = numbers.filter((name) => layoutOf(section, view, name)?.total === 'sum');
  const likely = [section.pivot?.value, ...summed, ...(view.defaultChart?.y ?? []), numbers.at(-1)];
  return likely.find((name) => name !== undefined && name !== besides && numbers.includes(name));
}

/** Subtotals need a total, so a section without any gets a sum. */
export function withSubtotals(section: Section, view: Chartable, groupBy: string): SectionChange {
  const hasTotal = view.columns.some(({ name }) => layoutOf(section, view, name)?.total);
  const amount = amountOf(section, view, groupBy);
  if (amount === undefined || (hasTotal && !section.pivot)) return { groupBy };
  return { groupBy, ...withColumn(section, view, amount, { total: 'sum' }) };
}

/** The sum moves with the pivot's value, since a pivot has no other total. */
export function withPivot(
  section: Section,
  view: Chartable,
  across: string,
  value = amountOf(section, view, across),
): SectionChange {
  if (value === undefined) return {};
  const { pivot, groupBy } = section;
  const cleared = pivot ? withColumn(section, view, pivot.value, { total: undefined }) : section;
  return {
    pivot: { across, value },
    groupBy: groupBy === across || groupBy === value ? null : groupBy,
    ...withColumn(cleared, view, value, { total: 'sum' }),
  };
}

/** Any other amount would name the pivot's rows, and give each a single cell. So it is hidden. */
export function withNewPivot(
  section: Section,
  view: Chartable & Pick<SectionView, 'measures'>,
  across: string,
): SectionChange {
  const change = withPivot(section, view, across);
  const { pivot, columns = section.columns } = change;
  if (!pivot) return change;
  const others = view.measures.filter((name) => name !== pivot.across && name !== pivot.value);
  const hide = (layout: Pick<Section, 'columns'>, name: string): Pick<Section, 'columns'> =>
    withColumn(layout, view, name, { hidden: true });
  return { ...change, ...others.reduce(hide, { columns }) };
}

export interface Remedy {
  label: string;
  change: SectionChange;
}

/** Takes out of the layout what one of the server's warnings is about. */
export function remedyFor(warning: string, section: Section): Remedy | undefined {
  const { missingColumn, noPivot, noSubtotals, noChart, noLink } = layoutMessages;
  const columns = section.columns.filter(({ name }) => missingColumn(name) !== warning);
  if (columns.length < section.columns.length) return { label: 'Remove', change: { columns } };
  const linked = section.columns.find(({ name }) => warning.startsWith(`${noLink(name)},`));
  if (linked) {
    const change = withColumn(section, { columns: [], defaultChart: null }, linked.name, {
      link: undefined,
    });
    return { label: 'Remove Link', change };
  }
  if (warning.startsWith(noPivot)) return { label: 'Remove Pivot', change: { pivot: null } };
  if (warning.startsWith(noSubtotals))
    return { label: 'Remove Subtotals', change: { groupBy: null } };
  if (warning.startsWith(noChart) && section.chart)
    return { label: 'Remove Chart', change: { chart: null } };
  return undefined;
}

/** The server leaves hidden columns out of a view, so only the layout knows them. */
export function hiddenColumns(section: Section, { warnings }: SectionView): string[] {
  return section.columns
    .filter(({ name, hidden }) => hidden && !warnings.includes(layoutMessages.missingColumn(name)))
    .map(({ name }) => name);
}
