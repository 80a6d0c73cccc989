import { INTERVAL_UNITS, type TableColumn, type TypeFacts } from '../../contracts/tables.ts';
import { floatFacts, integerRange } from '../number-types.ts';
import type { Catalog, CatalogType, TypeUse } from './type-catalog.ts';

/** A type modifier counts the four bytes of a value's header. */
const HEADER = 4;
const MAX_SECOND_DIGITS = 6;
/** The bit that each field has in the upper half of an interval's modifier. */
const UNIT_BITS = { month: 1, year: 2, day: 3, hour: 10, minute: 11, second: 12 };

/** The type has a syntax of its own, which no setting changes, and rejects what it cannot hold. */
const PASSED_ON: TypeFacts = { type: 'text' };
/** For a type of which we know nothing. */
const PRINTED: TypeFacts = { type: 'text', form: 'printed' };
const COORDINATES: TypeFacts = { type: 'text', form: 'coordinates' };

const BUILT_IN = new Map<string, TypeFacts>(
  Object.entries({
    bool: { type: 'boolean' },
    int2: { type: 'integer', ...integerRange(16) },
    int4: { type: 'integer', ...integerRange(32) },
    int8: { type: 'integer', ...integerRange(64) },
    float4: floatFacts(32),
    float8: floatFacts(64),
    date: { type: 'date' },
    // The server silently cuts a longer value of these two types.
    char: { type: 'text', maxBytes: 1 },
    name: { type: 'text', maxBytes: 63 },
    bytea: { type: 'text', form: 'escapedBytes' },
    jsonb: { type: 'text', form: 'json' },
    cidr: { type: 'text', form: 'network' },
    macaddr: { type: 'text', form: 'macAddress' },
    macaddr8: { type: 'text', form: 'macAddress' },
    tsvector: { type: 'text', form: 'lexemes' },
    tsquery: { type: 'text', form: 'lexemes' },
    point: COORDINATES,
    line: COORDINATES,
    lseg: COORDINATES,
    box: COORDINATES,
    path: COORDINATES,
    polygon: COORDINATES,
    circle: COORDINATES,
    text: PASSED_ON,
    uuid: PASSED_ON,
    inet: PASSED_ON,
    bit: PASSED_ON,
    varbit: PASSED_ON,
    json: PASSED_ON,
    jsonpath: PASSED_ON,
    xml: PASSED_ON,
  } satisfies Record<string, TypeFacts>),
);

const OF_EXTENSIONS = new Map<string, TypeFacts>([
  ['hstore', { type: 'text', form: 'hstore' }],
  ['citext', PASSED_ON],
  ['geometry', PASSED_ON],
  ['geography', PASSED_ON],
]);

/** The scale is the low eleven bits, with a sign. */
export function numericFacts(modifier: number): TypeFacts {
  if (modifier < 0) return { type: 'decimal' };
  const bits = modifier - HEADER;
  return { type: 'decimal', precision: bits >> 16, scale: ((bits & 0x7ff) ^ 0x400) - 0x400 };
}

/** Money is a 64-bit count of the smallest coin. */
function moneyFacts({ scale, currency }: Catalog['money']): TypeFacts {
  const { min, max } = integerRange(64);
  const amount = (coins: string): string =>
    scale === 0 ? coins : `${coins.slice(0, -scale)}.${coins.slice(-scale)}`;
  return { type: 'decimal', scale, currency, min: amount(min), max: amount(max) };
}

/** A modifier of -1 has every bit set, and so every field. */
function intervalFacts(modifier: number): TypeFacts {
  const units = INTERVAL_UNITS.filter((unit) => (modifier >> (16 + UNIT_BITS[unit])) & 1);
  const scale = Math.min(modifier & 0xffff, MAX_SECOND_DIGITS);
  return { type: 'text', form: 'interval', units, scale };
}

function builtInFacts(name: string, modifier: number, money: Catalog['money']): TypeFacts {
  const scale = modifier < 0 ? MAX_SECOND_DIGITS : modifier;
  const length = modifier >= 0 && { maxLength: modifier - HEADER };
  switch (name) {
    case 'numeric':
      return numericFacts(modifier);
    case 'money':
      return moneyFacts(money);
    case 'timestamp':
      return { type: 'datetime', scale };
    case 'timestamptz':
      return { type: 'datetime', scale, zoned: true };
    case 'time':
      return { type: 'text', form: 'time', scale };
    case 'timetz':
      return { type: 'text', form: 'time', scale, zoned: true };
    case 'interval':
      return intervalFacts(modifier);
    case 'varchar':
      return { type: 'text', ...length };
    case 'bpchar':
      return { type: 'text', ...(length && { form: 'padded', ...length }) };
    default:
      return BUILT_IN.get(name) ?? PRINTED;
  }
}

/** Money, or an array of it. */
export function holdsMoney({ currency, parts }: TypeFacts): boolean {
  return (parts?.[0] ?? { currency }).currency !== undefined;
}

function typeOf({ types }: Catalog, id: number): CatalogType {
  const type = types.get(id);
  if (!type) throw new Error(`The type ${id} was dropped while it was read`);
  return type;
}

/** What a type lets the column `name` hold. */
export function factsOf(catalog: Catalog, { id, modifier }: TypeUse, name: string): TypeFacts {
  const type = typeOf(catalog, id);
  const { kind } = type;
  if (kind === 'enum') return PASSED_ON;
  if (kind === 'base') {
    if (type.isBuiltIn) return builtInFacts(type.name, modifier, catalog.money);
    return OF_EXTENSIONS.get(type.name) ?? PRINTED;
  }
  // An array's modifier is its elements'.
  const uses = type.parts.map((part) => (kind === 'array' ? { ...part, modifier } : part));
  if (kind === 'domain') return uses[0] ? factsOf(catalog, uses[0], name) : PRINTED;

  const parts = uses.map((use): TableColumn => {
    const declaredType = typeOf(catalog, use.id).spelling;
    const column = { name, declaredType, nullable: true, hasDefault: false, generated: false };
    return { ...column, ...factsOf(catalog, use, name) };
  });
  // Only in a plain array can money be cast from numbers.
  const isOutOfReach = (part: TableColumn): boolean =>
    part.form === 'printed' || (holdsMoney(part) && (kind !== 'array' || part.type === 'text'));
  const hasCommas =
    kind !== 'array' || uses.every((use) => typeOf(catalog, use.id).delimiter === ',');
  return hasCommas && !parts.some(isOutOfReach) ? { type: 'text', form: kind, parts } : PRINTED;
}

/** The server reads text into money by its locale, so that `12.50` can be 1,250. A number is safe. */
export function castOf(catalog: Catalog, id: number, facts: TypeFacts): string {
  const { spelling } = typeOf(catalog, id);
  return holdsMoney(facts) ? `numeric${facts.parts ? '[]' : ''}::${spelling}` : spelling;
}
