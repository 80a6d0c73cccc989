import { DateTime } from 'luxon';
import { dayAfter } from '../../contracts/date-range.ts';
import { DEFAULT_LIMITS } from '../../contracts/limits.ts';
import { DEFAULT_DATA_SOURCE } from '../../contracts/reports.ts';
import type { Cell } from '../../contracts/rows.ts';
import type { Table } from '../../contracts/tables.ts';
import type { Core } from '../../core/core.ts';
import { readPage } from '../../sheets/row-file/page.ts';
import type { Warehouse } from '../../warehouse/port.ts';
import {
  customerRows,
  ordersOn,
  payrollOn,
  productRows,
  SAMPLE_TABLES,
  type SampleTable,
} from './sample-data.ts';

const NAMES = Object.keys(SAMPLE_TABLES) as SampleTable[];

function isSample({ name, columns }: Table): boolean {
  const sample = NAMES.find((each) => each === name);
  return (
    sample !== undefined &&
    columns.map((column) => column.name).join() === Object.keys(SAMPLE_TABLES[sample]).join()
  );
}

/** Once it holds all the sample tables it is the demo's own, and may have gained others since. */
function checkHoldsNothingElse(tables: Table[]): void {
  const others = tables.filter((table) => !isSample(table)).map(({ name }) => name);
  if (others.length === 0 || tables.length - others.length === NAMES.length) return;
  throw new Error(
    `The demo's passwords are public, so it refuses a warehouse that holds other tables (${others.slice(0, 3).join(', ')}). ` +
      'Point WAREHOUSE_URL at an empty database, or start without --demo.',
  );
}

async function insert(warehouse: Warehouse, table: SampleTable, rows: Cell[][]): Promise<void> {
  if (rows.length === 0) return;
  const columns = Object.keys(SAMPLE_TABLES[table]);
  // Rows that an earlier start stored are refused by the key, which is as it should be.
  await warehouse.load({
    table,
    columns,
    rows: rows.map((cells, row) => ({ row, cells })),
    mode: 'insert',
    keyColumns: [],
  });
}

async function lastOrderDate(warehouse: Warehouse): Promise<Cell> {
  const query = {
    sql: 'SELECT max(order_date) FROM orders',
    values: {},
    timeZone: 'UTC',
    limits: DEFAULT_LIMITS,
  };
  return (await readPage(await warehouse.query(query), { offset: 0, limit: 1 }))[0]?.[0] ?? null;
}

/** Creates the sample tables with two years of orders. A later start adds the days up to today. */
export async function fillSampleWarehouse({ warehouses, config, clock }: Core): Promise<void> {
  const warehouse = await warehouses.open(DEFAULT_DATA_SOURCE);
  const tables = await warehouse.tables();
  checkHoldsNothingElse(tables);
  for (const table of NAMES.filter((each) => !tables.some(({ name }) => name === each))) {
    const columns = Object.entries(SAMPLE_TABLES[table]).map(([name, type]) => ({
      name,
      type,
      nullable: false,
    }));
    const key = columns.slice(0, 1).map(({ name }) => name);
    await warehouse.createTable(table, columns, key);
  }

  const last = await lastOrderDate(warehouse);
  if (last === null) {
    await insert(warehouse, 'customers', customerRows());
    await insert(warehouse, 'products', productRows());
  }
  const today = DateTime.fromMillis(clock.now()).setZone(config.timeZone);
  const earliest = today.minus({ years: 2 }).toFormat('yyyy-MM-dd');
  const latest = today.toFormat('yyyy-MM-dd');
  const first = last && last >= earliest ? dayAfter(last) : earliest;
  const days: string[] = [];
  for (let day = first; day <= latest; day = dayAfter(day)) days.push(day);
  await insert(warehouse, 'payroll', days.flatMap(payrollOn));
  await insert(warehouse, 'orders', days.flatMap(ordersOn));
}
