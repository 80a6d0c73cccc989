import { createHash } from 'node:crypto';
import type { Cell } from '../../contracts/rows.ts';
import type { DataType } from '../../contracts/upload-rules.ts';

/** The tables of a made-up coffee wholesaler. The first column of each is its key. */
export const SAMPLE_TABLES = {
  customers: {
    customer_code: 'text',
    name: 'text',
    email: 'email',
    region: 'text',
    customer_since: 'date',
  },
  products: {
    sku: 'text',
    name: 'text',
    category: 'text',
    unit_price: 'decimal',
    in_stock: 'integer',
  },
  orders: {
    order_number: 'text',
    order_date: 'date',
    customer_code: 'text',
    sku: 'text',
    quantity: 'integer',
    amount: 'decimal',
  },
  payroll: {
    payroll_id: 'text',
    paid_on: 'date',
    department: 'text',
    headcount: 'integer',
    gross_pay: 'decimal',
  },
} satisfies Record<string, Record<string, DataType>>;

export type SampleTable = keyof typeof SAMPLE_TABLES;

const PRODUCTS = [
  ['House Blend, 1 kg', 'Coffee', 1890],
  ['Espresso Roast, 1 kg', 'Coffee', 2150],
  ['Single Origin, 500 g', 'Coffee', 1675],
  ['Decaf Blend, 1 kg', 'Coffee', 2040],
  ['Breakfast Tea, 250 g', 'Tea', 820],
  ['Green Tea, 250 g', 'Tea', 995],
  ['Chai Concentrate, 1 l', 'Tea', 1130],
  ['Oat Drink, 12 x 1 l', 'Pantry', 2160],
  ['Vanilla Syrup, 750 ml', 'Pantry', 745],
  ['Drinking Chocolate, 1 kg', 'Pantry', 1420],
  ['Paper Cups, 500', 'Supplies', 3890],
  ['Filter Papers, 1000', 'Supplies', 2475],
  ['Machine Cleaner, 900 g', 'Supplies', 1799],
  ['Milk Jug, 600 ml', 'Equipment', 1550],
  ['Burr Grinder', 'Equipment', 32_900],
] as const;
const TREES = [
  'Alder',
  'Birch',
  'Cedar',
  'Elm',
  'Hazel',
  'Juniper',
  'Larch',
  'Maple',
  'Rowan',
  'Willow',
];
const TRADES = ['Café', 'Bakery', 'Hotel', 'Offices'];
const REGIONS = ['North', 'East', 'South', 'West'];
const DEPARTMENTS = [
  ['Roastery', 14],
  ['Sales', 6],
  ['Warehouse', 9],
  ['Finance', 3],
] as const;
const CUSTOMERS = TREES.length * TRADES.length;

/** From 0 up to 1, and always the same for the same words, so that every demo tells one story. */
function chance(...words: (string | number)[]): number {
  return createHash('sha256').update(words.join('/')).digest().readUInt32BE() / 2 ** 32;
}

function money(cents: number): string {
  return (cents / 100).toFixed(2);
}

const skuOf = (index: number): string => `P-${101 + index}`;
const customerCodeOf = (index: number): string => String(501 + index).padStart(5, '0');

export function productRows(): Cell[][] {
  return PRODUCTS.map(([name, category, cents], index) => [
    skuOf(index),
    name,
    category,
    money(cents),
    String(12 + Math.floor(chance('stock', index) * 400)),
  ]);
}

export function customerRows(): Cell[][] {
  return Array.from({ length: CUSTOMERS }, (_, index) => [
    customerCodeOf(index),
    `${TREES[index % TREES.length]} ${TRADES[Math.floor(index / TREES.length)]}`,
    `orders.${customerCodeOf(index)}@example.com`,
    REGIONS[Math.floor(chance('region', index) * REGIONS.length)] ?? null,
    `${2016 + (index % 7)}-0${1 + (index % 9)}-${10 + (index % 18)}`,
  ]);
}

/** Quiet at weekends and busier in winter. Some customers and products sell far more than others. */
export function ordersOn(date: string): Cell[][] {
  const day = new Date(date);
  const usual = [0, 6].includes(day.getUTCDay()) ? 2 : 9;
  const season = 1 + 0.2 * Math.cos((day.getUTCMonth() / 6) * Math.PI);
  return Array.from(
    { length: Math.round(usual * season * (0.7 + 0.6 * chance(date))) },
    (_, index) => {
      const product = Math.floor(chance(date, index, 'product') ** 1.6 * PRODUCTS.length);
      const cents = PRODUCTS[product]?.[2] ?? 0;
      const quantity =
        cents > 10_000 ? 1 : 2 + Math.floor(chance(date, index, 'quantity') ** 2 * 40);
      const customer = customerCodeOf(
        Math.floor(chance(date, index, 'customer') ** 1.4 * CUSTOMERS),
      );
      const number = `SO-${date.replaceAll('-', '')}-${String(index + 1).padStart(2, '0')}`;
      return [number, date, customer, skuOf(product), String(quantity), money(quantity * cents)];
    },
  );
}

export function payrollOn(date: string): Cell[][] {
  if (!date.endsWith('-25')) return [];
  return DEPARTMENTS.map(([department, headcount]) => [
    `${date.slice(0, 7)}-${department}`,
    date,
    department,
    String(headcount),
    money(Math.round(headcount * (330_000 + 40_000 * chance(date, department)))),
  ]);
}
