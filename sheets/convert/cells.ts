import { requiredMessage } from '../../contracts/upload-rules.ts';
import { isBlank, type NumberCell, type RawCell, textOf } from '../read/grid.ts';
import { convertBoolean } from './booleans.ts';
import { dateConverter } from './dates.ts';
import { type Field, holdsDates, holdsNumbers, isRequired } from './fields.ts';
import { formConverter } from './forms/forms.ts';
import { numberConverter } from './numbers.ts';
import type { Outcome, Reading } from './reading.ts';
import { ruleChecker } from './rules.ts';
import { textConverter } from './texts.ts';

type Converter = (cell: string | NumberCell) => Outcome;

/** `="00501"` is how CSV files keep a spreadsheet from dropping the zeros. */
const TEXT_FORMULA = /^="((?:[^"]|"")*)"$/;

/** `00000101` could be five, or a hundred and one. */
const LIKE_BITS = /^0+1[01]+$/;
const BITS_OR_NUMBER = {
  reason: 'could be bits or a number. Write the number, with no leading zeros',
};

export function unwrapped(text: string): string {
  if (!text.startsWith('="') || text.length > 1000) return text;
  return TEXT_FORMULA.exec(text)?.[1]?.replaceAll('""', '"') ?? text;
}

function typedConverter({ readAs, rules }: Field, reading: Reading): Converter {
  if (holdsDates(readAs)) return dateConverter(readAs, reading);
  if (readAs.type === 'text') return textConverter(readAs, reading);
  if (readAs.type === 'boolean') return convertBoolean;
  if (!rules.some((rule) => rule.type === 'dataType' && rule.value === 'boolean')) {
    const convert = numberConverter(readAs, reading);
    if (readAs.form !== 'bits') return convert;
    return (cell) => (LIKE_BITS.test(textOf(cell).trim()) ? BITS_OR_NUMBER : convert(cell));
  }
  // SQLite and MySQL tables often keep a boolean in an integer column.
  return (cell) => {
    const truth = convertBoolean(cell);
    return typeof truth === 'string' ? String(Number(truth === 'true')) : truth;
  };
}

/** A text column with a `dataType` rule stores the canonical text, but keeps leading zeros. */
function storedConverter(field: Field, reading: Reading): Converter {
  const typed = typedConverter(field, reading);
  if (field.stored.type === field.readAs.type) return typed;
  const asText = textConverter(field.stored, reading);
  return (cell) => {
    const value = typed(cell);
    if (typeof value !== 'string') return value;
    const written = asText(cell);
    const keep = field.readAs.type === 'integer' && typeof written === 'string';
    return keep && /^\d+$/.test(written) ? written : asText(value);
  };
}

/** Turns one field's cells into canonical values. An empty cell is NULL. */
export function cellConverter(field: Field, reading: Reading): (cell: RawCell) => Outcome | null {
  const convert = storedConverter(field, reading);
  const check = ruleChecker(field);
  const toForm = formConverter(field.stored, reading);
  const messageOf = (type: string): string | undefined =>
    field.rules.find((rule) => rule.type === type)?.message;
  const typeMessage = messageOf('dataType');
  const whenEmpty = isRequired(field)
    ? { reason: 'is empty', message: messageOf('required') || requiredMessage(field.title) }
    : null;

  return function convertCell(raw): Outcome | null {
    const cell = reading.fromCsv && typeof raw === 'string' ? unwrapped(raw) : raw;
    if (cell === undefined || isBlank(cell)) return whenEmpty;
    if (typeof cell === 'object' && cell.kind === 'fault') {
      // A formula without a result is reported as #N/A. Its own text would be stored as data if the
      // rejected rows were uploaded again uncorrected.
      return { reason: cell.reason, understood: cell.text.startsWith('=') ? '#N/A' : cell.text };
    }
    if (typeof cell === 'object' && cell.kind === 'merged') {
      // A merged label applies to every row that it covers. A merged amount does not, or it would
      // be counted once for each row.
      if (cell.above !== undefined && !holdsNumbers(field.readAs)) return convertCell(cell.above);
      return {
        reason: 'is part of a merged cell. Unmerge it and fill in each cell',
        understood: '#N/A',
      };
    }
    const value = convert(cell);
    if (typeof value === 'string') return check(value) ?? toForm(value);
    const wrongType = field.readAs.type !== 'text' && value.reason.startsWith('is not');
    return typeMessage && wrongType ? { ...value, message: typeMessage } : value;
  };
}
