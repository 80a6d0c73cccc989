import Database from 'better-sqlite3';
import type { ResultColumn, RowChunk, ValueType } from '../../contracts/rows.ts';
import { ONLY_READS, QueryError } from '../errors.ts';
import type { QueryRequest } from '../port.ts';
import { spellBooleans } from '../query/booleans.ts';
import { createChunker } from '../query/chunker.ts';
import { checkColumnNames, checkResultSize } from '../query/limits.ts';
import { createSpool } from '../query/spool.ts';
import { cellWriter, type Stored } from './cells.ts';
import { choiceColumn } from './choices.ts';
import type { Connection } from './connection.ts';
import { fitsBoolean, inferType } from './infer.ts';
import { readDeclaredType } from './types.ts';

const MIXED_BY_UNION: ValueType[] = ['integer', 'decimal', 'text'];

export interface ReadJob extends Pick<
  QueryRequest,
  'timeZone' | 'limits' | 'firstRows' | 'forChoices'
> {
  file: string;
  sql: string;
  values: Record<string, Stored>;
}

export type ReadStep = { columns: ResultColumn[] } | { chunk: RowChunk };

export function openReadOnly(file: string): Connection {
  return new Database(file, { readonly: true, fileMustExist: true });
}

/** Yields a query's columns and then its rows. Without a snapshot, it has a connection of its own. */
export function* read(job: ReadJob, snapshot?: Connection): Generator<ReadStep, void> {
  const database = snapshot ?? openReadOnly(job.file);
  const spool = createSpool(job.file);
  try {
    const statement = database.prepare<[ReadJob['values']], Stored[]>(job.sql);
    if (!statement.reader || !statement.readonly) throw new QueryError('sql', ONLY_READS);

    const described = statement.columns();
    checkColumnNames(described);
    const declared = described.map(({ type }) => readDeclaredType(type ?? ''));
    const writers = described.map(({ type }) => cellWriter(type ?? '', job.timeZone));
    // A union takes its declared types from one member, and another may give fractions or text.
    const isUnion = /\bunion\b/i.test(job.sql);
    const booleans = new Set(
      declared.flatMap((known, at) => (known?.type === 'boolean' ? [at] : [])),
    );
    const inferences = declared.map((known, index) => {
      if (!known || booleans.has(index)) return inferType();
      return isUnion && MIXED_BY_UNION.includes(known.type) ? inferType(known.type) : undefined;
    });
    const choices = job.forChoices ? choiceColumn() : undefined;
    if (choices) writers[0] = choices.write;
    const unsettled = inferences.flatMap((inference, index) => (inference ? [index] : []));

    function* encode(): Generator<RowChunk> {
      const chunker = createChunker();
      let rows = 0;
      let bytes = 0;
      for (const row of statement.raw().safeIntegers().iterate(job.values)) {
        for (const index of unsettled) {
          const value = row[index] ?? null;
          inferences[index]?.add(value);
          if (booleans.has(index) && !fitsBoolean(value)) booleans.delete(index);
        }
        const chunk = chunker.add(writers.map((write, index) => write(row[index] ?? null)));
        bytes += chunk?.bytes.length ?? 0;
        checkResultSize(++rows, bytes, job.limits);
        if (chunk) yield chunk;
        if (rows === job.firstRows) break;
      }
      const rest = chunker.flush();
      if (rest) yield rest;
    }

    // The type of an expression or a boolean is known only after its last value.
    const isSpooled = unsettled.length > 0 || choices !== undefined;
    if (isSpooled) for (const chunk of encode()) spool.add(chunk);
    const chunks = isSpooled ? spool.replay() : encode();
    // A choice that is stored as the word `true` is bound as that word.
    if (choices && choices.type().type !== 'decimal') booleans.delete(0);
    const columns = described.map(({ name }, index): ResultColumn => {
      if (booleans.has(index)) return { name, type: 'boolean' };
      if (choices && index === 0) return { name, ...choices.type() };
      const found = inferences[index]?.result() ?? { type: declared[index]?.type ?? 'text' };
      const scale = found.type === 'decimal' ? declared[index]?.scale : undefined;
      return { name, ...found, ...(scale !== undefined && { scale }) };
    });
    yield { columns };
    for (const chunk of chunks) yield { chunk: spellBooleans(chunk, booleans) };
  } finally {
    spool.close();
    if (!snapshot) database.close();
  }
}
