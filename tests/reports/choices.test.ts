import { beforeAll, describe, expect, it, vi } from 'vitest';
import { refusal } from '../access/helpers.ts';
import { type Client, grant, newUser, withQuery } from '../harness/client.ts';
import { testClock } from '../harness/clock.ts';
import {
  clockIn,
  deliveryWhen,
  newAddress,
  newAutoMail,
  PATIENTLY,
  resend,
  runNow,
} from '../harness/mail.ts';
import { pdfText } from '../harness/pdf.ts';
import { csvRows, MARCH, newReport, runToEnd } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';
import { newMariaDbDatabase, newMySqlDatabase, newPostgresDatabase } from '../stack/shared.ts';
import { describeWith } from '../stack/skip.ts';
import { mariaDbAt, newName, postgresAt, type Sql, sqliteOf } from '../uploads/helpers.ts';

const describePdf = await describeWith('pdftotext');

const TABLE = `CREATE TABLE sales (id bigint, customer varchar(60), region varchar(20), fy integer,
  day date, rate decimal(6,2), stamp timestamp NULL, paid boolean)`;
const ROWS = `INSERT INTO sales VALUES
  (1, 'Alder Café', 'West', 2024, '2024-03-01', 1.5, '2024-03-01 09:30:00', true),
  (2, 'O''Neil, "Sons"', 'West', 2025, '2025-03-02', 10, '2025-03-02 00:00:00', false),
  (3, 'Birch', 'East', 2025, '2025-03-03', 1.5, NULL, true),
  (9007199254740993, 'Cedar', NULL, 2026, '2026-01-01', NULL, NULL, NULL)`;

const choice = (name: string, choicesQuery: string, more = {}) => ({
  name,
  label: name[0].toUpperCase() + name.slice(1),
  type: 'choice',
  choicesQuery,
  ...more,
});
const REGION = choice('region', 'SELECT DISTINCT region FROM sales ORDER BY 1', { optional: true });
const CUSTOMERS = choice(
  'customers',
  'SELECT id, customer FROM sales WHERE :region IS NULL OR region = :region ORDER BY 2',
  { optional: true, multiple: true },
);
const SALES = `SELECT id FROM sales WHERE (:region IS NULL OR region = :region)
  AND (:customers IS NULL OR id IN (:customers)) ORDER BY id`;

/** Each is a type and its values. */
const ODD_COLUMNS = {
  postgres: {
    found: [
      ['real', '0.1', '1.1'],
      ['money', '1250.5', '0.3'],
      ['char(5)', "'a'", "'abc'"],
      ['numeric', "'NaN'", '1.50'],
      ['date', "'0044-03-15 BC'", "'infinity'"],
      ['bytea', "'\\x00ff'"],
    ],
    refused: [],
  },
  mysql: {
    found: [
      ['double', '0.1', '1e-20'],
      ['datetime(3)', "'2026-07-01 10:00:00'", "'2026-07-01 11:00:00.5'"],
      ['char(5)', "'007'", "'7'"],
    ],
    refused: [
      ['float', '0.1'],
      ['float(10,2)', '10.1'],
      ['timestamp NULL', "'2026-07-01 10:00:00'"],
      ['varbinary(4)', "x'00ff'"],
    ],
  },
  sqlite: {
    found: [
      ['decimal(5,2)', '10', '0.1 + 0.2'],
      ['', "'All'", "'007'", '2025', '2.5'],
      ['date', "'2026-01-03'", "'2026-01-03 00:00:00'"],
      ['datetime', "'2026-01-03 10:00'", "'2026-01-03T10:00:00Z'"],
      ['boolean', "'false'", "'true'"],
    ],
    refused: [
      ['blob', "x'00ff'"],
      ['', '1', "'1'"],
    ],
  },
};

const clock = testClock();
let server: Server;
let admin: Client;
let sqlite: Sql;

beforeAll(async () => {
  server = await startServer({ clock });
  admin = await server.admin();
  sqlite = sqliteOf(server);
  await sqlite(`${TABLE}; ${ROWS}`);
});

const choicesOf = (client: Client, { id }, name: string, query = {}) =>
  client.get(withQuery(`/reports/instant/${id}/choices/${name}`, query));
const valuesOf = async (...asked: Parameters<typeof choicesOf>) =>
  (await choicesOf(...asked)).body.choices.map(({ value }) => value);
