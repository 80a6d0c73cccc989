// How a stored result is sorted, filtered and searched. A column goes by its `key`.
import { z } from 'zod';

const columnKey = z.string().max(1000);
const bound = z.union([z.string().max(1000), z.number()]);

export const gridSort = z.tuple([
  columnKey,
  z
    .string()
    .toUpperCase()
    .pipe(z.enum(['ASC', 'DESC'])),
]);
export type GridSort = z.infer<typeof gridSort>;

/**
 * A value that the cell must equal (`null` for NULL), a text that it must hold, or a range with its
 * ends. `empty` is NULL or a text of no characters.
 */
export const condition = z.union([
  bound,
  z.boolean(),
  z.null(),
  z.strictObject({ empty: z.literal(true) }),
  z.strictObject({ contains: z.string().max(1000) }),
  z.strictObject({ min: bound.optional(), max: bound.optional() }),
]);
export type Condition = z.infer<typeof condition>;

export const gridFilter = z.strictObject({
  q: z.string().max(300).optional(),
  where: z.record(columnKey, condition).optional(),
});
export type GridFilter = z.infer<typeof gridFilter>;

export interface GridQuery {
  sort?: GridSort;
  filter?: GridFilter;
}
