import { invalid, messageOf } from '../../contracts/errors.ts';
import type { ValueType } from '../../contracts/rows.ts';
import type { TableColumn } from '../../contracts/tables.ts';
import type { CustomCheck, DataType, ValidationRule } from '../../contracts/upload-rules.ts';
import { parseDecimal } from './decimals.ts';
import { readAs } from './fields.ts';
import { compareToBound, isRuleDate, patternCheck } from './rules.ts';

/** The `dataType` rules that a value can meet and still fit a typed column. */
const COMPATIBLE: Partial<Record<ValueType, DataType[]>> = {
  integer: ['text', 'integer', 'decimal', 'boolean'],
  decimal: ['text', 'integer', 'decimal'],
  date: ['text', 'date', 'datetime'],
  datetime: ['text', 'date', 'datetime'],
  boolean: ['text', 'boolean'],
};

function boundFault(bound: string | number, type: ValueType | undefined): string | undefined {
  const number = parseDecimal(String(bound)) !== undefined;
  if (type === 'boolean') return 'true and false have no minimum or maximum';
  if (type === 'integer' || type === 'decimal')
    return number ? undefined : `${bound} is not a number`;
  if (isRuleDate(bound)) return undefined;
  if (type === 'date' || type === 'datetime') return `${bound} is not a date such as 2025-03-04`;
  return number ? undefined : `${bound} is neither a number nor a date such as 2025-03-04`;
}

function customFault(custom: CustomCheck, type: ValueType | undefined): string | undefined {
  const { min, max, pattern } = custom;
  const fault = [min, max]
    .map((bound) => bound !== undefined && boundFault(bound, type))
    .find(Boolean);
  if (fault) return fault;
  if (min !== undefined && max !== undefined && (compareToBound(String(min), max) ?? 1) > 0) {
    return `the minimum, ${min}, is not below the maximum, ${max}`;
  }
  try {
    if (pattern) patternCheck(pattern);
    return undefined;
  } catch (error) {
    return `the pattern is not valid (${messageOf(error)})`;
  }
}

function ruleFault(
  rule: ValidationRule,
  own: ValidationRule[],
  column?: TableColumn,
): string | undefined {
  if (rule.type === 'required') return undefined;
  if (rule.type === 'custom') return customFault(rule.value, column && readAs(column, own).type);
  if (own.some((other) => other.type === 'dataType' && other.value !== rule.value)) {
    return 'a column can have only one data type';
  }
  const fits = !column || (COMPATIBLE[column.type]?.includes(rule.value) ?? true);
  return fits
    ? undefined
    : `the column is ${column.declaredType}, and cannot hold ${rule.value} values`;
}

/** Refuses rules that no value could meet. `columns` is left out while there is no table yet. */
export function checkRules(rules: ValidationRule[], columns: TableColumn[] = []): void {
  for (const rule of rules) {
    const own = rules.filter((other) => other.column === rule.column);
    const fault = ruleFault(
      rule,
      own,
      columns.find(({ name }) => name === rule.column),
    );
    if (fault) throw invalid({ validationRules: `In the rule for ${rule.column}, ${fault}` });
  }
}
