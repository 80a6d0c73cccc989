import Database from 'better-sqlite3';
import type { ResultColumn, RowChunk } from '../../contracts/rows.ts';
import { ONLY_READS, QueryError } from '../errors.ts';
import type { QueryRequest } from '../port.ts';
import { createChunker } from '../query/chunker.ts';
import { checkResultSize } from '../query/limits.ts';
import { cellWriter, type Stored } from './cells.ts';
import { isNumeric, widen } from './infer.ts';
import { spool } from './spool.ts';
import { readDeclaredType } from './types.ts';

export interface ReadJob extends Pick<QueryRequest, 'timeZone' | 'limits' | 'firstRows'> {
  file: string;
  sql: string;
  values: Record<string, Stored>;
}

export type ReadStep = { columns: ResultColumn[] } | { chunk: RowChunk };

/** Runs a query on a connection of its own, and yields its columns and then its rows. */
export function* read(job: ReadJob): Generator<ReadStep, void> {
  const database = new Database(job.file, { readonly: true, fileMustExist: true });
  try {
    const statement = database.prepare<[ReadJob['values']], Stored[]>(job.sql);
    if (!statement.reader || !statement.readonly) throw new QueryError('sql', ONLY_READS);

    const described = statement.columns();
    const declared = described.map(({ type }) => readDeclaredType(type ?? ''));
    const writers = described.map(({ type }) => cellWriter(type ?? '', job.timeZone));
    // A union takes its declared types from one member, and another may give fractions or text.
    const isUnion = /\bunion\b/i.test(job.sql);
    const expressions = declared.flatMap((known, index) =>
      !known || (isUnion && isNumeric(known.type)) ? [index] : [],
    );
    const inferred = declared.map((known) => known?.type);

    function* encode(): Generator<RowChunk> {
      const chunker = createChunker();
      let rows = 0;
      let bytes = 0;
      for (const row of statement.raw().safeIntegers().iterate(job.values)) {
        for (const index of expressions)
          inferred[index] = widen(inferred[index], row[index] ?? null);
        const chunk = chunker.add(writers.map((write, index) => write(row[index] ?? null)));
        bytes += chunk?.bytes.length ?? 0;
        checkResultSize(++rows, bytes, job.limits);
        if (chunk) yield chunk;
        if (rows === job.firstRows) break;
      }
      const rest = chunker.flush();
      if (rest) yield rest;
    }

    // An expression's type is known only after its last value.
    const chunks = expressions.length ? spool(encode(), job.file) : encode();
    const columns = described.map(({ name }, index): ResultColumn => {
      const type = inferred[index] ?? 'text';
      const scale = type === 'decimal' ? declared[index]?.scale : undefined;
      return scale === undefined ? { name, type } : { name, type, scale };
    });
    yield { columns };
    for (const chunk of chunks) yield { chunk };
  } finally {
    database.close();
  }
}
