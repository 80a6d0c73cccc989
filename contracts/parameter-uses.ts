// Which parameters a query uses, and where it may use a list.
import { DATE_PLACEHOLDERS, isList, type Parameter } from './parameters.ts';
import { type Placeholder, scanSql } from './placeholders.ts';
import { tokenize } from './sql-tokens.ts';
import { type Dialect, dialect as dialects } from './tables.ts';

/** `IN (:name)`, or `:name IS [NOT] NULL`. */
export type ListPlace = 'in' | 'nullTest';

/** After one of these a new operand starts, which it does not in `1 + :name IS NULL`. */
const BEFORE_OPERAND =
  /^([(,]|select|distinct|where|having|on|by|and|x?or|not|case|when|then|else)$/;

/** The names that any dialect would read as placeholders, for those who do not know the dialect. */
export function placeholderNames(sql: string): Set<string> {
  const found = dialects.options.flatMap((dialect) => scanSql(sql, dialect).placeholders);
  return new Set(found.map(({ name }) => name));
}

export function hasDatePlaceholder(sql: string): boolean {
  const names = placeholderNames(sql);
  return DATE_PLACEHOLDERS.some((name) => names.has(name));
}

/** The placeholders that stand where a list can, by their index in the SQL. */
export function listPlaces(sql: string, dialect: Dialect): Map<number, ListPlace> {
  const tokens = [...tokenize(sql, dialect)];
  const places = new Map<number, ListPlace>();
  tokens.forEach(({ kind, start }, at) => {
    if (kind !== 'placeholder') return;
    const word = (step: number): string => tokens[at + step]?.text.toLowerCase() ?? '';
    const testsNull = word(1) === 'is' && word(word(2) === 'not' ? 3 : 2) === 'null';
    if (word(-2) === 'in' && word(-1) === '(' && word(1) === ')') places.set(start, 'in');
    else if (testsNull && BEFORE_OPERAND.test(word(-1))) places.set(start, 'nullTest');
  });
  return places;
}

/** The placeholders that stand alone on one side of a comparison, by their index in the SQL. */
export function comparedPlaces(sql: string, dialect: Dialect): Set<number> {
  const tokens = [...tokenize(sql, dialect)];
  const compared = tokens.filter(({ kind }, at) => {
    if (kind !== 'placeholder') return false;
    const word = (step: number): string => tokens[at + step]?.text.toLowerCase() ?? '';
    const endsOperand = /^([),;]|\w+|)$/.test(word(1));
    if (/^([=<>]|between)$/.test(word(-1))) return endsOperand;
    if (word(-2) === 'in' && word(-1) === '(') return word(1) === ')';
    if (word(-3) === 'between' && word(-1) === 'and') return endsOperand;
    return /^[=<>!]$/.test(word(1)) && BEFORE_OPERAND.test(word(-1));
  });
  return new Set(compared.map(({ start }) => start));
}

export function misplacedListMessage(name: string): string {
  return `:${name} is a list, so it can stand only in IN (:${name}), NOT IN (:${name}) or :${name} IS [NOT] NULL`;
}

/** The placeholders of lists that stand where only a single value can. */
export function misplacedLists(
  sql: string,
  dialect: Dialect,
  parameters: Parameter[],
): Placeholder[] {
  const lists = new Set(parameters.filter(isList).map(({ name }) => name));
  if (lists.size === 0) return [];
  const places = listPlaces(sql, dialect);
  const { placeholders } = scanSql(sql, dialect);
  return placeholders.filter(({ name, start }) => lists.has(name) && !places.has(start));
}

/** The own-rows parameters that do not limit this query. A test for NULL limits nothing. */
export function unusedOwnRows(sql: string, dialect: Dialect, parameters: Parameter[]): Parameter[] {
  const own = parameters.filter(({ from }) => from !== undefined);
  if (own.length === 0) return [];
  const places = listPlaces(sql, dialect);
  const uses = scanSql(sql, dialect).placeholders.filter(
    ({ start }) => places.get(start) !== 'nullTest',
  );
  return own.filter((declared) => !uses.some(({ name }) => name === declared.name));
}
