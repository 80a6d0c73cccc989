import type { Table, TableColumn } from '../../../contracts/tables.ts';
import type { Proposal } from '../../../contracts/upload-rules.ts';
import { formatMapping } from '../../../contracts/uploads.ts';
import type { SampleColumn } from './column-rules.ts';
import { columnsOf, type Draft, withMapping } from './draft.ts';

function titleFor(name: string): string {
  return name
    .replace(/[_\s-]+/g, ' ')
    .trim()
    .replace(/(^| )\p{Ll}/gu, (start) => start.toUpperCase());
}

function looseName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** The exact name wins. Otherwise case is ignored, as the server does. */
function named<T extends { name: string }>(all: T[], wanted: string): T | undefined {
  return (
    all.find(({ name }) => name === wanted) ??
    all.find(({ name }) => name.toLowerCase() === wanted.toLowerCase())
  );
}

export function findTable(tables: Table[], name: string): Table | undefined {
  return named(tables, name.trim());
}

export function findColumn(table: Table, name: string): TableColumn | undefined {
  return named(table.columns, name);
}

export function withColumns(draft: Draft, added: TableColumn[]): Partial<Draft> {
  const pairs = added.map(({ name }) => ({ title: titleFor(name) || name, column: name }));
  return withMapping(draft, formatMapping([...columnsOf(draft), ...pairs]));
}

export function withoutColumn(draft: Draft, name: string): Partial<Draft> {
  const kept = columnsOf(draft).filter(({ column }) => column !== name);
  return withMapping(draft, formatMapping(kept));
}

/** The table's own name for a sample's column, or the proposed one if it has none like it. */
function nameIn(table: Table | undefined, { title, proposed }: SampleColumn): string {
  const alike = (wanted: string): TableColumn | undefined =>
    table?.columns.find(({ name }) => looseName(name) === looseName(wanted));
  const exact = table?.columns.find(({ name }) => name === proposed);
  return (exact ?? alike(title) ?? alike(proposed))?.name ?? proposed;
}

/**
 * Fits the form to the table that it names, or to there being none. A table that exists is not
 * created, and the sample's columns take its names, except those that the user has renamed.
 */
export function withTable(draft: Draft, table: Table | undefined): Partial<Draft> {
  if (draft.sample.length === 0) return table ? { createTable: false } : {};
  const columns = columnsOf(draft);
  const taken = new Set(columns.map(({ column }) => column));
  const names = new Map<string, string>();
  const sample = draft.sample.map((entry) => {
    const name = nameIn(table, entry);
    if (entry.column !== entry.suggested || !taken.has(entry.column) || taken.has(name))
      return entry;
    taken.add(name);
    names.set(entry.column, name);
    return { ...entry, suggested: name };
  });
  const renamed = columns.map((pair) => ({
    ...pair,
    column: names.get(pair.column) ?? pair.column,
  }));
  return {
    ...(names.size > 0 && withMapping({ ...draft, sample }, formatMapping(renamed))),
    createTable: !table,
  };
}

/** Fills the form from a sample. Rules that were set by hand stay with their columns. */
export function withProposal(
  draft: Draft,
  proposal: Proposal,
  fileName: string,
  tables: Table[],
): Partial<Draft> {
  const stem = fileName.replace(/\.[^.]*$/, '');
  const words = stem.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const tableName = draft.tableName.trim() || words.join('_');
  const filled: Partial<Draft> = {
    ...withMapping(draft, formatMapping(proposal.columns)),
    name: draft.name.trim() || titleFor(stem),
    tableName,
    sample: proposal.columns.map((each) => ({
      ...each,
      proposed: each.column,
      suggested: each.column,
    })),
  };
  return { ...filled, ...withTable({ ...draft, ...filled }, findTable(tables, tableName)) };
}
