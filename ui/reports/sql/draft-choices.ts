// The choices of a parameter that is not saved yet, which come from a preview of their query.
import { type Choice, needsOf } from '../../../contracts/choices.ts';
import { defaultValueOf, type ResolvedValue } from '../../../contracts/parameter-values.ts';
import { isOwnRows, type Parameter } from '../../../contracts/parameters.ts';
import type { Preview } from '../../../contracts/previews.ts';
import type { Period } from '../../../contracts/schedule.ts';
import { timeZone } from '../../../contracts/time-zones.ts';
import { tidyParameters } from '../form/parameter-drafts.ts';
import {
  type PreviewValues,
  type QueryContext,
  rangeLimitOf,
  sentValue,
} from './preview-values.ts';

/** A default is chosen for the other defaults, and a preview's value for the preview's others. */
export type Purpose = 'default' | 'preview';

/** For `POST /reports/preview`. */
export interface ChoicesPreview extends Partial<Period> {
  query: string;
  dataSourceId: string;
  timeZone: string | undefined;
  maxRangeDays: number;
  declared: Parameter[];
  parameters: Record<string, ResolvedValue>;
  asUserId: string | null;
}

function valueFor(declared: Parameter, values: PreviewValues, purpose: Purpose): ResolvedValue {
  const typed = sentValue(declared, values);
  const preset = defaultValueOf(declared);
  const usual = preset?.length ? preset : null;
  if (declared.optional) return purpose === 'default' ? usual : typed;
  return purpose === 'default' ? (usual ?? typed) : (typed ?? usual);
}

/** Has only what the choices depend on, so the rest of the report may be unfinished. */
export function choicesPreviewOf(
  name: string,
  report: QueryContext,
  values: PreviewValues,
  purpose: Purpose,
): ChoicesPreview {
  const all = tidyParameters(report.parameters);
  const own = all.find((each) => each.name === name);
  const needs = own && needsOf(own, all);
  const declared = needs?.parameters ?? [];
  const asked = declared.filter(({ from }) => from === undefined);
  return {
    query: own?.choicesQuery ?? '',
    dataSourceId: report.dataSourceId,
    // A stored zone may be one that is no longer offered. Left out, it is the report's.
    timeZone: timeZone.safeParse(report.timeZone).data,
    maxRangeDays: rangeLimitOf(report.maxRangeDays),
    ...(needs?.needsDates && { startDate: values.startDate, endDate: values.endDate }),
    declared,
    parameters: Object.fromEntries(
      asked.map((each) => [each.name, valueFor(each, values, purpose)]),
    ),
    asUserId: (isOwnRows(declared) && values.asUserId) || null,
  };
}

/** What must be done before the query can be sent. */
export function lackOf({
  query,
  dataSourceId,
  declared,
  parameters,
}: ChoicesPreview): string | null {
  if (dataSourceId === '') return 'Choose a data source first.';
  if (query.trim() === '') return 'Write the query of the choices first.';
  const lacking = declared.find(({ name, optional }) => !optional && parameters[name] === null);
  if (!lacking) return null;
  return `These choices depend on ${lacking.label}. Give it a default, or a value in the preview.`;
}

export interface DraftChoices {
  choices: Choice[];
  /** The query has further rows. */
  isCut: boolean;
}

/** As a run reads them: NULL and empty text are no choice, and a value keeps its first label. */
export function choicesIn({ rows, truncated }: Pick<Preview, 'rows' | 'truncated'>): DraftChoices {
  const byValue = new Map<string, Choice>();
  for (const row of rows) {
    const [value, label] = row.map((cell) => String(cell ?? ''));
    if (value && !byValue.has(value)) byValue.set(value, { value, label: label || value });
  }
  return { choices: [...byValue.values()], isCut: truncated };
}

/** Typed text is a value, unless it is the label of exactly one choice. */
export function valueTyped(text: string, choices: Choice[]): string {
  if (choices.some(({ value }) => value === text)) return text;
  const [only, second] = choices.filter(({ label }) => label.toLowerCase() === text.toLowerCase());
  return only && !second ? only.value : text;
}

/** The values that are surely no choice. 10.5 may be the choice 10.50. */
export function strayValues(values: string[], { choices, isCut }: DraftChoices): string[] {
  if (isCut) return [];
  return values.filter(
    (given) => !choices.some(({ value }) => value === given || Number(value) === Number(given)),
  );
}
