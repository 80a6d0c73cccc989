import { DEFAULT_DATA_SOURCE } from '../../../contracts/reports.ts';
import type {
  DateOrder,
  DecimalMark,
  MappedColumn,
  UploadMode,
} from '../../../contracts/upload-rules.ts';
import { formatMapping, parseMapping, type Upload } from '../../../contracts/uploads.ts';
import { rulesByColumn, rulesToSave, type RulesByColumn } from './column-rules.ts';

/** A configuration while it is being edited. */
export interface Draft {
  name: string;
  tableName: string;
  dataSourceId: string;
  /** The text is the mapping. The pickers beside it only rewrite it. */
  columnMapping: string;
  validationRules: RulesByColumn;
  mode: UploadMode;
  keyColumns: string[];
  dateOrder: DateOrder | '';
  decimalMark: DecimalMark | '';
  roundDecimals: boolean;
  restricted: boolean;
  isActive: boolean;
  createTable: boolean;
}

export const BLANK_DRAFT: Draft = {
  name: '',
  tableName: '',
  dataSourceId: DEFAULT_DATA_SOURCE,
  columnMapping: '',
  validationRules: [],
  mode: 'insert',
  keyColumns: [],
  dateOrder: '',
  decimalMark: '',
  roundDecimals: false,
  restricted: false,
  isActive: true,
  createTable: false,
};

export function draftOf(upload: Upload): Draft {
  return {
    name: upload.name,
    tableName: upload.tableName,
    dataSourceId: upload.dataSourceId,
    columnMapping: formatMapping(upload.columns),
    validationRules: rulesByColumn(upload.columns, upload.validationRules),
    mode: upload.mode,
    keyColumns: upload.keyColumns,
    dateOrder: upload.dateOrder ?? '',
    decimalMark: upload.decimalMark ?? '',
    roundDecimals: upload.roundDecimals,
    restricted: upload.restricted,
    isActive: upload.isActive,
    createTable: false,
  };
}

/** None while the text is malformed. */
export function columnsOf(draft: Draft): MappedColumn[] {
  return parseMapping(draft.columnMapping) ?? [];
}

/**
 * The request's body. A key that is no longer mapped stays in it for the server to refuse: dropping
 * the last one would turn "replace this period" into "replace everything".
 */
export function bodyOf(draft: Draft): Record<string, unknown> {
  return {
    ...draft,
    dateOrder: draft.dateOrder || null,
    decimalMark: draft.decimalMark || null,
    keyColumns: draft.mode === 'insert' ? [] : draft.keyColumns,
    validationRules: rulesToSave(columnsOf(draft), draft.validationRules),
  };
}
