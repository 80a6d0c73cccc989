// A document as an Excel workbook.
import { textOn } from '../contracts/chart-colours.ts';
import { hasNoLayout, plainSection } from '../contracts/layout.ts';
import { toWorkbook, toXlsx } from '../sheets/export/index.ts';
import { surveyOf } from '../sheets/export/xlsx/survey.ts';
import type { SheetTable } from '../sheets/export/xlsx/table.ts';
import { rowStreamFrom } from '../sheets/row-file/from-cells.ts';
import { columnsOf } from './columns.ts';
import type { Document, Part } from './document.ts';
import { sheetColumns } from './sheet/columns.ts';
import { type Table, tableOf } from './table.ts';
import { listsWithTotals } from './totals.ts';
import { periodName } from './variables.ts';

function withoutTotals(table: Table): Table {
  return { ...table, columns: table.columns.map((column) => ({ ...column, total: undefined })) };
}

/** Figures and a chart are a sheet of their rows, whatever is left in their layout of a table. */
async function shownTable(part: Part): Promise<Table> {
  const { section } = part;
  if (part.isArranged) {
    // A sheet has only the totals of its layout, and not the sums that a filter adds.
    const hasTotals = (await columnsOf(part)).visible.some(({ total }) => total);
    const table = await tableOf(part);
    return section.show === 'table' && hasTotals ? table : withoutTotals(table);
  }
  if (section.show === 'table') return tableOf(part);
  return withoutTotals(
    await tableOf({ ...part, section: { ...section, pivot: null, groupBy: null } }),
  );
}

/** A sheet that says how a part was filtered. */
function filterSheet({ name, locale, filterNotes }: Part): Part[] {
  if (!filterNotes) return [];
  const rows = filterNotes.map((note) => [note]);
  const open: Part['open'] = async () => rowStreamFrom([{ name, type: 'text' }], rows);
  return [{ section: plainSection(''), name: 'Filter', locale, rowCount: rows.length, open }];
}

async function sheetTable(part: Part): Promise<SheetTable> {
  const table = await shownTable(part);
  const { rowCount, groupAt, labelAt } = table;
  const columns = sheetColumns(table, await surveyOf(await table.openRows()));
  const hasTotal = rowCount > 0 && table.columns.some(({ total }) => total);
  const hasSubtotals = groupAt !== null;
  // A sort would mix subtotals into the rows, and a filter would change only the totals that are formulas.
  const hasFixedTotal = table.columns.some(({ total }, at) => total && !columns[at]?.formula);
  return {
    name: part.name,
    columns,
    hasSubtotals,
    hasTotal,
    hasFilter: rowCount > 1 && !hasSubtotals && !hasFixedTotal,
    labelAt,
    note: hasTotal ? table.note : null,
    open: async () =>
      listsWithTotals(await table.openRows(), hasTotal ? table.columns : [], groupAt),
  };
}

/**
 * A sheet for each section. A report that is only a query gets a plain workbook, which programs
 * may be reading. `rowsPerSheet` is by default all that Excel holds.
 */
export async function* workbookOf(
  { title, parts, period, locale, branding }: Document,
  { rowsPerSheet }: { rowsPerSheet?: number } = {},
): AsyncIterable<Uint8Array> {
  const filters = parts.flatMap(filterSheet);
  const sheets = [...parts, ...filters];
  const [first, second] = sheets;
  if (first && !second && hasNoLayout(first.section))
    return yield* toXlsx(await first.open(), { sheetName: title, rowsPerSheet });

  const tables: SheetTable[] = [];
  for (const part of sheets) tables.push(await sheetTable(part));
  const { paper, companyName: company, colour } = branding;
  const remark = filters.length > 0 ? ' (filtered)' : '';
  const page = { paper, title, company, period: periodName(period, locale) + remark };
  yield* toWorkbook({
    tables,
    page,
    colours: { fill: colour, text: textOn(colour) },
    rowsPerSheet,
  });
}