const execute = (client: Client, { id }, parameters: object) =>
  client.post(`/reports/instant/${id}/execute`, { parameters });
const firstColumn = async ({ downloadUrl, errorDetail }) =>
  errorDetail ??
  csvRows((await admin.get(downloadUrl)).bytes)
    .slice(1)
    .flat()
    .join(' ');
const idsOf = async ({ id }, parameters: object) =>
  firstColumn(await runToEnd(admin, id, { parameters }));

function onDatabase(dialect: string, open?: () => Promise<[url: string, sql: Sql]>) {
  let dataSourceId = 'default';
  let sql: Sql;
  const reportOn = (query: string, ...parameters: object[]) =>
    newReport(admin, query, { dataSourceId, parameters });

  beforeAll(async () => {
    sql = sqlite;
    if (!open) return;
    const [url, session] = await open();
    sql = session;
    for (const statement of [TABLE, ROWS]) await sql(statement);
    dataSourceId = (await admin.ok('POST', '/admin/data-sources', { name: newName(), url })).id;
  });

  it('narrows a choice by an earlier one, and takes blank for all', async () => {
    const report = await reportOn(SALES, REGION, CUSTOMERS);
    expect(await valuesOf(admin, report, 'region')).toEqual(['East', 'West']);
    expect(
      (await choicesOf(admin, report, 'customers', { parameters: { region: 'West' } })).body,
    ).toEqual({
      choices: [
        { value: '1', label: 'Alder Café' },
        { value: '2', label: 'O\'Neil, "Sons"' },
      ],
      total: 2,
      chosen: [],
    });
    expect(await idsOf(report, {})).toBe('1 2 3 9007199254740993');
    expect(await idsOf(report, { region: 'West', customers: [] })).toBe('1 2');
    expect(await idsOf(report, { region: '', customers: [2, '9007199254740993'] })).toBe(
      '2 9007199254740993',
    );
    expect(refusal(await execute(admin, report, { region: 'West', customers: [1, 3] }))).toEqual([
      400,
      'Customers has the value "3", which is not among its choices',
    ]);
  });

  it('binds a value with the type of its choices, blank or not', async () => {
    const cases = [
      ['fy', 2025, '2 3'],
      ['day', '2025-03-02', '2'],
      ['rate', 1.5, '1 3'],
      ['paid', 'true', '1 3'],
      ['customer', 'O\'Neil, "Sons"', '2'],
      ...(dialect === 'mysql' ? [] : [['stamp', '2024-03-01 09:30:00', '1']]),
    ];
    // No column is beside the placeholder, so only its own type can make it match.
    const tests = cases.map(
      ([name]) => `(:${name} IS NULL OR coalesce(:${name}, ${name}) = ${name})`,
    );
    const report = await reportOn(
      `SELECT id FROM sales WHERE ${tests.join(' AND ')} ORDER BY id`,
      ...cases.map(([name]) =>
        choice(String(name), `SELECT ${name} FROM sales`, { optional: true }),
      ),
    );
    for (const [name, value, ids] of cases)
      expect(await idsOf(report, { [name]: value }), String(name)).toBe(ids);
  });

  it('compares typed choices of years with an integer column, without a cast', async () => {
    const years = { type: 'choice', choices: [2024, 2025], optional: true };
    const report = await reportOn(
      `SELECT id FROM sales WHERE (:y IS NULL OR fy = :y) AND (:ys IS NULL OR fy IN (:ys))
        AND (:low IS NULL OR fy BETWEEN :low AND 2025) ORDER BY id`,
      { name: 'y', ...years },
      { name: 'ys', multiple: true, ...years },
      { name: 'low', ...years },
    );
    expect(await idsOf(report, { y: 2025 })).toBe('2 3');
    expect(await idsOf(report, { ys: ['2024'] })).toBe('1');
    expect(await idsOf(report, { low: 2025 })).toBe('2 3');
  });

  it('takes 1,000 chosen values with quotes in them', async () => {
    const names = Array.from({ length: 1100 }, (_, at) => `it's "${at}"); --`);
    const rows = names.map((name, at) => `(${at}, '${name.replaceAll("'", "''")}')`);
    await sql('CREATE TABLE names (n integer, name varchar(40))');
    await sql(`INSERT INTO names VALUES ${rows.join()}`);
    const report = await reportOn(
      'SELECT count(*) AS found, sum(n) AS total FROM names WHERE name IN (:names) AND n >= :least',
      choice('names', 'SELECT name FROM names ORDER BY n', { multiple: true }),
      choice('least', 'SELECT n FROM names WHERE name IN (:names) ORDER BY n'),
    );
    const parameters = { names: names.slice(100), least: 100 };
    expect(await idsOf(report, parameters)).toBe('1000 599500');
    const listed = await admin.ok('POST', `/reports/instant/${report.id}/choices/least`, {
      parameters,
    });
    expect([listed.total, listed.choices.length, listed.choices[0].value]).toEqual([
      1000,
      100,
      '100',
    ]);
  });

  it('finds the row of each value that it offers, or refuses the column', async () => {
    const { found, refused } = ODD_COLUMNS[dialect];
    for (const [type, ...values] of [...found, ...refused]) {
      const table = newName();
      await sql(`CREATE TABLE ${table} (n integer, c ${type})`);
      await sql(
        `INSERT INTO ${table} VALUES ${values.map((value, n) => `(${n}, ${value})`).join()}`,
      );
      const offered = `SELECT c FROM ${table} ORDER BY n`;
      const report = await reportOn(
        `SELECT n FROM ${table} WHERE c = :one UNION ALL SELECT 10 + n FROM ${table} WHERE c IN (:some) ORDER BY 1`,
        choice('one', offered),
        choice('some', offered, { multiple: true }),
      );
      if (refused.some(([each, first]) => each === type && first === values[0])) {
        const { body } = await choicesOf(admin, report, 'one');
        expect(body.message, type).toMatch(/Choices cannot be|stored as text/);
        continue;
      }
      const some = await valuesOf(admin, report, 'one');
      const all = values.map((_, n) => 10 + n);
      expect(await idsOf(report, { one: some.at(-1), some }), type).toBe(
        [values.length - 1, ...all].join(' '),
      );
    }
  });

  if (dialect !== 'postgres') return;
  it('binds an integer as one, and refuses a time that occurs twice', async () => {
    const night =
      "SELECT unnest('{2026-10-25 00:30Z, 2026-10-25 01:30Z, 2026-10-25 02:30Z}'::timestamptz[])";
    const report = await newReport(admin, "SELECT make_date(:fy, 1, 1), :at AT TIME ZONE 'UTC'", {
      dataSourceId,
      timeZone: 'Europe/Berlin',
      parameters: [choice('fy', 'SELECT fy FROM sales'), choice('at', night)],
    });
    expect(await idsOf(report, { fy: '2025.0', at: '2026-10-25 03:30:00' })).toBe(
      '2025-01-01 2026-10-25 02:30:00',
    );
    const { body } = await execute(admin, report, { fy: 2025, at: '2026-10-25 02:30:00' });
    expect(body.message).toContain('occurs twice in Europe/Berlin');
  });

  it('compares a choice with an enum, a uuid or a month', async () => {
    const id = '3f2b8c1e-0000-4000-8000-000000000001';
    await sql(`CREATE TYPE state AS ENUM ('open', 'won');
      CREATE TABLE deals AS SELECT 1 AS n, 'won'::state AS state, '${id}'::uuid AS id,
        timestamptz '2025-03-31 23:30+02' AS at`);
    const report = await newReport(
      admin,
      `SELECT n FROM deals WHERE (:state IS NULL OR state = :state) AND :id = id
        AND at >= :month AND at < :month + interval '1 month' AND concat(:state, '') <> 'x'`,
      {
        dataSourceId,
        timeZone: 'Europe/Berlin',
        parameters: [
          choice('state', 'SELECT state FROM deals', { optional: true }),
          choice('id', 'SELECT id FROM deals'),
          choice('month', "SELECT date_trunc('month', at) FROM deals"),
        ],
      },
    );
    for (const state of ['won', null])
      expect(await idsOf(report, { state, id, month: '2025-03-01 00:00:00' })).toBe('1');
  });
}

