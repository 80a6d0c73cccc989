/**
 * Fills a table of every column type with awkward and random values, and reads each export of it
 * back. `EXPORT_SEED` picks other values and orders.
 */
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Client } from '../harness/client.ts';
import { deliveryWhen, newAddress, newAutoMail } from '../harness/mail.ts';
import { type ServerProcess, spawnServer } from '../harness/process.ts';
import { MARCH, newReport, runToEnd } from '../harness/reports.ts';
import { describeWith } from '../stack/skip.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';
import { MARIADB, MYSQL, POSTGRES, SQLITE } from './column-types.ts';
import type { ColumnType, ResultType } from './column-types.ts';
import { openMariaDb, openMySql, openPostgres, openSqlite, type Source } from './databases.ts';
import { expectCsv, expectWorkbook } from './readers.ts';
import { NULL, REPORT_ZONE, SEED, text, type Value } from './values.ts';

interface Column {
  /** In the table. */
  id: string;
  /** In the result. */
  name: string;
  declared: string;
  type: ResultType;
  values: Value[];
}

const ROWS = 70;
const PAGE_ROWS = 40;
const NAME_STARTS = ['', '=', '-', 'a,"', '<&', '_x0041_', 'é'];

let smtp: Smtp;
let server: ServerProcess;
let admin: Client;

beforeAll(async () => {
  smtp = await startSmtp();
  server = await spawnServer({ env: { SMTP_URL: smtp.url, TZ: 'Pacific/Auckland' } });
  admin = await server.admin();
});
afterAll(() => Promise.all([server?.stop(), smtp?.stop()]));

function shuffled<T>(items: T[], salt: number): T[] {
  const orders = fc.shuffledSubarray(items, { minLength: items.length });
  return fc.sample(orders, { seed: SEED * 1000 + salt, numRuns: 1 })[0];
}

/** Each column holds all of its type's values, and NULL. */
function columnsOf(types: ColumnType[]): Column[] {
  return types.map(([declared, type, values], at) => {
    const choices = [NULL, ...values];
    if (choices.length > ROWS) throw new Error(`${declared} has more values than there are rows`);
    const filled = Array.from({ length: ROWS }, (_, row) => choices[row % choices.length]);
    const name = `${NAME_STARTS[at % NAME_STARTS.length]}c${at}`;
    return { id: `c${at}`, name, declared, type, values: shuffled(filled, at) };
  });
}

async function fill(source: Source, columns: Column[]): Promise<void> {
  const definitions = columns.map(({ id, declared }) => `${id} ${declared}`);
  await source.execute(`CREATE TABLE samples (n integer, ${definitions.join()})`);
  const sqlOf = ({ input, sql }: Value) => sql ?? (input === null ? 'NULL' : source.literal(input));
  const rows = rowsOf(columns).map((row, n) => `(${n}, ${row.map(sqlOf).join()})`);
  await source.execute(`INSERT INTO samples VALUES ${rows.toReversed().join()}`);
}

function rowsOf(columns: Column[]): Value[][] {
  return Array.from({ length: ROWS }, (_, row) => columns.map(({ values }) => values[row]));
}

/** The start of the warning about each column that has numbers as text cells in a workbook. */
function warningsOf(columns: Column[]): string[] {
  return columns.flatMap(({ name, type, values }) => {
    if (values.some(({ isStoredNumber }) => isStoredNumber)) {
      const alike = values.filter(({ page }) => /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(String(page)));
      return [`Column "${name}" has ${alike.length} value`];
    }
    const count = values.filter(({ cell }) => typeof cell === 'string').length;
    const isNumeric = type === 'integer' || type === 'decimal';
    return isNumeric && count > 0 ? [`Column "${name}" has ${count} value`] : [];
  });
}

