import { listPlaces, misplacedListMessage } from '../../contracts/parameter-uses.ts';
import { scanSql, unknownPlaceholderMessage } from '../../contracts/placeholders.ts';
import type { Dialect } from '../../contracts/tables.ts';
import { ONLY_READS, QueryError } from '../errors.ts';
import type { QueryList, QueryRequest, QueryValue } from '../port.ts';

export interface Statement {
  /** The one statement, without its closing semicolon, and with the driver's markers. */
  text: string;
  /** Maps an index into `text` to an index into the SQL as it was written. */
  originalIndex(index: number): number;
}

/**
 * Gives the text that stands for a value. `start` is its placeholder's index in the SQL as written.
 * In `IN (:name)` it is called for each value of a list, and `item` counts them from 0.
 */
export type Binder = (name: string, value: QueryValue, start: number, item?: number) => string;

/** In one statement, counting a list each time that it is used. SQLite binds 32,766 values at most. */
const MAX_LISTED_VALUES = 20_000;

const FORMS = {
  text: /^[^\0]*$/,
  choice: /^[^\0]*$/,
  boolean: /^(true|false)$/,
  number: /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?$/i,
  date: /^\d{4}-\d\d-\d\d$/,
};

/** MySQL and SQLite keep booleans as numbers, and convert text to what it is compared with. */
function plainValue(given: QueryValue): QueryValue {
  const { type, value } = given;
  if (type === 'boolean')
    return { type: 'number', value: value && String(Number(value === 'true')) };
  return type === 'choice' ? { ...given, type: 'text' } : given;
}

export function bindStatement(
  { sql, values }: Pick<QueryRequest, 'sql' | 'values'>,
  dialect: Dialect,
  binder: Binder,
): Statement {
  const { placeholders, end, secondStatement } = scanSql(sql, dialect);
  if (secondStatement !== undefined) throw new QueryError('sql', ONLY_READS, secondStatement);
  if (end === 0) throw new QueryError('sql', 'The query is empty');
  // Databases read only as far as a NUL, and would run half the query.
  if (sql.includes('\0')) {
    throw new QueryError('sql', 'The query holds a NUL character', sql.indexOf('\0'));
  }

  const bind: Binder = (name, value, ...place) =>
    binder(name, dialect === 'postgres' ? value : plainValue(value), ...place);
  const places = listPlaces(sql, dialect);
  let listed = 0;
  function bindList(name: string, { list, ...typed }: QueryList, start: number): string {
    const place = places.get(start);
    if (!place) throw new QueryError('sql', misplacedListMessage(name), start);
    const [first = null] = list;
    if (place === 'nullTest') return bind(name, { ...typed, value: first }, start);
    if (first === null) return bind(name, { ...typed, value: null }, start, 0);
    listed += list.length;
    if (listed > MAX_LISTED_VALUES) {
      const message = `The query uses more than ${MAX_LISTED_VALUES} values of lists, counting each use`;
      throw new QueryError('sql', message, start);
    }
    return list.map((value, item) => bind(name, { ...typed, value }, start, item)).join(',');
  }

  /** Where each marker, and each stretch of untouched SQL, starts in both texts. */
  const pieces = [{ at: 0, from: 0, isMarker: false }];
  let text = '';
  let copied = 0;
  for (const placeholder of placeholders) {
    text += sql.slice(copied, placeholder.start);
    pieces.push({ at: text.length, from: placeholder.start, isMarker: true });
    const { name, start } = placeholder;
    const given = valueOf(values, name, start);
    text += 'list' in given ? bindList(name, given, start) : bind(name, given, start);
    pieces.push({ at: text.length, from: placeholder.end, isMarker: false });
    copied = placeholder.end;
  }

  return {
    text: text + sql.slice(copied, end),
    originalIndex(index) {
      const piece = pieces.findLast(({ at }) => at <= index);
      if (!piece) return 0;
      return piece.isMarker ? piece.from : piece.from + index - piece.at;
    },
  };
}

function valueOf(
  values: QueryRequest['values'],
  name: string,
  position: number,
): QueryValue | QueryList {
  const given = Object.hasOwn(values, name) ? values[name] : undefined;
  if (!given) {
    throw new QueryError('sql', unknownPlaceholderMessage(name, Object.keys(values)), position);
  }
  const texts = 'list' in given ? given.list : [given.value];
  // What the database gave under a type of its own, such as `infinity`, it can read again.
  const form = FORMS[given.sqlType ? 'text' : given.type];
  if (texts.some((text) => text !== null && !form.test(text))) {
    throw new QueryError('sql', `The value of :${name} is not a valid ${given.type}`, position);
  }
  return given;
}
