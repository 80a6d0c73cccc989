import type { DatabaseSchema } from '../../../contracts/data-sources.ts';
import type { Parameter } from '../../../contracts/parameters.ts';
import { scanSql, unknownPlaceholderMessage } from '../../../contracts/placeholders.ts';
import { oddCharacters } from '../../../contracts/sql-characters.ts';
import { type SqlToken, tokenize } from '../../../contracts/sql-tokens.ts';
import type { Dialect, Table } from '../../../contracts/tables.ts';
import { type Mark, parameterWarnings } from './parameter-warnings.ts';

export interface QueryWarning extends Mark {
  /** The name of a placeholder that lacks its parameter. */
  undeclared?: string;
  /** A pasted character that `withoutCharacter` can replace. */
  replaceable?: string;
}

/** A name without its quotes, in lower case. Empty for anything that is no name. */
function nameOf(token: SqlToken | undefined): string {
  if (token?.kind === 'word') return token.text.toLowerCase();
  const isQuotedName = token?.kind === 'quoted' && /^["`[]/.test(token.text);
  return isQuotedName ? token.text.slice(1, -1).toLowerCase() : '';
}

function bareName(table: Table): string {
  return table.name.slice(table.name.indexOf('.') + 1).toLowerCase();
}

/** The tables that a query names anywhere. */
export function tablesIn(query: string, schema: DatabaseSchema): Table[] {
  const names = new Set([...tokenize(query, schema.dialect)].map(nameOf));
  return schema.tables.filter((table) => names.has(bareName(table)));
}

/** The index of the column for which the placeholder at `at` is the upper bound, or -1. */
function boundedColumn(tokens: SqlToken[], at: number): number {
  const text = (index: number): string => tokens[index]?.text.toLowerCase() ?? '';
  const next = text(at + 1) === '::' ? at + 3 : at + 1;
  // `:end_date + 1` and `:end_date || ' 23:59:59'` already reach past midnight.
  if (text(next) === '+' || text(next) === '|') return -1;

  if (text(at - 1) === '<') return at - 2;
  if (text(at - 1) === '=') return text(at - 2) === '<' ? at - 3 : at - 2;
  if (text(next) === '>') {
    let column = text(next + 1) === '=' ? next + 2 : next + 1;
    while (text(column + 1) === '.') column += 2;
    return text(column + 1) === '::' ? -1 : column;
  }
  if (text(at - 1) !== 'and') return -1;
  for (let index = at - 2; index > 0 && text(index) !== 'and'; index--) {
    if (text(index) === 'between') return index - 1;
  }
  return -1;
}

function isTimestamp(tokens: SqlToken[], at: number, tables: Table[]): boolean {
  if (tokens[at - 1]?.text === '::') return false;
  const names = tokens.map(nameOf).filter((name) => name !== 'as');
  const alias = tokens[at - 1]?.text === '.' ? nameOf(tokens[at - 2]) : undefined;
  const aliased = tables.filter(
    (table) =>
      bareName(table) === alias ||
      names.some((name, index) => name === bareName(table) && names[index + 1] === alias),
  );
  return (alias && aliased.length > 0 ? aliased : tables)
    .flatMap((table) => table.columns)
    .some(({ name, type }) => type === 'datetime' && name.toLowerCase() === nameOf(tokens[at]));
}

/** A date means midnight, so as the end of a timestamp range it leaves out that day. */
function lastDayWarnings(query: string, schema: DatabaseSchema): QueryWarning[] {
  const tokens = [...tokenize(query, schema.dialect)];
  const tables = tablesIn(query, schema);
  return tokens.flatMap((token, index) => {
    if (token.text !== ':end_date') return [];
    const column = boundedColumn(tokens, index);
    if (!isTimestamp(tokens, column, tables)) return [];
    const name = tokens[column]?.text;
    const message =
      `${name} is a timestamp, so :end_date drops the rows of the last day. ` +
      `Use ${name} < :end_date_exclusive instead.`;
    return [{ from: token.start, to: token.end, message }];
  });
}

function characterWarnings(query: string, dialect: Dialect): QueryWarning[] {
  return oddCharacters(query, dialect).flatMap(({ character, places, plain, message }) => {
    // Replacing one quote of a pair would turn the rest of the query into a string.
    const replaceable = plain === ' ' || plain === '' ? character : undefined;
    return places.map((from) => ({ from, to: from + character.length, message, replaceable }));
  });
}

/** Puts its plain form in place of a pasted character, and leaves strings and comments alone. */
export function withoutCharacter(query: string, dialect: Dialect, character: string): string {
  const odd = oddCharacters(query, dialect).find((each) => each.character === character);
  const places = new Set(odd?.places);
  return query.replaceAll(character, (kept, index: number) =>
    places.has(index) ? (odd?.plain ?? kept) : kept,
  );
}

/** A placeholder that a query of choices cannot use, although the report has its parameter. */
function tooLateMessage(name: string, { name: own, label }: Parameter): string {
  return name === own
    ? `The choices of ${label} cannot use :${name} itself.`
    : `Choices can use only the parameters above them. Move :${name} above :${own}.`;
}

/**
 * What can be told about a query without running it. `known` are the names of the placeholders that
 * it may use. `choicesOf` is the parameter whose choices it gives, if it is not a section's.
 */
export function queryWarnings(
  query: string,
  schema: DatabaseSchema,
  known: readonly string[],
  parameters: Parameter[] = [],
  choicesOf?: Parameter,
): QueryWarning[] {
  const unknown = scanSql(query, schema.dialect)
    .placeholders.filter(({ name }) => !known.includes(name))
    .map(({ name, start: from, end: to }) =>
      choicesOf && parameters.some((each) => each.name === name)
        ? { from, to, message: tooLateMessage(name, choicesOf) }
        : { from, to, message: unknownPlaceholderMessage(name, known), undeclared: name },
    );
  return [
    ...characterWarnings(query, schema.dialect),
    ...unknown,
    ...parameterWarnings(query, schema.dialect, parameters, choicesOf),
    ...lastDayWarnings(query, schema),
  ];
}
