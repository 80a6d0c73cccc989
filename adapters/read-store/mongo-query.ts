import type { Document } from 'mongodb';
import { fieldName } from './names.ts';
import type { Condition, Query } from './port.ts';

const NOTHING = { _id: { $in: [] } };

export function keyOf(field: string): string {
  return field === 'id' ? '_id' : fieldName(field);
}

export function filterOf(where: Condition[]): Document {
  return where.length > 0 ? { $and: where.map(conditionOf) } : {};
}

export function sortOf(sort: Query['sort']): Record<string, 1 | -1> {
  const direction = sort?.direction === 'desc' ? -1 : 1;
  return { [keyOf(sort?.field ?? 'id')]: direction, _id: direction };
}

/** A value is always the operand of an operator, so that it cannot be taken for one. */
function conditionOf(condition: Condition): Document {
  switch (condition.op) {
    case 'any':
      return condition.of.length > 0 ? { $or: condition.of.map(conditionOf) } : NOTHING;
    case 'in':
      return { [keyOf(condition.field)]: { $in: condition.values } };
    case 'notIn':
      return { [keyOf(condition.field)]: { $nin: condition.values } };
    case 'has':
      return { [keyOf(condition.field)]: { $eq: condition.value } };
    case 'contains':
      return contains(`$${keyOf(condition.field)}`, condition.value);
    case 'eq':
    case 'ne':
      return { [keyOf(condition.field)]: { [`$${condition.op}`]: condition.value ?? null } };
    default:
      // As in SQL, nothing is greater or less than null.
      if ((condition.value ?? null) === null) return NOTHING;
      return { [keyOf(condition.field)]: { [`$${condition.op}`]: condition.value } };
  }
}

function contains(path: string, text: string): Document {
  const isText = { $eq: [{ $type: path }, 'string'] };
  const holdsIt = { $gte: [{ $indexOfBytes: [path, { $literal: text }] }, 0] };
  return { $expr: { $cond: [isText, holdsIt, false] } };
}