const opened = (create, at) => async (): Promise<[string, Sql]> => {
  const url = await create();
  return [url, at(url)];
};
describe('SQLite', () => onDatabase('sqlite'));
(await describeWith('postgres'))('PostgreSQL', () =>
  onDatabase('postgres', opened(newPostgresDatabase, postgresAt)),
);
(await describeWith('mariadb'))('MariaDB', () =>
  onDatabase('mysql', opened(newMariaDbDatabase, mariaDbAt)),
);
(await describeWith('mysql'))('MySQL', () =>
  onDatabase('mysql', opened(newMySqlDatabase, mariaDbAt)),
);

describe('listing', () => {
  const series = (count: number) =>
    `WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < ${count}) SELECT n, 'Shop ' || n FROM s`;
  const reportWith = (...parameters: object[]) => newReport(admin, 'SELECT 1', { parameters });

  it('searches labels and values, puts the best match first, and names what is chosen', async () => {
    const report = await reportWith(
      choice('shop', `${series(300)} ORDER BY n DESC`, { multiple: true }),
    );
    const { body } = await choicesOf(admin, report, 'shop', {
      q: 'SHOP 29',
      parameters: { shop: [7, 999] },
    });
    expect([body.total, body.choices[0], body.choices[1].value, body.choices.at(-1).value]).toEqual(
      [13, { value: '29', label: 'Shop 29' }, '299', '129'],
    );
    expect(body.chosen).toEqual([{ value: '7', label: 'Shop 7' }]);
    expect(await valuesOf(admin, report, 'shop', { q: '%' })).toEqual([]);
  });

  it('lists typed choices too, and nothing else', async () => {
    const typed = { name: 'size', type: 'choice', choices: ['S', 10] };
    const report = await reportWith(typed, { name: 'note', type: 'text' });
    expect(await valuesOf(admin, report, 'size')).toEqual(['S', '10']);
    for (const name of ['note', 'other', '__proto__'])
      expect((await choicesOf(admin, report, name)).status).toBe(404);
    const mistyped = await choicesOf(admin, report, 'size', { parameters: { nte: 'a' } });
    expect(refusal(mistyped)).toEqual([400, 'This report has no parameter nte']);
    await admin.ok('PUT', `/reports/instant/${report.id}`, { isActive: false });
    expect((await choicesOf(admin, report, 'size')).status).toBe(409);
  });

  it('wants the dates and values that the choices use, and no others', async () => {
    const sold = 'SELECT customer FROM sales WHERE fy = :fy AND day <= :end_date ORDER BY 1';
    const report = await reportWith(
      { name: 'other', type: 'number' },
      { name: 'fy', label: 'Year', type: 'number' },
      choice('customer', sold),
    );
    const dates = { startDate: '2025-01-01', endDate: '2025-03-02' };
    const ask = (query) => choicesOf(admin, report, 'customer', query);
    expect(refusal(await ask(dates))).toEqual([400, 'Year is required']);
    const parameters = { fy: 2025, other: 'half-typed' };
    expect(refusal(await ask({ parameters }))).toEqual([
      400,
      'Please select both start and end dates',
    ]);
    expect((await ask({ ...dates, parameters })).body.total).toBe(1);
  });

  it('says why a query gives no choices', async () => {
    for (const [query, cause] of [
      ['SELECT nothing_here FROM sales', 'syntax error|no such column'],
      ['DELETE FROM sales RETURNING id', 'only read'],
      ["SELECT printf('%1001s', 'x')", 'longer than the limit of 1,000 characters'],
      [series(100_001), 'more than the limit of 100,000 rows'],
    ]) {
      const report = await reportWith(choice('shop', query));
      const message = new RegExp(`^The choices of Shop could not be listed\\. .*(${cause})`, 'i');
      for (const answer of [choicesOf(admin, report, 'shop'), execute(admin, report, { shop: 1 })])
        expect(refusal(await answer)).toEqual([400, expect.stringMatching(message)]);
    }
    expect(await sqlite('SELECT count(*) FROM sales')).toEqual([['4']]);
  });

  it('checks a run against the database, whatever a search has kept', async () => {
    await sqlite("CREATE TABLE shops (name text); INSERT INTO shops VALUES ('Old')");
    const report = await reportWith(choice('shop', 'SELECT name FROM shops'));
    expect(await valuesOf(admin, report, 'shop', { q: 'o' })).toEqual(['Old']);
    await sqlite("UPDATE shops SET name = 'New'");
    expect((await execute(admin, report, { shop: 'Old' })).status).toBe(400);
    expect((await execute(admin, report, { shop: 'New' })).status).toBe(202);
    expect(await valuesOf(admin, report, 'shop')).toEqual(['New']);
  });
});

