import {
  type CustomCheck,
  type DataType,
  type MappedColumn,
  ownMessage,
  type ValidationRule,
} from '../../../contracts/upload-rules.ts';

/** The rules that were saved, or set by hand. An entry's `column` overrides that of its rules. */
export type RulesByColumn = { column: string; rules: ValidationRule[] }[];

/** What a sample file showed of the mapped column `column`. */
export interface SampleColumn extends MappedColumn {
  /** The name that it has in a new table. */
  proposed: string;
  /** The name that the form last gave it. Any other is the user's. */
  suggested: string;
  dataType: DataType;
  required: boolean;
  examples: string[];
}

/** The parts of the form that a column's rules come from. */
export interface RuleSources {
  validationRules: RulesByColumn;
  sample: SampleColumn[];
  createTable: boolean;
}

export function sampleOf({ sample }: RuleSources, column: string): SampleColumn | undefined {
  return sample.find((entry) => entry.column === column);
}

/** A column starts as required, unless the sample leaves it empty somewhere. */
export function ownRulesOf(sources: RuleSources, column: string): ValidationRule[] {
  const set = sources.validationRules.find((entry) => entry.column === column);
  if (set) return set.rules.map((rule) => ({ ...rule, column }));
  return sampleOf(sources, column)?.required === false ? [] : [{ column, type: 'required' }];
}

/** The sample types the columns of a table that is to be created, and never of one that exists. */
export function sampleTypeOf(sources: RuleSources, column: string): DataType | undefined {
  return sources.createTable ? sampleOf(sources, column)?.dataType : undefined;
}

function rulesOf(sources: RuleSources, column: string): ValidationRule[] {
  const own = ownRulesOf(sources, column);
  const value = sampleTypeOf(sources, column);
  if (!value || own.some((rule) => rule.type === 'dataType')) return own;
  return [...own, { column, type: 'dataType', value }];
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

export function rulesToSave(columns: MappedColumn[], sources: RuleSources): ValidationRule[] {
  return columns.flatMap((mapped) => rulesOf(sources, mapped.column).flatMap(ruleToSave));
}
