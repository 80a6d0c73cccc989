/** Rows that are counted without being made, and made as they are asked for. */
export interface Listing<T> {
  total: number;
  from(offset: number): Iterable<T>;
}

export function listingOf<T>(rows: T[]): Listing<T> {
  return {
    total: rows.length,
    *from(offset) {
      for (let index = offset; index < rows.length; index++) yield rows[index] as T;
    },
  };
}

export function mapped<T, U>(listing: Listing<T>, change: (row: T) => U): Listing<U> {
  return {
    total: listing.total,
    *from(offset) {
      for (const row of listing.from(offset)) yield change(row);
    },
  };
}

/** One after another. */
export function joined<T>(parts: Listing<T>[]): Listing<T> {
  return {
    total: parts.reduce((sum, { total }) => sum + total, 0),
    *from(offset) {
      let skip = offset;
      for (const part of parts) {
        if (skip < part.total) yield* part.from(skip);
        skip = Math.max(0, skip - part.total);
      }
    },
  };
}
