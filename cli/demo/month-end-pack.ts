// The demo's month-end pack. Its queries are plain enough to run on SQLite, PostgreSQL and MySQL alike.

const DOLLARS = '"$"#,##0';
const CENTS = '"$"#,##0.00';

/** A date's month as a number, such as 202611. The same month a year before is 100 less. */
function monthOf(date: string): string {
  return `CAST(REPLACE(SUBSTR(CAST(${date} AS CHAR(10)), 1, 7), '-', '') AS DECIMAL(6))`;
}

const ORDER_MONTH = monthOf('o.order_date');
const IN_PERIOD = 'o.order_date BETWEEN :start_date AND :end_date';
const IN_TWELVE_MONTHS = `o.order_date <= :end_date
  AND ${ORDER_MONTH}
    > ${monthOf(':end_date')} - 100`;

const headlines = {
  title: 'Headlines',
  show: 'figures',
  query: `SELECT ROUND(SUM(o.amount), 2) AS revenue,
       COUNT(*) AS orders,
       AVG(o.amount) AS average_order,
       SUM(CASE WHEN p.category = 'Coffee' THEN o.amount END) / SUM(o.amount) AS coffee_share
FROM orders o
JOIN products p ON p.sku = o.sku
WHERE ${IN_PERIOD}`,
  columns: [
    { name: 'revenue', label: 'Revenue', format: DOLLARS },
    { name: 'orders', label: 'Orders' },
    { name: 'average_order', label: 'Average order', format: CENTS },
    { name: 'coffee_share', label: 'Share of coffee', format: '0.0%' },
  ],
};

const trend = {
  title: 'Revenue by region, last 12 months',
  show: 'chart',
  query: `SELECT MIN(o.order_date) AS month, c.region, ROUND(SUM(o.amount), 2) AS revenue
FROM orders o
JOIN customers c ON c.customer_code = o.customer_code
WHERE ${IN_TWELVE_MONTHS}
GROUP BY ${ORDER_MONTH}, c.region
ORDER BY c.region, 1`,
  columns: [
    { name: 'month', label: 'Month', format: 'mmm yyyy' },
    { name: 'region', label: 'Region' },
    { name: 'revenue', label: 'Revenue', format: DOLLARS },
  ],
  chart: { type: 'stacked_bar', x: 'month', y: ['revenue'], series: 'region' },
};

const categories = {
  title: 'Revenue by category',
  query: `SELECT p.category, o.order_date, ROUND(SUM(o.amount), 2) AS revenue
FROM orders o
JOIN products p ON p.sku = o.sku
WHERE ${IN_TWELVE_MONTHS}
GROUP BY p.category, o.order_date
ORDER BY p.category, o.order_date`,
  columns: [
    { name: 'category', label: 'Category' },
    { name: 'order_date', format: 'mmm yy' },
    { name: 'revenue', format: DOLLARS, total: 'sum' },
  ],
  pivot: { across: 'order_date', value: 'revenue' },
};

const customers = {
  title: 'Customers',
  query: `SELECT c.region, c.name AS customer, MAX(o.order_date) AS last_order,
       COUNT(*) AS orders, SUM(o.quantity) AS units, ROUND(SUM(o.amount), 2) AS revenue
FROM orders o
JOIN customers c ON c.customer_code = o.customer_code
WHERE ${IN_PERIOD}
GROUP BY c.region, c.customer_code, c.name
ORDER BY c.region, revenue DESC`,
  columns: [
    { name: 'region', label: 'Region' },
    { name: 'customer', label: 'Customer' },
    { name: 'last_order', label: 'Last order', format: 'd mmm yyyy' },
    { name: 'orders', label: 'Orders', total: 'sum' },
    { name: 'units', label: 'Units', total: 'sum' },
    { name: 'revenue', label: 'Revenue', format: CENTS, total: 'sum' },
  ],
  groupBy: 'region',
};

const MONTH_END_PACK = {
  name: 'Month-End Pack',
  description:
    'Sales for the board: the headlines, twelve months by region and category, and every customer.',
  fileName: 'Month-End Pack {{period}}',
  sections: [headlines, trend, categories, customers],
};

/** On screen, each customer's name leads to their orders. */
export function monthEndPack(ordersReportId: string): object {
  const link = {
    reportId: ordersReportId,
    parameters: { region: 'region', customers: 'customer' },
  };
  const columns = customers.columns.map((each) =>
    each.name === 'customer' ? { ...each, link } : each,
  );
  return { ...MONTH_END_PACK, sections: [headlines, trend, categories, { ...customers, columns }] };
}

export const MAILED_MONTH_END_PACK = {
  ...MONTH_END_PACK,
  mailFrom: 'Finance <reports@example.com>',
  mailTo: ['board@example.com'],
  mailFormat: 'markdown',
  mailSubject: '{{period}}: {{row.revenue}} from {{row.orders}} orders',
  mailBody: `Dear all,

Revenue in {{period}} was **{{row.revenue}}**, from {{row.orders}} orders. Coffee made up {{row.coffee_share}} of it.

The whole pack is attached, as a PDF and as a workbook.`,
  attachments: ['pdf', 'xlsx'],
  schedule: 'Monthly',
};
