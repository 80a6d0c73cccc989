// The uses of parameters that give wrong rows, or none, without any error.
import { usableBy } from '../../../contracts/choices.ts';
import {
  listPlaces,
  misplacedListMessage,
  misplacedLists,
  placeholderNames,
  unusedOwnRows,
} from '../../../contracts/parameter-uses.ts';
import { choicesQueriesOf, isList, type Parameter } from '../../../contracts/parameters.ts';
import { type SqlToken, tokenize } from '../../../contracts/sql-tokens.ts';
import type { Dialect } from '../../../contracts/tables.ts';

/** A warning about a stretch of a query. */
export interface Mark {
  from: number;
  to: number;
  message: string;
}

const CONDITION = /^(where|on|having)$/;
const OTHER_CLAUSE = /^(select|from|join|group|order|limit|union|intersect|except|window)$/;
const REPLACES_NULL = /^(coalesce|ifnull|isnull|concat_ws)$/;
/** The words before a placeholder in `IS :x`, `IS DISTINCT FROM :x` and `<=> :x`. */
const NULL_SAFE_BEFORE = /(\bis( not)?( distinct from)?|< = >)$/;
/** The words after one that is tested, perhaps through a cast. */
const TESTED_AFTER = /^((::|as) \w+ )?(\) )*(is\b|isnull|notnull|< = >)/;

/** One level of parentheses. */
interface Level {
  /** Where the condition that it is part of starts, if it is part of one. */
  condition: number | undefined;
  replacesNull: boolean;
}

interface Use {
  token: SqlToken;
  /** The conditions around it, the innermost last. */
  conditions: number[];
  isTested: boolean;
}

/** The placeholders that a condition would see as NULL. */
function usesInConditions(sql: string, dialect: Dialect): Use[] {
  const tokens = [...tokenize(sql, dialect)];
  const words = tokens.map(({ kind, text }) => (kind === 'quoted' ? "''" : text.toLowerCase()));
  const phrase = (from: number, to: number): string => words.slice(Math.max(0, from), to).join(' ');
  const outer: Level[] = [];
  let level: Level = { condition: undefined, replacesNull: false };
  const uses: Use[] = [];
  for (const [at, token] of tokens.entries()) {
    const [word = '', before = ''] = [words[at], words[at - 1]];
    if (word === '(') {
      outer.push(level);
      // Only MySQL's CONCAT gives NULL for a NULL.
      const replaces = REPLACES_NULL.test(before) || (before === 'concat' && dialect !== 'mysql');
      level = { ...level, replacesNull: level.replacesNull || replaces };
    } else if (word === ')') level = outer.pop() ?? level;
    else if (CONDITION.test(word)) level = { ...level, condition: at };
    else if (OTHER_CLAUSE.test(word) && before !== 'distinct')
      level = { ...level, condition: undefined };
    else if (token.kind === 'placeholder' && level.condition !== undefined) {
      const isTested = TESTED_AFTER.test(phrase(at + 1, at + 9));
      const isSafe = level.replacesNull || NULL_SAFE_BEFORE.test(phrase(at - 4, at));
      const conditions = [...outer, level].flatMap(({ condition }) => condition ?? []);
      uses.push({ token, conditions, isTested: isTested || isSafe });
    }
  }
  return uses;
}

/** How a condition uses this parameter. */
export function conditionFor(declared: Parameter): string {
  const { name, optional } = declared;
  const compared = isList(declared) ? `col IN (:${name})` : `col = :${name}`;
  return optional ? `(:${name} IS NULL OR ${compared})` : compared;
}

/** A blank is NULL, which equals nothing. A test for it covers its condition, and those inside that. */
function blankWarnings(sql: string, dialect: Dialect, parameters: Parameter[]): Mark[] {
  const optional = parameters.filter((each) => each.optional);
  if (optional.length === 0) return [];
  const uses = usesInConditions(sql, dialect);
  return optional.flatMap((declared) => {
    const own = uses.filter(({ token }) => token.text === `:${declared.name}`);
    const tested = new Set(own.filter((use) => use.isTested).map((use) => use.conditions.at(-1)));
    const message = `When :${declared.name} is left blank, no row meets this condition. For blank to mean all, write ${conditionFor(declared)}.`;
    return own
      .filter(({ conditions }) => !conditions.some((condition) => tested.has(condition)))
      .map(({ token }) => ({ from: token.start, to: token.end, message }));
  });
}

/**
 * The own-rows parameters that limit this query neither directly nor through a choice. A required
 * choice passes on the limits of its query, because the server takes no value outside it.
 */
export function unlimitedBy(sql: string, dialect: Dialect, parameters: Parameter[]): Parameter[] {
  let unused = unusedOwnRows(sql, dialect, parameters);
  if (unused.length === 0) return [];
  const compared = comparedNames(sql, dialect);
  // Choices use only earlier choices, so one pass from the end reaches them all.
  for (const { name, optional, choicesQuery } of parameters.toReversed()) {
    if (choicesQuery === undefined || optional || !compared.has(name)) continue;
    unused = unusedOwnRows(choicesQuery, dialect, unused);
    for (const other of comparedNames(choicesQuery, dialect)) compared.add(other);
  }
  return unused;
}

function comparedNames(sql: string, dialect: Dialect): Set<string> {
  const places = listPlaces(sql, dialect);
  const compared = [...tokenize(sql, dialect)].filter(
    ({ kind, start }) => kind === 'placeholder' && places.get(start) !== 'nullTest',
  );
  return new Set(compared.map(({ text }) => text.slice(1)));
}

function ownRowsMessages(
  sql: string,
  dialect: Dialect,
  parameters: Parameter[],
  isChoices: boolean,
): string[] {
  const unused = unlimitedBy(sql, dialect, parameters).map(({ name }) => `:${name}`);
  if (!isChoices)
    return unused.map(
      (name) => `This query is not limited by ${name}, so it can show anyone's rows.`,
    );
  const own = parameters.filter(({ from }) => from !== undefined);
  return unused.length > 0 && unused.length === own.length
    ? [`These choices are not limited by ${unused.join(' or ')}, so everyone sees all of them.`]
    : [];
}

/** `choicesOf` is the parameter whose choices this query gives, if it is not a section's. */
export function parameterWarnings(
  sql: string,
  dialect: Dialect,
  all: Parameter[],
  choicesOf?: Parameter,
): Mark[] {
  const [first] = tokenize(sql, dialect);
  if (!first) return [];
  const parameters = choicesOf ? usableBy(choicesOf, all) : all;
  const misplaced = misplacedLists(sql, dialect, parameters).map(({ name, start, end }) => ({
    from: start,
    to: end,
    message: misplacedListMessage(name),
  }));
  const unlimited = ownRowsMessages(sql, dialect, parameters, choicesOf !== undefined).map(
    (message) => ({ from: first.start, to: first.end, message }),
  );
  return [...misplaced, ...unlimited, ...blankWarnings(sql, dialect, parameters)];
}

/** The names that the sections' queries use, or the choices of any parameter. */
export function usedNames(queries: string[], parameters: Parameter[]): Set<string> {
  const all = [...queries, ...choicesQueriesOf(parameters)];
  return new Set(all.flatMap((sql) => [...placeholderNames(sql)]));
}
