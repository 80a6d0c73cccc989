// Gathers a document's text for the renderer, and refuses one that is too large to draw.
import type { Branding } from '../../contracts/branding.ts';
import { Refusal } from '../../contracts/errors.ts';
import { MAX_PAGE_BYTES } from '../../contracts/limits.ts';
import { isNumeric } from '../../contracts/rows.ts';
import {
  type ChartView,
  type FigureView,
  type LineView,
  rowsIn,
  type TableView,
} from '../../contracts/views.ts';
import { type Document, inSection, type Part } from '../document.ts';
import { isNumber } from '../numbers.ts';
import { tableOf } from '../table.ts';
import { periodName } from '../variables.ts';
import { viewOf } from '../view.ts';
import { MAX_PDF_CELLS, MAX_PDF_CHARACTERS, overLimit } from './limits.ts';

export interface LineContent extends Omit<LineView, 'values'> {
  /** The places of a numeric column's cells that are words: a total's label, or stray text. */
  words: number[];
}

export interface TableContent {
  columns: { label: string; isNumeric: boolean }[];
  /** With the total. */
  lines: LineContent[];
  /** The column in which a line of totals has its label. */
  labelAt: number | null;
  /** How many columns at the left name the rows. */
  keyCount: number;
  note: string | null;
}

export interface SectionContent {
  title: string;
  warnings: string[];
  /** A section with no rows has none of these three. */
  figures: FigureView[] | null;
  chart: ChartView | null;
  table: TableContent | null;
}

export interface Content {
  title: string;
  description: string;
  period: string;
  parameters: { label: string; value: string }[];
  branding: Branding;
  warnings: string[];
  sections: SectionContent[];
}

function refuseOver(...over: Parameters<typeof overLimit>): void {
  const [count, , limit] = over;
  if (count > limit) throw new Refusal(413, 'too_large', overLimit(...over));
}

/** A chart that cannot be drawn gives way to a table. */
async function hasTable(part: Part): Promise<boolean> {
  if (part.section.show !== 'chart') return part.section.show === 'table';
  return (await viewOf(part, { offset: 0, limit: 0 })).table !== null;
}

/** Formats no row, so that the refusal is quick. */
export async function checkSize({ parts }: Document, maxRows: number): Promise<void> {
  let [rows, cells] = [0, 0];
  for (const part of parts) {
    if (!(await hasTable(part))) continue;
    const { rowCount, columns } = await tableOf(part);
    rows += rowCount;
    cells += rowCount * columns.length;
  }
  refuseOver(
    rows,
    parts.some(({ isCut }) => isCut) ? 'rows or more' : 'rows',
    maxRows,
    'MAX_PDF_ROWS',
  );
  refuseOver(cells, 'cells', MAX_PDF_CELLS);
}

async function tableContent(part: Part, table: TableView): Promise<TableContent> {
  if (rowsIn(table) < table.rowCount) {
    const message = `"${part.name}" has more than ${MAX_PAGE_BYTES / 2 ** 20} MB of text, which is too much for a PDF. Use Excel or CSV instead.`;
    throw new Refusal(413, 'too_large', message);
  }
  const columns = table.columns.map(({ label, type }) => ({
    label,
    isNumeric: isNumeric({ type }),
  }));
  const numeric = [...columns.keys()].filter((at) => columns[at]?.isNumeric);
  const lines = [...table.lines, ...(table.total ? [table.total] : [])].map(
    ({ kind, cells, values, red }): LineContent => {
      const words = numeric.filter((at) => cells[at] && !isNumber(values[at] ?? ''));
      return { kind, cells, red, words };
    },
  );
  const { labelAt, keyCount } = await tableOf(part);
  return { columns, lines, labelAt, keyCount: keyCount ?? 1, note: table.note };
}

async function sectionContent(part: Part): Promise<SectionContent> {
  const view = await viewOf(part, { offset: 0, limit: Number.MAX_SAFE_INTEGER });
  const { title, warnings, figures, chart, table } = view;
  return {
    title,
    warnings: [...(part.filterNotes ? [part.filterNotes.join(' ')] : []), ...warnings],
    figures: view.rowCount > 0 && figures?.length ? figures : null,
    chart,
    table: table?.rowCount ? await tableContent(part, table) : null,
  };
}

/** Every text of the section that is printed. */
export function* textsIn(section: SectionContent): Generator<string | null> {
  const { title, warnings, figures, chart, table } = section;
  yield* [title, ...warnings, chart?.note ?? null, table?.note ?? null];
  for (const { label, text } of figures ?? []) yield* [label, text];
  if (chart) yield* [chart.xLabel, ...chart.labels];
  for (const { name, texts } of chart?.series ?? []) yield* [name, ...texts];
  for (const { label } of table?.columns ?? []) yield label;
  for (const { cells } of table?.lines ?? []) yield cells.join('');
}

export async function contentOf(
  document: Document,
  warnings: string[],
  signal?: AbortSignal,
): Promise<Content> {
  const { title, description, period, locale, parameters, branding, parts } = document;
  const sections: SectionContent[] = [];
  const shown = new Set<string>();
  let characters = 0;
  for (const part of parts) {
    signal?.throwIfAborted();
    const section = await sectionContent(part);
    for (const text of textsIn(section)) characters += text?.length ?? 0;
    refuseOver(characters, 'characters or more', MAX_PDF_CHARACTERS);
    for (const warning of section.warnings) shown.add(inSection(part.name, parts.length, warning));
    sections.push(section);
  }
  return {
    title,
    description,
    parameters,
    branding,
    sections,
    period: periodName(period, locale),
    warnings: warnings.filter((warning) => !shown.has(warning)),
  };
}
