// Runs the query that gives a parameter's choices.
import type { Choice } from '../../contracts/choices.ts';
import { counted } from '../../contracts/counted.ts';
import { MAX_CHOICES, MAX_CHOICES_BYTES } from '../../contracts/limits.ts';
import { MAX_VALUE_LENGTH, type Parameter } from '../../contracts/parameters.ts';
import { decodeRows, type RowStream, type ValueType } from '../../contracts/rows.ts';
import { shorten } from '../../contracts/shorten.ts';
import { QueryError } from '../../warehouse/errors.ts';
import type { QueryValue } from '../../warehouse/port.ts';
import type { Core } from '../core.ts';
import { queryRequest, type ReportQuery } from '../runs/query-request.ts';
import { type Choices, keyOf } from './choices.ts';

const MAX_LABEL_LENGTH = 200;

const BOUND_AS: Record<ValueType, QueryValue['type']> = {
  text: 'choice',
  integer: 'number',
  decimal: 'number',
  date: 'date',
  datetime: 'choice',
  boolean: 'boolean',
};

/** NULL and empty text cannot be told from a field left blank. A repeated value keeps its first label. */
async function choicesIn({ columns, chunks }: RowStream): Promise<Choices> {
  const type = BOUND_AS[columns[0]?.type ?? 'text'];
  const byKey = new Map<string, Choice>();
  let rows = 0;
  for await (const chunk of chunks) {
    rows += chunk.rows;
    if (rows > MAX_CHOICES) {
      const message = `The query gives more than the limit of ${counted(MAX_CHOICES, 'row')}. Use DISTINCT, or narrow it by an earlier parameter`;
      throw new QueryError('row_limit', message);
    }
    for (const [value, label] of decodeRows(chunk.bytes)) {
      if (!value) continue;
      if (value.length > MAX_VALUE_LENGTH) {
        const message = `A value is longer than the limit of ${counted(MAX_VALUE_LENGTH, 'character')}`;
        throw new QueryError('size_limit', message);
      }
      const key = keyOf(type, value);
      if (!byKey.has(key))
        byKey.set(key, { value, label: shorten(label || value, MAX_LABEL_LENGTH) });
    }
  }
  return { type, sqlType: columns[0]?.sqlType, byKey };
}

/** `query` has the checked values that the choices may use. `firstRows` is enough to learn the type. */
export async function loadChoices(
  core: Core,
  query: ReportQuery,
  { label, choicesQuery: sql = '' }: Parameter,
  firstRows = MAX_CHOICES + 1,
): Promise<Choices> {
  const warehouse = await core.warehouses.open(query.definition.dataSourceId);
  const request = queryRequest(core, query);
  const limits = {
    ...request.limits,
    maxQueryRows: firstRows,
    maxResultBytes: MAX_CHOICES_BYTES,
    resultLimitOrigin: 'for choices',
  };
  try {
    return await choicesIn(
      await warehouse.query({ ...request, sql, limits, firstRows, forChoices: true }),
    );
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    throw new QueryError(
      error.kind,
      `The choices of ${label} could not be listed. ${error.message}`,
    );
  }
}