it("offers only what lies within a person's own rows, and runs nothing else", async () => {
  const mine = { name: 'mine', type: 'text', from: 'user.attributes.region' };
  const parameters = [
    choice('region', 'SELECT DISTINCT region FROM sales WHERE region IN (:mine)'),
    choice('customer', 'SELECT id FROM sales WHERE region = :region ORDER BY 1'),
    mine,
  ];
  const query = 'SELECT id FROM sales WHERE id = :customer AND region IN (:mine)';
  const report = await newReport(admin, query, { parameters });
  const [wendy, nobody] = [
    await newUser(admin, { attributes: { region: ['West'] } }),
    await newUser(admin),
  ];
  for (const user of [wendy, nobody])
    await grant(admin, user, 'instant_report', report.id, 'execute', { runOnly: true });

  expect(await valuesOf(admin, report, 'region', { asUserId: wendy.user.id })).toEqual(['West']);
  expect(await valuesOf(wendy, report, 'region', { q: 'st' })).toEqual(['West']);
  expect(await valuesOf(wendy, report, 'customer', { parameters: { region: 'West' } })).toEqual([
    '1',
    '2',
  ]);
  const statuses = await Promise.all([
    choicesOf(wendy, report, 'customer', { parameters: { region: 'East' } }),
    choicesOf(wendy, report, 'region', { parameters: { mine: ['East'] } }),
    execute(wendy, report, { region: 'East', customer: 3 }),
    choicesOf(wendy, report, 'region', { asUserId: admin.user.id }),
    choicesOf(nobody, report, 'region', { q: 'st' }),
  ]);
  expect(statuses.map(({ status }) => status)).toEqual([400, 400, 400, 403, 403]);
});

