import { DEFAULT_DATA_SOURCE } from '../../../contracts/reports.ts';
import type { MappedColumn } from '../../../contracts/upload-rules.ts';
import { formatMapping, parseMapping, type Upload } from '../../../contracts/uploads.ts';
import { rulesByColumn, type RuleSources, rulesToSave } from './column-rules.ts';
import { type KnownPairs, rekeyed, successors } from './renames.ts';

/** The settings that the form holds just as they are saved, with the values of a new upload. */
const SETTINGS = {
  name: '',
  tableName: '',
  dataSourceId: DEFAULT_DATA_SOURCE,
  mode: 'insert',
  keyColumns: [],
  dateOrder: null,
  decimalMark: null,
  encoding: null,
  shortRows: null,
  strict: true,
  roundDecimals: false,
  restricted: false,
  isActive: true,
} satisfies Partial<Upload>;

type Setting = keyof typeof SETTINGS;

/** A configuration while it is being edited. */
export interface Draft extends Pick<Upload, Setting>, RuleSources {
  /** The text is the mapping. The pickers beside it only rewrite it, through `withMapping`. */
  columnMapping: string;
  known: KnownPairs;
  /** Where a new one goes. */
  folderId?: string | null;
}

export const BLANK_DRAFT: Draft = {
  ...SETTINGS,
  columnMapping: '',
  known: { mapped: [], removed: [] },
  validationRules: [],
  sample: [],
  createTable: false,
};

export function draftOf(upload: Upload): Draft {
  const settings = Object.entries(upload).filter(([name]) => name in SETTINGS);
  return {
    ...BLANK_DRAFT,
    ...Object.fromEntries(settings),
    columnMapping: formatMapping(upload.columns),
    known: { mapped: upload.columns, removed: [] },
    validationRules: rulesByColumn(upload.columns, upload.validationRules),
  };
}

/** None while the text is malformed. */
export function columnsOf(draft: Draft): MappedColumn[] {
  return parseMapping(draft.columnMapping) ?? [];
}

/**
 * Sets the mapping's text. A column that is renamed keeps its rules, its sample and its place in the
 * key. While the text is malformed or names a column twice, as it may in typing, they all wait.
 */
export function withMapping(draft: Draft, columnMapping: string): Partial<Draft> {
  const mapping = parseMapping(columnMapping);
  const taken = new Set(mapping?.map(({ column }) => column));
  if (!mapping || taken.size < mapping.length) return { columnMapping };

  // The types of a new table come from the file, and those of an existing one from its columns.
  const next = successors(draft.known, mapping, draft.createTable ? 'title' : 'column');
  const names = new Map([...next].map(([before, after]) => [before.column, after.column]));
  const keyNames = new Map(
    [...next]
      .filter(([before, after]) => before.title === after.title)
      .map(([before, after]) => [before.column, after.column]),
  );
  const removed = [...draft.known.mapped, ...draft.known.removed].filter(
    (pair) => !next.has(pair) && !taken.has(pair.column),
  );
  return {
    columnMapping,
    known: { mapped: mapping, removed },
    validationRules: rekeyed(draft.validationRules, names),
    sample: rekeyed(draft.sample, names),
    keyColumns: draft.keyColumns.map((key) => keyNames.get(key) ?? key),
  };
}

/**
 * The request's body. A key that is no longer mapped stays in it for the server to refuse: dropping
 * the last one would turn "replace this period" into "replace everything".
 */
export function bodyOf(draft: Draft): Record<string, unknown> {
  const { known: _known, sample: _sample, ...fields } = draft;
  return {
    ...fields,
    keyColumns: draft.mode === 'insert' ? [] : draft.keyColumns,
    validationRules: rulesToSave(columnsOf(draft), draft),
  };
}
