import { defaultRules, type ValidationRule } from '../../contracts/upload-rules.ts';
import { type UploadDefinition, uploadInput } from '../../contracts/uploads.ts';

// The queries are plain enough to run on SQLite, PostgreSQL and MySQL alike.

export const CUSTOMER_ANALYSIS = {
  name: 'Customer Analysis',
  description: 'Every customer with their orders and revenue, the largest first.',
  query: `SELECT c.name AS customer, c.region,
       COUNT(o.order_number) AS orders,
       ROUND(COALESCE(SUM(o.amount), 0), 2) AS revenue,
       MAX(o.order_date) AS last_order
FROM customers c
LEFT JOIN orders o ON o.customer_code = c.customer_code
  AND o.order_date BETWEEN :start_date AND :end_date
GROUP BY c.customer_code, c.name, c.region
ORDER BY revenue DESC, customer`,
};

export const PRODUCT_PERFORMANCE = {
  name: 'Product Performance',
  description: 'Units and revenue of each product, with a chart.',
  query: `SELECT p.sku, p.name AS product, p.category,
       COALESCE(SUM(o.quantity), 0) AS units,
       ROUND(COALESCE(SUM(o.amount), 0), 2) AS revenue
FROM products p
LEFT JOIN orders o ON o.sku = p.sku
  AND o.order_date BETWEEN :start_date AND :end_date
GROUP BY p.sku, p.name, p.category
ORDER BY revenue DESC, p.sku`,
  chart: { type: 'bar', x: 'product', y: ['revenue'] },
};

export const CUSTOMER_ORDERS = {
  name: 'Customer Orders',
  description: 'Each order of a region, or of some of its customers.',
  parameters: [
    {
      name: 'region',
      label: 'Region',
      type: 'choice',
      choicesQuery: 'SELECT DISTINCT region FROM customers ORDER BY region',
      optional: true,
    },
    {
      name: 'customers',
      label: 'Customers',
      type: 'choice',
      choicesQuery: `SELECT name FROM customers
WHERE :region IS NULL OR region = :region
ORDER BY name`,
      optional: true,
      multiple: true,
    },
  ],
  sections: [
    {
      query: `SELECT o.order_number, o.order_date, c.name AS customer, p.name AS product,
       o.quantity, o.amount
FROM orders o
JOIN customers c ON c.customer_code = o.customer_code
JOIN products p ON p.sku = o.sku
WHERE o.order_date BETWEEN :start_date AND :end_date
  AND (:region IS NULL OR c.region = :region)
  AND (:customers IS NULL OR c.name IN (:customers))
ORDER BY o.order_number`,
      columns: [
        { name: 'order_number', label: 'Order' },
        { name: 'order_date', label: 'Date', format: 'd mmm yyyy' },
        { name: 'customer', label: 'Customer' },
        { name: 'product', label: 'Product' },
        { name: 'quantity', label: 'Units', total: 'sum' },
        { name: 'amount', label: 'Amount', format: '"$"#,##0.00', total: 'sum' },
      ],
    },
  ],
};

export const PAYROLL = {
  name: 'Payroll',
  query: `SELECT paid_on, department, gross_pay
FROM payroll
WHERE paid_on BETWEEN :start_date AND :end_date
ORDER BY paid_on, department`,
};

export const MONTHLY_SALES = {
  name: 'Monthly Sales Report',
  mailFrom: 'reports@example.com',
  mailTo: ['user@example.com', 'finance@example.com'],
  mailSubject: 'Sales from {{start_date}} to {{end_date}}',
  mailBody: "Last month's sales by region and category are attached.",
  schedule: 'Monthly',
  query: `SELECT c.region, p.category,
       COUNT(*) AS orders,
       ROUND(SUM(o.amount), 2) AS revenue
FROM orders o
JOIN customers c ON c.customer_code = o.customer_code
JOIN products p ON p.sku = o.sku
WHERE o.order_date BETWEEN :start_date AND :end_date
GROUP BY c.region, p.category
ORDER BY c.region, revenue DESC`,
};

export const WEEKLY_INVENTORY = {
  name: 'Weekly Inventory Report',
  mailFrom: 'reports@example.com',
  mailTo: ['warehouse@example.com'],
  mailSubject: 'Stock on {{end_date}}',
  mailBody: 'The stock of all {{row_count}} products is attached, lowest first.',
  schedule: 'Weekly',
  scheduleTime: '07:30',
  isActive: false,
  query: `SELECT sku, name AS product, category, in_stock,
       ROUND(in_stock * unit_price, 2) AS stock_value
FROM products
ORDER BY in_stock`,
};

/** A configuration with the form's defaults, and one further rule. */
function upload(
  name: string,
  tableName: string,
  titles: Record<string, string>,
  rule: ValidationRule,
): UploadDefinition {
  const filledIn = uploadInput.parse({ name, tableName, columnMapping: titles });
  const { columnMapping: columns, createTable: _createTable, ...fields } = filledIn;
  return { ...fields, columns, validationRules: [...defaultRules(columns), rule] };
}

export const PRODUCT_UPLOAD = upload(
  'Product Master',
  'products',
  {
    SKU: 'sku',
    'Product Name': 'name',
    Category: 'category',
    'Unit Price': 'unit_price',
    'In Stock': 'in_stock',
  },
  {
    column: 'unit_price',
    type: 'custom',
    value: { min: 0 },
    message: 'Unit Price cannot be negative',
  },
);

export const CUSTOMER_UPLOAD = upload(
  'Customer Master',
  'customers',
  {
    'Customer Code': 'customer_code',
    'Customer Name': 'name',
    Email: 'email',
    Region: 'region',
    'Customer Since': 'customer_since',
  },
  { column: 'email', type: 'dataType', value: 'email', message: 'Email must be an email address' },
);