it('refuses to save choices that could not be listed', async () => {
  const own = { name: 'region', type: 'choice', choices: ['a'], from: 'user.username' };
  for (const [parameters, message] of [
    [[CUSTOMERS, REGION], 'The choices of Customers cannot use :region'],
    [[choice('shop', 'SELECT :shop')], 'The choices of Shop cannot use :shop'],
    [[{ ...REGION, multiple: true }, CUSTOMERS], 'The choices of Customers: :region is a list'],
    [[{ ...REGION, type: 'text' }], 'Region has a choicesQuery, so its type must be choice'],
    [[{ ...own, optional: true }], 'so it cannot be left blank'],
    [[{ ...own, choicesQuery: 'SELECT 1' }], 'so it has no choices from a query'],
    [[choice('shop', `SELECT '${'x'.repeat(102_400)}'`)], 'over the limit of 102400 bytes'],
  ] as const) {
    const { body } = await admin.post('/reports/instant', {
      name: 'A',
      query: 'SELECT 1',
      parameters,
    });
    expect(body.message).toContain(message);
  }
});

it('takes its default when an optional parameter is left out, and NULL when it is blank', async () => {
  const parameters = [
    { name: 'word', type: 'text', optional: true, default: 'x' },
    { name: 'least', type: 'number', optional: true },
  ];
  const report = await newReport(admin, "SELECT coalesce(:word, 'none') || coalesce(:least, '-')", {
    parameters,
  });
  const run = await runToEnd(admin, report.id, { parameters: { word: null } });
  expect([run.parameters, await firstColumn(run)]).toEqual([{ word: null, least: null }, 'none-']);
  expect(await idsOf(report, { word: '', least: 0 })).toBe('none0');
  expect(await idsOf(report, {})).toBe('x-');
});

it('records the queries of choices that a preview runs', async () => {
  const declared = [REGION, CUSTOMERS];
  const body = { query: SALES, declared, parameters: { region: 'West', customers: [2] } };
  expect((await admin.ok('POST', '/reports/preview', body)).rows).toEqual([['2']]);
  const { events } = await admin.list('/audit/events', { filter: { type: 'QueryPreviewed' } });
  expect(JSON.stringify(events)).toContain('SELECT id, customer FROM sales');
});