function exportChecks(types: ColumnType[], open: typeof openSqlite, quote: string): void {
  const all = shuffled(columnsOf(types), 0);
  let source: Source;

  beforeAll(async () => {
    source = await open(server, admin);
    await fill(source, all);
  });
  afterAll(() => source?.close());

  function reportOf(columns: Column[]) {
    const quoted = (name: string) => quote + name.replaceAll(quote, quote + quote) + quote;
    const list = columns.map(({ id, name }) => `${id} AS ${quoted(name)}`);
    const query = `SELECT ${list.join()} FROM samples ORDER BY n`;
    return { query, dataSourceId: source.dataSourceId, timeZone: REPORT_ZONE };
  }

  async function expectFiles(columns: Column[], csv: Buffer, xlsx: Buffer): Promise<void> {
    const table = [columns.map(({ name }) => text(name)), ...rowsOf(columns)];
    const note = columns.map(({ declared }) => declared).join(' | ');
    expectCsv(csv, table, `CSV of ${note}`);
    await expectWorkbook(xlsx, table, `Workbook of ${note}`);
  }

  async function expectStored(columns: Column[], path: string, run: any): Promise<void> {
    expect(run.errorDetail).toBeNull();
    for (let start = 0; start < ROWS; start += PAGE_ROWS) {
      const page = await admin.list(`${path}/rows`, { range: [start, start + PAGE_ROWS - 1] });
      const rows = rowsOf(columns).slice(start, start + PAGE_ROWS);
      expect(page.rows).toEqual(rows.map((row) => row.map((value) => value.page)));
      expect(page.columns).toMatchObject(columns.map(({ name, type }) => ({ name, type })));
    }
    const download = async (format: string) =>
      (await admin.get(`${path}/download?format=${format}`)).bytes;
    await expectFiles(columns, await download('csv'), await download('xlsx'));
    expect(run.warnings).toEqual(
      warningsOf(columns).map((start) => expect.stringContaining(start)),
    );
  }

  async function expectRun(columns: Column[]): Promise<void> {
    const { query, ...fields } = reportOf(columns);
    const run = await runToEnd(admin, (await newReport(admin, query, fields)).id);
    await expectStored(columns, `/reports/executions/${run.id}`, run);
  }

  async function expectMail(columns: Column[]): Promise<void> {
    const address = newAddress();
    const fields = { ...reportOf(columns), mailTo: [address], attachments: ['csv', 'xlsx'] };
    const report = await newAutoMail(admin, fields);
    const { id } = await admin.ok('POST', `/reports/auto-mail/${report.id}/run`, MARCH);
    await expectStored(columns, `/reports/deliveries/${id}`, await deliveryWhen(admin, id));
    const [mail] = smtp.messagesTo(address);
    await expectFiles(columns, mail.attachments[0].content, mail.attachments[1].content);
    expect(mail.text?.match(/^Column ".*" has \d+ value/gm) ?? []).toEqual(warningsOf(columns));
  }

  // Over all of these, each column is the first, a middle one and the last.
  const triples = all.map((_, at) => [0, 1, 2].map((step) => all[(at + step) % all.length]));
  it.each(
    triples.map((columns) => ({ columns, title: columns.map((c) => c.declared).join(', ') })),
  )('downloads $title', ({ columns }) => expectRun(columns));

  it('mails all columns at once', () => expectMail(all));

  it.each(['text', 'integer', 'decimal', 'date', 'datetime', 'boolean'])(
    'mails a lone %s column',
    (type) => {
      const variety = ({ values }: Column) => new Set(values).size;
      const candidates = all.filter((column) => column.type === type);
      return expectMail(candidates.toSorted((a, b) => variety(b) - variety(a)).slice(0, 1));
    },
  );
}

describe('SQLite', () => exportChecks(SQLITE, openSqlite, '"'));
(await describeWith('postgres'))('PostgreSQL', () => exportChecks(POSTGRES, openPostgres, '"'));
(await describeWith('mariadb'))('MariaDB', () => exportChecks(MARIADB, openMariaDb, '`'));
(await describeWith('mysql'))('MySQL', () => exportChecks(MYSQL, openMySql, '`'));
