// A section's sort and filter, as they stand in the page's address.
import { gridFilter, type GridQuery, gridSort } from '../../../contracts/grid.ts';
import { parsed } from '../../../contracts/validation.ts';

const PARTS = { sort: gridSort, filter: gridFilter };
type Part = keyof typeof PARTS;

export interface AddressedQuery {
  query: GridQuery;
  /** The parts that cannot be read, and so are not in `query`. */
  damaged: Part[];
}

function nameOf(part: Part, section: number): string {
  return section === 0 ? part : `${part}.${section}`;
}

function readPart(part: Part, text: string): unknown {
  // A schema would drop this key in silence, and with it a condition.
  return text.includes('"__proto__":') ? undefined : parsed<unknown>(PARTS[part], text);
}

export function readQuery(search: string, section: number): AddressedQuery {
  const parameters = new URLSearchParams(search);
  const found: AddressedQuery = { query: {}, damaged: [] };
  for (const part of ['sort', 'filter'] as const) {
    const [text, twin] = parameters.getAll(nameOf(part, section));
    if (text === undefined) continue;
    const data = readPart(part, text);
    if (data !== undefined && twin === undefined) Object.assign(found.query, { [part]: data });
    else found.damaged.push(part);
  }
  return found;
}

/** `search` with this section's sort and filter replaced, and all else kept. */
export function withGridQuery(search: string, section: number, query: GridQuery): string {
  const parameters = new URLSearchParams(search);
  for (const part of ['sort', 'filter'] as const) {
    if (query[part]) parameters.set(nameOf(part, section), JSON.stringify(query[part]));
    else parameters.delete(nameOf(part, section));
  }
  return parameters.toString();
}