describePdf('labels', () => {
  it('are shown with the run and in its documents, and stay out of the log', async () => {
    const fields = { parameters: [REGION, CUSTOMERS], fileName: 'For {{parameters.customers}}' };
    const report = await newReport(admin, SALES, fields);
    const run = await runToEnd(admin, report.id, { parameters: { customers: [3, 1] } });
    expect([run.parameters, run.parameterLabels]).toEqual([
      { region: null, customers: ['3', '1'] },
      { customers: ['Birch', 'Alder Café'] },
    ]);
    const pdf = await admin.get(run.pdfUrl);
    expect(pdf.headers.get('content-disposition')).toContain('For Birch, Alder Caf');
    expect(await pdfText(pdf.bytes)).toMatch(/Region:?\s+All[^]*Customers:?\s+Birch, Alder Café/);
    const log = await sqliteOf(
      { dataDir: server.dataDir },
      'events.sqlite',
    )('SELECT * FROM events');
    expect(log.join()).toContain(run.id);
    expect(log.join()).not.toContain('Alder');
  });
});

describe('mail', () => {
  const subjectTo = async (address: string) =>
    (await admin.list('/admin/outbox')).messages.find(({ to }) => to.includes(address)).subject;

  it('is sent with the values of Run Now, and resent with them', async () => {
    const [first, second] = [newAddress(), newAddress()];
    const mailSubject = '{{parameters.region}}: {{parameters.customers}}';
    const fields = {
      query: SALES,
      parameters: [REGION, { ...CUSTOMERS, default: [1] }],
      mailSubject,
    };
    const report = await newAutoMail(admin, { ...fields, mailTo: [first] });
    const path = `/reports/auto-mail/${report.id}`;
    expect((await admin.get(`${path}/choices/customers?q=bir`)).body.total).toBe(1);
    const wrong = await admin.post(`${path}/run`, { ...MARCH, parameters: { region: 'East' } });
    expect(wrong.body.errors).toHaveProperty(['parameters.customers']);

    const sent = await runNow(admin, report, { parameters: { customers: [3] } });
    expect([sent.parameterLabels, await firstColumn(sent)]).toEqual([
      { customers: ['Birch'] },
      '3',
    ]);
    await admin.ok('PUT', path, { mailTo: [first, second] });
    await resend(admin, sent, { recipients: [second] });
    expect([await subjectTo(first), await subjectTo(second)]).toEqual(['All: Birch', 'All: Birch']);
  });

  it("keeps a split report's other customers from its recipients and its runners", async () => {
    const address = newAddress();
    const report = await newAutoMail(admin, {
      query: `SELECT '${address}' AS rep WHERE 1 IN (:customers)`,
      parameters: [REGION, { ...CUSTOMERS, default: [1, 3] }],
      mailTo: [address],
      mailSubject: 'Customers: {{parameters.customers}}',
      burstColumn: 'rep',
    });
    await runNow(admin, report);
    expect(await subjectTo(address)).toBe('Customers: 2 chosen');

    const runner = await newUser(admin);
    await grant(admin, runner, 'auto_mail', report.id, 'execute', { runOnly: true });
    const path = `/reports/auto-mail/${report.id}`;
    const choicesQuery = "SELECT json_extract('{}', customer) FROM sales";
    await admin.ok('PUT', path, { parameters: [{ ...CUSTOMERS, choicesQuery }] });
    expect((await admin.get(`${path}/choices/customers`)).body.message).toContain('Alder');
    for (const answer of [runner.get(`${path}/choices/customers`), runner.post(`${path}/run`, {})])
      expect(refusal(await answer)).toEqual([
        400,
        'The choices could not be listed. An administrator can see why.',
      ]);
  });

  it('follows its schedule with the defaults, and fails once they are no longer choices', async () => {
    await sqlite("CREATE TABLE branches (name text); INSERT INTO branches VALUES ('Leeds')");
    const scheduled = (branch: string) => {
      const parameters = [
        choice('branch', 'SELECT name FROM branches', { default: branch }),
        REGION,
      ];
      const query = "SELECT :branch || coalesce(:region, ', everywhere')";
      return newAutoMail(admin, { query, parameters, scheduleTime: clockIn(30) });
    };
    const reports = [await scheduled('Leeds'), await scheduled('York')];
    clock.advanceTo(reports[1].nextRun);
    const [sent, failed] = await Promise.all(
      reports.map(async ({ id: reportId }) => {
        const due = async () =>
          (await admin.list('/reports/deliveries', { filter: { reportId } })).deliveries[0];
        return deliveryWhen(admin, (await vi.waitUntil(due, PATIENTLY)).id);
      }),
    );
    expect(await firstColumn(sent)).toBe('Leeds, everywhere');
    expect(failed).toMatchObject({
      status: 'failed',
      errorDetail: 'Branch has the value "York", which is not among its choices',
    });
  });
});
