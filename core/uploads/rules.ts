import {
  defaultRules,
  type MappedColumn,
  ownMessage,
  stockMessage,
  type ValidationRule,
} from '../../contracts/upload-rules.ts';
import type { UploadDefinition } from '../../contracts/uploads.ts';

function titleOf(mapping: MappedColumn[], rule: ValidationRule): string {
  return mapping.find(({ column }) => column === rule.column)?.title ?? rule.column;
}

function maps(mapping: MappedColumn[], name: string): boolean {
  return mapping.some(({ column }) => column === name);
}

/** As they are answered: each with a message. */
export function shownRules(rules: ValidationRule[], mapping: MappedColumn[]): ValidationRule[] {
  return rules.map((rule) => ({
    ...rule,
    message: rule.message ?? stockMessage(rule, titleOf(mapping, rule)),
  }));
}

/**
 * As they are stored: without stock messages, so that those follow a change of title and a bad row
 * still names its value.
 */
export function storedRules(rules: ValidationRule[], mapping: MappedColumn[]): ValidationRule[] {
  return rules.map((rule) => {
    const { message: _given, ...bare } = rule;
    const message = ownMessage(rule, titleOf(mapping, rule));
    return message === undefined ? bare : { ...bare, message };
  });
}

/** The rules after an edit. A column takes its rules with it, and a new one starts as required. */
export function editedRules(
  before: UploadDefinition,
  mapping: MappedColumn[],
  given: ValidationRule[] | undefined,
): ValidationRule[] {
  const added = mapping.filter(({ column }) => !maps(before.columns, column));
  const rules = given ?? [...before.validationRules, ...defaultRules(added)];
  const kept = rules.filter(({ column }) => maps(mapping, column) || !maps(before.columns, column));
  return storedRules(storedRules(kept, before.columns), mapping);
}
