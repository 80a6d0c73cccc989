// A section as formatted text, ready for the screen, a mail or a PDF.
import { setImmediate } from 'node:timers/promises';
import { hasNoLayout, layoutMessages } from '../contracts/layout.ts';
import { MAX_PAGE_BYTES } from '../contracts/limits.ts';
import { type Cell, decodeRows } from '../contracts/rows.ts';
import type {
  ChartView,
  FigureView,
  LineView,
  SectionView,
  TableView,
} from '../contracts/views.ts';
import { afterLines, asBuffer } from '../sheets/row-file/lines.ts';
import { type PageRange, readPage } from '../sheets/row-file/page.ts';
import { chartOf } from './chart-view.ts';
import { columnKeys } from './column-keys.ts';
import {
  type Column,
  columnsOf,
  LayoutMismatch,
  openVisible,
  unlessMismatched,
} from './columns.ts';
import { defaultChart } from './default-chart.ts';
import { oncePerPart, type Part } from './document.ts';
import { formatNumber, isPercent, isRed } from './excel-format.ts';
import { type Links, linksOf } from './links.ts';
import { type LaterLines, openLines, type Table, tableOf, totalOf } from './table.ts';
import { BLANK, type TotalLine } from './totals.ts';

const CELLS_AT_ONCE = 1000;
const NO_TOTAL_IN_PREVIEW = 'The preview has only some of the rows, so it shows no total.';

function lineOf(kind: LineView['kind'], columns: Column[], values: Cell[]): LineView {
  return {
    kind,
    cells: values.map((cell, at) => cell && (columns[at]?.show(cell) ?? cell)),
    values: values.map((cell, at) => (columns[at]?.type === 'text' ? null : cell)),
    red: values.flatMap((cell, at) => (isRed(columns[at]?.format, cell) ? [at] : [])),
  };
}

/** An empty name in a pivot would read as part of the row above. */
function rowLineOf({ columns, keyCount }: Table, { passed }: Links, row: Cell[]): LineView {
  const line = lineOf('row', columns, row);
  for (const at of passed) line.values[at] = row[at] ?? null;
  for (let at = 0; at < (keyCount ?? 0); at++) line.cells[at] ||= BLANK;
  return line;
}

function totalLineOf({ kind, label, cells }: TotalLine, table: Table, locale: string): LineView {
  // A count of dates is no date.
  const show = (count: string): string => formatNumber('#,##0', count, locale);
  const columns = table.columns.map((column): Column =>
    column.total === 'count' ? { ...column, type: 'integer', format: undefined, show } : column,
  );
  const line = lineOf(kind, columns, cells);
  if (table.labelAt !== null) line.cells[table.labelAt] = label;
  return line;
}

async function linesFrom(table: Table, row: number): Promise<LaterLines> {
  if (table.linesFrom) return table.linesFrom(row);
  const lines = table.groupAt === null ? (await table.openRows()).chunks : await openLines(table);
  return { skipped: 0, lines };
}

/** Stops early rather than pass `MAX_PAGE_BYTES`, but gives the first row at any size. */
async function linesOf(part: Part, { offset, limit }: PageRange): Promise<LineView[]> {
  const [table, links] = [await tableOf(part), await linksOf(part)];
  const end = offset + limit;
  const { skipped, lines: source } = await linesFrom(table, offset);
  const lines: LineView[] = [];
  const rowsAtOnce = Math.ceil(CELLS_AT_ONCE / table.columns.length);
  let passed = skipped;
  let size = 0;
  for await (const piece of source) {
    if ('kind' in piece) {
      if (piece.kind === 'subtotal' && passed > offset)
        lines.push(totalLineOf(piece, table, part.locale));
      continue;
    }
    const [from, to] = [Math.max(offset - passed, 0), Math.min(end - passed, piece.rows)];
    if (from < to) {
      const bytes = asBuffer(piece.bytes);
      const wanted = bytes.subarray(afterLines(bytes, from), afterLines(bytes, to));
      if (size > 0 && size + wanted.length > MAX_PAGE_BYTES) break;
      size += wanted.length;
      for (const row of decodeRows(wanted)) {
        lines.push(rowLineOf(table, links, row));
        // A PDF asks for thousands of rows, and other requests must not wait for them all.
        if (lines.length % rowsAtOnce === 0) await setImmediate();
      }
    }
    passed += piece.rows;
    if (passed > end) break;
  }
  return lines;
}

