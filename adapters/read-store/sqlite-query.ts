import { fieldName } from './names.ts';
import type { Condition, Query, Scalar } from './port.ts';

export interface Sql {
  text: string;
  values: (string | number | null)[];
}

const OPERATORS = { eq: 'IS', ne: 'IS NOT', gt: '>', gte: '>=', lt: '<', lte: '<=' };

export function jsonPath(field: string): string {
  return `'$.${fieldName(field)}'`;
}

/** SQLite uses an expression index only for the very expression that it was built on. */
export function valueOf(field: string): string {
  return field === 'id' || field === 'position' ? field : `(doc ->> ${jsonPath(field)})`;
}

function isEquality(condition: Condition): condition is Condition & { field: string } {
  return condition.op === 'eq' || condition.op === 'in';
}

function namesFew(condition: Condition): boolean {
  return isEquality(condition) && /^(id|sha256)$|Id$/.test(condition.field);
}

/**
 * Without statistics SQLite thinks a status as rare as an id, and would walk every completed run
 * to find those of one report. So beside a condition on ids, a `+` keeps the others off the indexes.
 */
export function whereSql(where: Condition[]): Sql {
  const hasIds = where.some(namesFew);
  return joined(where, 'AND', (condition) => {
    const { text, values } = conditionSql(condition);
    const isCommon = hasIds && isEquality(condition) && !namesFew(condition);
    return { text: isCommon ? `+${text}` : text, values };
  });
}

function selectSql(table: string, filter: Sql, { sort, offset = 0, limit = -1 }: Query): Sql {
  const direction = sort?.direction === 'desc' ? 'DESC' : 'ASC';
  const order = [...new Set([sort?.field ?? 'id', 'id'])]
    .map((field) => `${valueOf(field)} ${direction}`)
    .join(', ');
  return {
    text: `SELECT json(doc) FROM ${table} WHERE ${filter.text} ORDER BY ${order} LIMIT ? OFFSET ?`,
    values: [...filter.values, limit, offset],
  };
}

export function findSql(table: string, query: Query): Sql {
  return selectSql(table, whereSql(query.where ?? []), query);
}

/**
 * Walks the sort's index as far as `likelyAmong`. Given hundreds of ids, SQLite would look each one up.
 * A full page from this is the answer.
 */
export function findNearbySql(table: string, query: Query): Sql | null {
  const { where = [], sort, likelyAmong } = query;
  if (likelyAmong === undefined || sort?.direction !== 'desc') return null;
  const field = valueOf(sort.field);
  const bound = `SELECT ${field} FROM ${table} ORDER BY ${field} DESC LIMIT 1 OFFSET ?`;
  const { text, values } = joined(where, 'AND');
  const filter = { text: `${field} >= (${bound}) AND +${text}`, values: [likelyAmong, ...values] };
  return selectSql(table, filter, query);
}

function joined(conditions: Condition[], word: 'AND' | 'OR', sqlOf = conditionSql): Sql {
  if (conditions.length === 0) return { text: word === 'AND' ? 'TRUE' : 'FALSE', values: [] };
  const parts = conditions.map(sqlOf);
  return {
    text: `(${parts.map((part) => part.text).join(` ${word} `)})`,
    values: parts.flatMap((part) => part.values),
  };
}

function conditionSql(condition: Condition): Sql {
  switch (condition.op) {
    case 'any':
      return joined(condition.of, 'OR');
    case 'in':
      return {
        text: `${valueOf(condition.field)} IN (SELECT value FROM json_each(?))`,
        values: [JSON.stringify(condition.values)],
      };
    case 'notIn': {
      const { text, values } = conditionSql({ ...condition, op: 'in' });
      return { text: `(${text}) IS NOT TRUE`, values };
    }
    case 'has':
      return {
        text: `EXISTS (SELECT 1 FROM json_each(doc, ${jsonPath(condition.field)}) WHERE value = ?)`,
        values: [condition.value],
      };
    case 'contains':
      return { text: `instr(${valueOf(condition.field)}, ?) > 0`, values: [condition.value] };
    default:
      return {
        text: `${valueOf(condition.field)} ${OPERATORS[condition.op]} ?`,
        values: [bindable(condition.value)],
      };
  }
}

function bindable(value: Scalar): string | number | null {
  return typeof value === 'boolean' ? Number(value) : value;
}
