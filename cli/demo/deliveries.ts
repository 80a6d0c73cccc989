// The demo's customer statements and stock alert. Their queries run on SQLite, PostgreSQL and MySQL alike.
import type { CalendarDefinition } from '../../contracts/calendars.ts';

const CENTS = '"$"#,##0.00';

export const HEAD_OFFICE: CalendarDefinition = {
  name: 'Head Office',
  weekend: [6, 7],
  country: 'US',
  region: null,
  holidays: [],
};

export const CUSTOMER_STATEMENTS = {
  name: 'Customer Statements',
  description: 'Your orders of the month.',
  schedule: 'Monthly',
  workingDay: 3,
  burstRecipients: 'data',
  burstColumn: 'email',
  burstKeyColumn: 'customer_code',
  mailFrom: 'Accounts <accounts@example.com>',
  mailFormat: 'markdown',
  mailSubject: 'Statement for {{row.customer}}, {{period}}',
  mailBody: `Dear {{row.customer}},

Your orders in {{period}} came to **{{row.total}}**. Your statement is attached.`,
  attachments: ['pdf'],
  fileName: 'Statement {{row.customer_code}} {{period}}',
  sections: [
    {
      title: 'Account',
      show: 'figures',
      query: `SELECT c.customer_code, c.email, c.name AS customer,
       COUNT(*) AS orders, ROUND(SUM(o.amount), 2) AS total
FROM orders o
JOIN customers c ON c.customer_code = o.customer_code
WHERE o.order_date BETWEEN :start_date AND :end_date
GROUP BY c.customer_code, c.email, c.name
ORDER BY c.customer_code`,
      columns: [
        { name: 'customer_code', hidden: true },
        { name: 'email', hidden: true },
        { name: 'customer', label: 'Customer' },
        { name: 'orders', label: 'Orders' },
        { name: 'total', label: 'Total', format: CENTS },
      ],
    },
    {
      title: 'Orders',
      query: `SELECT o.customer_code, o.order_number, o.order_date, p.name AS product,
       o.quantity, o.amount
FROM orders o
JOIN products p ON p.sku = o.sku
WHERE o.order_date BETWEEN :start_date AND :end_date
ORDER BY o.order_number`,
      columns: [
        { name: 'customer_code', hidden: true },
        { name: 'order_number', label: 'Order' },
        { name: 'order_date', label: 'Date', format: 'd mmm yyyy' },
        { name: 'product', label: 'Product' },
        { name: 'quantity', label: 'Units', total: 'sum' },
        { name: 'amount', label: 'Amount', format: CENTS, total: 'sum' },
      ],
    },
  ],
};

export const LOW_STOCK_ALERT = {
  name: 'Low Stock Alert',
  description: 'Checked every working hour, and mailed only when the list changes.',
  schedule: 'Hourly',
  hours: [8, 9, 10, 11, 12, 13, 14, 15, 16, 17],
  skipWhenEmpty: true,
  onlyWhenChanged: true,
  mailFrom: 'reports@example.com',
  mailTo: ['warehouse@example.com'],
  mailFormat: 'markdown',
  mailSubject: 'Low stock: {{row.product}} is down to {{row.in_stock}}',
  mailBody: 'These products have fewer than 100 units in stock.',
  attachments: [],
  sections: [
    {
      query: `SELECT sku, name AS product, in_stock
FROM products
WHERE in_stock < 100
ORDER BY in_stock, sku`,
      columns: [
        { name: 'sku', label: 'SKU' },
        { name: 'product', label: 'Product' },
        { name: 'in_stock', label: 'In stock' },
      ],
    },
  ],
};
