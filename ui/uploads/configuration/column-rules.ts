import {
  type CustomCheck,
  type MappedColumn,
  ownMessage,
  type ValidationRule,
} from '../../../contracts/upload-rules.ts';

/** A column that is not listed is required, and no more. */
export type RulesByColumn = { column: string; rules: ValidationRule[] }[];

export function rulesOf(all: RulesByColumn, column: string): ValidationRule[] {
  return all.find((entry) => entry.column === column)?.rules ?? [{ column, type: 'required' }];
}

/** A stock message is left blank, so that it follows a change of title or type. */
export function rulesByColumn(columns: MappedColumn[], saved: ValidationRule[]): RulesByColumn {
  return columns.map((mapped) => ({
    column: mapped.column,
    rules: saved
      .filter((rule) => rule.column === mapped.column)
      .map((rule) => ({ ...rule, message: ownMessage(rule, mapped.title) })),
  }));
}

function trimmed<T>(value: T | string): T | string {
  return typeof value === 'string' ? value.trim() : value;
}

function withoutBlanks(check: CustomCheck): CustomCheck {
  const oneOf = check.oneOf?.map(trimmed).filter((choice) => choice !== '');
  const tidy = {
    ...check,
    min: trimmed(check.min),
    max: trimmed(check.max),
    oneOf: oneOf?.length ? oneOf : undefined,
  };
  return Object.fromEntries(
    Object.entries(tidy).filter(([, value]) => value !== undefined && value !== ''),
  );
}

function ruleToSave(rule: ValidationRule): ValidationRule[] {
  const message = rule.message?.trim() || undefined;
  if (rule.type !== 'custom') return [{ ...rule, message }];
  const value = withoutBlanks(rule.value);
  return Object.keys(value).length > 0 ? [{ ...rule, value, message }] : [];
}

export function rulesToSave(columns: MappedColumn[], rules: RulesByColumn): ValidationRule[] {
  return columns.flatMap((mapped) => rulesOf(rules, mapped.column).flatMap(ruleToSave));
}