async function tableView(part: Part, range: PageRange): Promise<TableView> {
  const table = await tableOf(part);
  const whole = table.rowCount > 0 ? await totalOf(part) : null;
  const total = part.isCut ? null : whole;
  const { byPlace } = await linksOf(part);
  const keys = columnKeys(table);
  return {
    columns: table.columns.map(({ name, label, type, format }, at) => ({
      name,
      key: keys[at] as string,
      label,
      type,
      ...(isPercent(format) && { isPercent: true as const }),
      ...(byPlace.has(at) && { link: byPlace.get(at) }),
    })),
    lines: await linesOf(part, range),
    total: total && totalLineOf(total, table, part.locale),
    rowCount: table.rowCount,
    note: whole && (total ? table.note : NO_TOTAL_IN_PREVIEW),
  };
}

export async function figuresOf(part: Part): Promise<FigureView[]> {
  const { visible } = await columnsOf(part);
  const [row = []] = await readPage(await openVisible(part), { offset: 0, limit: 1 });
  const { cells, values, red } = lineOf('row', visible, row);
  return visible.map(({ name, label }, at) => ({
    name,
    label,
    text: cells[at] ?? null,
    value: values[at] ?? null,
    isRed: red.includes(at),
  }));
}

interface Drawn {
  chart: ChartView | null;
  hasTable: boolean;
  warnings: string[];
}

/** The section's own chart, and whether it shows a table. */
export const shapeOf = oncePerPart(async (part): Promise<Drawn> => {
  const { show, chart: wanted } = part.section;
  const { visible } = await columnsOf(part);
  const warnings = part.isCut ? [layoutMessages.cut] : [];
  const hasChart = part.rowCount > 0 && (show === 'chart' || (show === 'table' && wanted !== null));
  const draw = (): Promise<ChartView> => {
    const definition = wanted ?? defaultChart(visible);
    if (!definition) throw new LayoutMismatch('the rows have no amount or count to draw');
    return chartOf(part, definition);
  };
  const chart = hasChart ? await unlessMismatched(layoutMessages.noChart, warnings, draw) : null;
  return { chart, hasTable: show === 'table' || (show === 'chart' && !chart), warnings };
});

const drawnOf = oncePerPart(async (part): Promise<Drawn> => {
  const { warnings: ofColumns } = await columnsOf(part);
  const { chart, hasTable, warnings } = await shapeOf(part);
  if (!hasTable) return { chart, hasTable, warnings: [...ofColumns, ...warnings] };
  const [table, total, links] = [await tableOf(part), await totalOf(part), await linksOf(part)];
  return {
    chart,
    hasTable,
    warnings: [...table.warnings, ...(total?.warnings ?? []), ...links.warnings, ...warnings],
  };
});

/** The section, with this range of its table's rows. */
export async function viewOf(part: Part, range: PageRange): Promise<SectionView> {
  const { section, rowCount } = part;
  const { visible } = await columnsOf(part);
  const { chart, hasTable, warnings } = await drawnOf(part);
  return {
    title: section.title,
    show: section.show,
    locale: part.locale,
    columns: visible.map(({ name, type, scale }) => ({ name, type, scale })),
    rowCount,
    measures: visible.filter(({ isMeasure }) => isMeasure).map(({ name }) => name),
    isPlain: hasNoLayout(section),
    table: hasTable ? await tableView(part, range) : null,
    figures: section.show === 'figures' ? await figuresOf(part) : null,
    chart,
    defaultChart: defaultChart(visible),
    warnings,
  };
}

/** Where the section's layout does not fit its rows. */
export async function layoutWarningsOf(part: Part): Promise<string[]> {
  return (await drawnOf(part)).warnings;
}
