import type { DatabaseSchema, DataSourceTest } from '../../contracts/data-sources.ts';
import { table } from '../../contracts/tables.ts';
import type { Core } from '../core.ts';
import { failureOf } from '../runs/run-report.ts';

export async function schemaOf(
  { warehouses }: Core,
  dataSourceId: string,
): Promise<DatabaseSchema> {
  const warehouse = await warehouses.open(dataSourceId);
  // Parsing drops what only uploads need to know of a column.
  return { dialect: warehouse.dialect, tables: table.array().parse(await warehouse.tables()) };
}

/** Signs in with each account, and warns of what the report account may do beyond reading. */
export async function testDataSource(
  { warehouses }: Core,
  dataSourceId: string,
): Promise<DataSourceTest> {
  let account = '';
  try {
    const warehouse = await warehouses.open(dataSourceId);
    await warehouse.probe();
    const warnings = await warehouse.inspectAccount();
    account = 'The upload account: ';
    // Tables are looked up with the upload account. Whether this one exists does not matter.
    await warehouse.table('almanac');
    return { ok: true, error: null, warnings };
  } catch (error) {
    return { ok: false, error: `${account}${failureOf(error).detail}`, warnings: [] };
  }
}
