import type { Table, TableColumn } from '../../../contracts/tables.ts';
import type { Proposal } from '../../../contracts/upload-rules.ts';
import { formatMapping } from '../../../contracts/uploads.ts';
import type { RulesByColumn } from './column-rules.ts';
import { columnsOf, type Draft } from './draft.ts';

function titleFor(name: string): string {
  return name
    .replace(/[_\s-]+/g, ' ')
    .trim()
    .replace(/(^| )\p{Ll}/gu, (start) => start.toUpperCase());
}

function looseName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

export function findTable(tables: Table[], name: string): Table | undefined {
  const wanted = name.trim();
  return (
    tables.find((table) => table.name === wanted) ??
    tables.find((table) => table.name.toLowerCase() === wanted.toLowerCase())
  );
}

export function withColumns(draft: Draft, added: TableColumn[]): Partial<Draft> {
  const pairs = added.map(({ name }) => ({ title: titleFor(name) || name, column: name }));
  return { columnMapping: formatMapping([...columnsOf(draft), ...pairs]) };
}

export function withoutColumn(draft: Draft, name: string): Partial<Draft> {
  return { columnMapping: formatMapping(columnsOf(draft).filter(({ column }) => column !== name)) };
}

/** Fills the form from a sample. An existing table keeps its own column names and types. */
export function withProposal(
  draft: Draft,
  proposal: Proposal,
  fileName: string,
  tables: Table[],
): Partial<Draft> {
  const stem = fileName.replace(/\.[^.]*$/, '');
  const tableName = draft.tableName.trim() || stem.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_');
  const table = findTable(tables, tableName);
  const columns = proposal.columns.map((proposed) => {
    const existing = table?.columns.find(({ name }) =>
      [proposed.column, proposed.title].map(looseName).includes(looseName(name)),
    );
    return { ...proposed, column: existing?.name ?? proposed.column };
  });
  const typed: RulesByColumn = columns.map(({ column, dataType }) => ({
    column,
    rules: [
      { column, type: 'required' },
      { column, type: 'dataType', value: dataType },
    ],
  }));
  return {
    name: draft.name.trim() || titleFor(stem),
    tableName,
    columnMapping: formatMapping(columns),
    validationRules: table ? draft.validationRules : typed,
    createTable: !table,
  };
}
