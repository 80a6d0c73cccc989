import { conflict, invalid } from '../../contracts/errors.ts';
import { dataTypeOf } from '../../contracts/upload-rules.ts';
import type { UploadDefinition } from '../../contracts/uploads.ts';
import { LoadError } from '../../warehouse/errors.ts';
import type { NewColumn, Warehouse } from '../../warehouse/port.ts';
import type { Core } from '../core.ts';
import { checkFit, checkShape, checkTypeChanges, respelled } from './check.ts';

/** A `required` rule makes no NOT NULL column: the rule can be removed later, and that could not. */
function newColumns({ columns, validationRules }: UploadDefinition): NewColumn[] {
  return columns.map(({ column: name }) => {
    return { name, type: dataTypeOf(validationRules, name) ?? 'text', nullable: true };
  });
}

async function create(warehouse: Warehouse, definition: UploadDefinition): Promise<void> {
  const { tableName, mode, keyColumns } = definition;
  try {
    await warehouse.createTable(
      tableName,
      newColumns(definition),
      mode === 'replace' ? [] : keyColumns,
    );
  } catch (error) {
    if (!(error instanceof LoadError)) throw error;
    throw invalid({ tableName: `The table could not be created: ${error.message}` });
  }
}

/**
 * Checks a definition against the database, after making its table if asked to. Gives it back with
 * its names spelled as the database spells them. `before` is the definition that it is an edit of.
 */
export async function fitTable(
  { warehouses, config }: Pick<Core, 'warehouses' | 'config'>,
  given: UploadDefinition,
  createTable: boolean,
  before?: UploadDefinition,
): Promise<UploadDefinition> {
  // The pattern engine is large, and an idle server should not pay for it.
  const { checkRules } = await import('../../sheets/convert/check-rules.ts');
  const { tableName, dataSourceId } = given;
  const { maxUploadColumns } = config.limits;
  const wanted = respelled(
    given,
    given.columns.map(({ column }) => column),
  );
  checkShape(wanted, maxUploadColumns);
  const warehouse = await warehouses.open(dataSourceId);

  if (createTable) {
    const columns = newColumns(wanted).map(
      ({ name, type }) =>
        ({
          name,
          type: type === 'email' ? 'text' : type,
          declaredType: type,
          nullable: true,
          hasDefault: false,
          generated: false,
        }) as const,
    );
    checkRules(wanted.validationRules, columns);
    if (await warehouse.table(tableName)) {
      const message = `The table ${tableName} already exists. Choose another name, or use it without creating it`;
      throw conflict('table_exists', message, 'tableName');
    }
    await create(warehouse, wanted);
  }

  const table = await warehouse.table(tableName);
  if (!table) throw invalid({ tableName: `The table ${tableName} does not exist` });
  const definition = respelled(
    { ...wanted, tableName: table.name },
    table.columns.map(({ name }) => name),
  );
  checkShape(definition, maxUploadColumns);
  checkFit(definition, table);
  if (before) checkTypeChanges(before, definition, table);
  checkRules(definition.validationRules, table.columns);
  return definition;
}
