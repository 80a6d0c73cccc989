import type { Client } from './connection.ts';

/** A type with its modifier, such as the `(8,2)` of a numeric, or -1. */
export interface TypeUse {
  id: number;
  modifier: number;
}

export interface CatalogType {
  /** Its name in the catalog, such as `int4`. */
  name: string;
  /** Its name in SQL, without a length. */
  spelling: string;
  kind: 'base' | 'enum' | 'domain' | 'array' | 'range' | 'multirange' | 'record';
  isBuiltIn: boolean;
  /** What separates the elements of an array of it. */
  delimiter: string;
  /** The types that it is made of. */
  parts: TypeUse[];
}

export interface Catalog {
  types: Map<number, CatalogType>;
  /** The server's `lc_monetary` decides both. */
  money: { scale: number; currency: string };
}

/** `pg_range` has no `rngmultitypid` before version 14, so it is read as JSON. */
const TYPES = `
  SELECT t.oid AS id, typname AS name, format_type(t.oid, -1) AS spelling, typdelim AS delimiter,
    typnamespace = 'pg_catalog'::regnamespace AS "isBuiltIn",
    CASE typtype WHEN 'e' THEN 'enum' WHEN 'd' THEN 'domain' WHEN 'r' THEN 'range'
      WHEN 'm' THEN 'multirange' WHEN 'c' THEN 'record'
      ELSE CASE WHEN typinput = 'array_in'::regproc THEN 'array' ELSE 'base' END END AS kind,
    (SELECT coalesce(json_agg(json_build_object('id', id::bigint, 'modifier', modifier)
        ORDER BY place), '[]')
      FROM (
        SELECT typbasetype, typtypmod, 0 WHERE typtype = 'd'
        UNION ALL SELECT typelem, -1, 0 WHERE typinput = 'array_in'::regproc
        UNION ALL SELECT rngsubtype, -1, 0 FROM pg_range WHERE rngtypid = t.oid
        UNION ALL SELECT rngtypid, -1, 0 FROM pg_range r
          WHERE typtype = 'm' AND to_json(r) ->> 'rngmultitypid' = t.oid::text
        UNION ALL SELECT atttypid, atttypmod, attnum FROM pg_attribute
          WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped
      ) part (id, modifier, place)) AS parts
  FROM pg_type t WHERE t.oid = ANY($1::oid[])`;

const MONEY = `
  SELECT scale(1::money::numeric), trim(regexp_replace(0::money::text, '0(.0+)?', '')) AS currency`;

/** Reads these types, and all that they are made of. */
export async function readCatalog(client: Client, ids: Set<number>): Promise<Catalog> {
  const types: Catalog['types'] = new Map();
  for (let wanted = [...ids]; wanted.length > 0;) {
    const { rows } = await client.query<CatalogType & { id: number }>(TYPES, [wanted]);
    for (const { id, ...type } of rows) types.set(id, type);
    wanted = rows.flatMap(({ parts }) => parts.map(({ id }) => id)).filter((id) => !types.has(id));
  }
  const [money] = (await client.query<Catalog['money']>(MONEY)).rows;
  if (!money) throw new Error('The server did not describe its money type');
  return { types, money };
}
