import { invalid } from '../../contracts/errors.ts';
import type { Table } from '../../contracts/tables.ts';
import { dataTypeOf, typeChangeFault } from '../../contracts/upload-rules.ts';
import type { UploadDefinition } from '../../contracts/uploads.ts';

function repeated(names: string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(name).size);
}

/** The exact name wins. Otherwise case is ignored, as it is in SQL. */
function spelled(name: string, among: string[]): string {
  if (among.includes(name)) return name;
  return among.find((other) => other.toLowerCase() === name.toLowerCase()) ?? name;
}

/** Spells every column as `names` does. */
export function respelled(definition: UploadDefinition, names: string[]): UploadDefinition {
  const respell = <T extends { column: string }>(each: T): T => ({
    ...each,
    column: spelled(each.column, names),
  });
  return {
    ...definition,
    columns: definition.columns.map(respell),
    validationRules: definition.validationRules.map(respell),
    keyColumns: definition.keyColumns.map((key) => spelled(key, names)),
  };
}

function mappingFault({ columns }: UploadDefinition, maxColumns: number): string | undefined {
  if (columns.length > maxColumns)
    return `A mapping can have at most ${maxColumns} columns (MAX_UPLOAD_COLUMNS)`;
  if (columns.some(({ title, column }) => /[\0\p{Surrogate}]/u.test(title + column)))
    return 'The mapping holds a character that is not text';
  const title = repeated(columns.map((each) => each.title));
  if (title) return `The title ${title} is mapped twice`;
  const column = repeated(columns.map((each) => each.column));
  return column && `The column ${column} is mapped twice`;
}

function keyFault({ mode, keyColumns }: UploadDefinition, mapped: Set<string>): string | undefined {
  if (mode === 'upsert' && keyColumns.length === 0) return 'Upsert needs at least one key column';
  const stray = keyColumns.find((key) => !mapped.has(key));
  if (stray !== undefined) return `The key column ${stray} is not in the column mapping`;
  const twice = repeated(keyColumns);
  return twice && `The key column ${twice} is listed twice`;
}

/** Refuses a definition whose parts contradict each other. */
export function checkShape(definition: UploadDefinition, maxColumns: number): void {
  const mapped = new Set(definition.columns.map(({ column }) => column));
  const stray = definition.validationRules.find(({ column }) => !mapped.has(column));
  const faults = Object.entries({
    columnMapping: mappingFault(definition, maxColumns),
    keyColumns: keyFault(definition, mapped),
    validationRules:
      stray && `There is a rule for ${stray.column}, which is not in the column mapping`,
  }).filter((fault): fault is [string, string] => fault[1] !== undefined);
  if (faults.length > 0) throw invalid(Object.fromEntries(faults));
}

/** Refuses a mapping that no file could be loaded with. */
export function checkFit({ columns, mode }: UploadDefinition, table: Table): void {
  if (table.isView) throw invalid({ tableName: `${table.name} is a view. Uploads need a table` });
  const mapped = new Set(columns.map(({ column }) => column));
  const refuse = (names: string[], fault: (listed: string) => string): void => {
    if (names.length > 0) throw invalid({ columnMapping: fault(names.join(', ')) });
  };
  refuse(
    [...mapped].filter((name) => !table.columns.some((column) => column.name === name)),
    (listed) => `The table ${table.name} has no column ${listed}`,
  );
  refuse(
    table.columns.filter((each) => each.generated && mapped.has(each.name)).map(({ name }) => name),
    (listed) => `The database computes ${listed}, so it cannot be mapped`,
  );
  // An upsert that maps only some columns can still update rows.
  if (mode === 'upsert') return;
  const needed = table.columns.filter(
    (each) => !each.nullable && !each.hasDefault && !each.generated,
  );
  refuse(
    needed.map(({ name }) => name).filter((name) => !mapped.has(name)),
    (listed) => `The table ${table.name} needs a value for ${listed}. Add it to the mapping`,
  );
}

/** Refuses an edit that gives a mapped column another data type, which the table would not follow. */
export function checkTypeChanges(
  before: UploadDefinition,
  after: UploadDefinition,
  table: Table,
): void {
  if (before.dataSourceId !== after.dataSourceId || before.tableName !== after.tableName) return;
  const mapped = new Set(before.columns.map(({ column }) => column));
  for (const column of table.columns.filter(({ name }) => mapped.has(name))) {
    const type = dataTypeOf(after.validationRules, column.name);
    if (type === undefined || type === dataTypeOf(before.validationRules, column.name)) continue;
    const fault = typeChangeFault(type, column);
    if (fault) throw invalid({ validationRules: fault });
  }
}

/** Refuses an encoding that no file could be read with. */
export async function checkEncoding({
  encoding,
}: Pick<UploadDefinition, 'encoding'>): Promise<void> {
  if (encoding === null) return;
  // The code pages are large, and an idle server should not pay for them.
  const { knownEncoding } = await import('../../sheets/read/decode-text.ts');
  knownEncoding(encoding);
}
