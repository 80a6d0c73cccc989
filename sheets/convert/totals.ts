import type { DecimalMark } from '../../contracts/upload-rules.ts';
import { type GridRow, textOf } from '../read/grid.ts';
import { quoted } from '../read/refusals.ts';
import { groupRows } from './group-rows.ts';
import { runningSums } from './running-sums.ts';
import { lacksName, recordsNeeded, sumTest, candidateOf } from './total-candidates.ts';
import { kindOfLabel, mentionsTotal } from './total-labels.ts';

/** A higher-level total is tested against at most this many earlier subtotals. */
const MOST_SUBTOTALS = 100;

/** For each row that mentions a total, the columns in which it does. */
type Labels = Map<GridRow, number[]>;

interface Total {
  row: GridRow;
  label: string;
  fault: string;
  /** Its label and place make it a total, whatever its amounts. */
  certain: boolean;
  /** How many records it adds up. */
  records: number;
}

interface Walk {
  mark: DecimalMark;
  labels: Labels;
  /** The rows are reversed, to find the totals that stand above their records. */
  upwards: boolean;
  expected: boolean;
  /** Labels that this file uses as names. */
  names: Set<string>;
}

/**
 * The reason why a totals row is refused. If the row could be data after all, it says which rows
 * add up to it, and what to do.
 */
function faultOf(label: string, couldBeData: boolean, ends: (GridRow | undefined)[]): string {
  const verdict = `The row ${label ? `${quoted(label)} ` : ''}holds totals, and no data`;
  if (!couldBeData) return verdict;
  const [from, to] = ends.map((row) => row?.number ?? 0).sort((a, b) => a - b);
  const summed = from === to ? `row ${from}` : `rows ${from} to ${to}`;
  return `${verdict}: it adds up ${summed}. If it is data, move it or upload it by itself`;
}

/** The totals that follow their records in this order, and the labels that did not add up. */
function totalsAlong(rows: GridRow[], walk: Walk): { totals: Total[]; misses: string[] } {
  const { mark, labels, upwards, expected, names } = walk;
  const misses: string[] = [];
  const records: GridRow[] = [];
  const sums = runningSums(records, mark);
  /** Where in `records` each earlier total stands, and the last label that did not add up. */
  const breaks: number[] = [];
  let afterLabel = 0;

  function totalIn(row: GridRow, label: string): Total | undefined {
    const candidate = candidateOf(row, label, sums);
    if (!candidate) return undefined;
    const isLast = !upwards && row === rows.at(-1) && records.length > 0;
    const needed = Math.max(recordsNeeded(candidate, isLast, expected), upwards ? 2 : 0);
    const isName = needed > 0 && names.has(label) && (label !== '' || !isLast);
    if (needed === Infinity || isName) return undefined;
    const addsUp = sumTest(candidate, sums);
    const starts = label
      ? [...breaks.slice(-MOST_SUBTOTALS).reverse(), ...candidate.groupStarts, afterLabel, 0]
      : [...breaks.slice(-1), 0];
    const start = starts.find((at) => records.length - at >= Math.max(1, needed) && addsUp(at));
    if (start === undefined && needed > 0) {
      misses.push(label);
      return undefined;
    }
    // Forget the subtotals that this total includes.
    while ((breaks.at(-1) ?? 0) > (start ?? Infinity)) breaks.pop();
    breaks.push(records.length);
    const couldBeData = needed > 0 && (label !== '' || candidate.beside !== 'nothing');
    const fault = faultOf(label, couldBeData, [records[start ?? 0], records.at(-1)]);
    return {
      row,
      label,
      fault,
      certain: needed === 0,
      records: records.length - (start ?? records.length),
    };
  }

  const totals: Total[] = [];
  for (const row of rows) {
    const previous = records.at(-1);
    // A text that the record above has too, such as the measure "Total sales", is not a total's
    // label.
    const at = labels.get(row)?.find((column) => row.cells[column] !== previous?.cells[column]);
    const label = at === undefined ? '' : textOf(row.cells[at]).trim();
    const total = (label || (!upwards && lacksName(row, previous))) && totalIn(row, label);
    if (total) totals.push(total);
    else records.push(row);
    if (label && !total) afterLabel = records.length;
  }
  return { totals, misses };
}

/**
 * A label whose rows mostly do not add up is an ordinary name, and the rows that did add up were a
 * coincidence.
 */
function namesAmong(totals: Total[], misses: string[]): Set<string> {
  const balance = new Map<string, number>();
  for (const label of misses) balance.set(label, (balance.get(label) ?? 0) - 1);
  for (const { label } of totals) balance.set(label, (balance.get(label) ?? 0) + 1);
  return new Set([...balance].flatMap(([label, net]) => (net < 0 ? label : [])));
}

/** Finds the totals. If the file has several, weaker evidence is accepted for each of them. */
function totalsIn(rows: GridRow[], along: Pick<Walk, 'mark' | 'labels' | 'upwards'>): Total[] {
  const first = totalsAlong(rows, { ...along, expected: true, names: new Set() });
  if (first.totals.length === 0) return [];
  const names = namesAmong(first.totals, first.misses);
  const likely = first.totals.filter(({ label, certain }) => certain || !names.has(label));
  const expected = likely.length > 1 && likely.some(({ records }) => records > 1);
  if (expected && names.size === 0) return first.totals;
  return totalsAlong(rows, { ...along, expected, names }).totals;
}

function keptLabelsWarning(labels: Labels, rowCount: number): string[] {
  const kept = [...labels].flatMap(([row, columns]) => {
    const texts = row.fault ? [] : columns.map((at) => textOf(row.cells[at]).trim());
    const label = texts.find((text) => kindOfLabel(text) !== 'mention');
    return label ? [`${quoted(label)} in row ${row.number}`] : [];
  });
  if (!kept[0] || kept.length > rowCount / 2) return [];
  return [
    `Some rows are labelled like totals but do not add up the rows beside them (${kept.length}, ` +
      `such as ${kept[0]}). They are read as data.`,
  ];
}

/** Sets `fault` on totals rows, and warns of those that only look like one, as "Total Oil" does. */
export function markTotals(rows: GridRow[], mark: DecimalMark): string[] {
  const sound = (): GridRow[] => rows.filter((row) => !row.fault);
  const labels: Labels = new Map();
  for (const row of rows.filter(({ cells }) => cells.some(mentionsTotal))) {
    labels.set(
      row,
      row.cells.flatMap((cell, at) => (mentionsTotal(cell) ? at : [])),
    );
  }
  const below = totalsIn(sound(), { mark, labels, upwards: false });
  for (const { row, fault } of below) row.fault = fault;
  const above = labels.size > 0 ? totalsIn(sound().reverse(), { mark, labels, upwards: true }) : [];
  for (const { row, fault } of above) row.fault = fault;
  for (const row of groupRows(sound(), below.at(-1)?.row, mark)) {
    row.fault = 'The row holds the totals of a group of rows beside it, and no data';
  }
  return keptLabelsWarning(labels, rows.length);
}
