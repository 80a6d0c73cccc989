import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, test } from 'vitest';
import { openWarehouse } from '../../../warehouse/open.ts';
import { sqliteOf } from '../helpers.ts';
import { alike, checkType, type Database, integers, type TypeCase } from './harness.ts';

const WHOLE = integers(-(2n ** 63n), 2n ** 63n - 1n);
const TEXT = { keeps: ['007', '1.50', ' é '] };
const FLOAT = { keeps: ['0.1', '0.30000000000000004', '1.5e+300'], refuses: ['9007199254740993'] };
/** Text under a numeric affinity. */
const COERCED = {
  keeps: ['a', '7', '1.5', '9007199254740993', '9:05 PM'],
  refuses: ['007', '1.50', '1e3', ' 7', '+7', '7.0', '12345678901234567000'],
};

/** SQLite takes any name. These are the ones in its manual, and some from other databases. */
const CASES: Record<string, TypeCase> = {
  ...alike(['int', 'integer', 'tinyint', 'mediumint', 'bigint', 'unsigned big int'], WHOLE),
  ...alike(['int2', 'int8', 'serial'], WHOLE),
  smallint: integers(-32768n, 32767n),
  ...alike(['', 'text', 'clob', 'character(20)', 'varchar(255)', 'varying character(255)'], TEXT),
  ...alike(['nchar(55)', 'native character(70)', 'nvarchar(100)'], TEXT),
  blob: { ...TEXT, stores: { '\\x4142': 'AB' } },
  ...alike(['real', 'double', 'double precision', 'float', 'floating point'], FLOAT),
  ...alike(['numeric', 'number', 'money'], { keeps: ['0.1'], refuses: ['0.30000000000000004'] }),
  'decimal(10,5)': { keeps: ['12345.12345'], refuses: ['0.000001', '100000'] },
  'numeric(22,2)': { keeps: ['1234567890123450000'], refuses: ['12345678901234.56'] },
  boolean: { stores: { yes: '1', no: '0' }, refuses: ['2'] },
  date: { keeps: ['2025-03-04'], stores: { '20250304': '2025-03-04' }, refuses: ['2025-02-30'] },
  ...alike(['datetime', 'timestamp', 'timestamptz'], {
    keeps: ['2025-03-04 09:05:00.5'],
    refuses: ['2025-03-04 09:05+05:00'],
  }),
  ...alike(['any', 'string', 'uuid', 'json', 'time', 'interval', 'point', 'bit', 'year'], COERCED),
  ...alike(['charint', 'varbinary(9)'], COERCED),
};

/** All the types that a STRICT table offers. */
const STRICT: Record<string, TypeCase> = {
  ...alike(['int', 'integer'], WHOLE),
  ...alike(['text', 'any'], TEXT),
  real: FLOAT,
  blob: { stores: { '\\x4142': 'AB' }, refuses: ['AB'] },
};

const dataDir = mkdtempSync(join(tmpdir(), 'almanac-targets-'));
let database: Database;

beforeAll(async () => {
  const warehouse = await openWarehouse({ sqliteFile: join(dataDir, 'warehouse.sqlite') });
  database = { warehouse, sql: sqliteOf({ dataDir }) };
});
afterAll(async () => {
  await database.warehouse.close();
  rmSync(dataDir, { recursive: true });
});

test.each(Object.keys(CASES))('uploads into "%s"', (type) =>
  checkType(database, type, CASES[type]),
);

test.each(Object.keys(STRICT))('uploads into %s in a STRICT table', (type) =>
  checkType(database, type, STRICT[type], { suffix: 'STRICT' }),
);
