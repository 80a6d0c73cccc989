// The columns whose cells lead to another report.
import { layoutMessages } from '../contracts/layout.ts';
import type { LinkView } from '../contracts/views.ts';
import { columnsNamed } from '../sheets/row-file/columns.ts';
import { LayoutMismatch, placeOf, unlessMismatched } from './columns.ts';
import { oncePerPart } from './document.ts';
import { tableOf } from './table.ts';

export interface Links {
  /** By the column's place in the table. */
  byPlace: Map<number, LinkView>;
  /** The places of the columns whose values they pass. */
  passed: number[];
  warnings: string[];
}

export const linksOf = oncePerPart(async (part): Promise<Links> => {
  const { columns, keyCount } = await tableOf(part);
  // A pivot's sums stand for many rows, so only the columns that name a row can link or be passed.
  const named = columns.slice(0, keyCount ?? columns.length);
  const placeIn = (name: string): number => {
    if (keyCount !== null && columnsNamed(named, name).length === 0)
      throw new LayoutMismatch(`the column "${name}" does not name the pivot's rows`);
    return placeOf(named, name);
  };
  const byPlace = new Map<number, LinkView>();
  const warnings: string[] = [];
  for (const { name, link, hidden } of part.section.columns) {
    if (!link || hidden) continue;
    await unlessMismatched(layoutMessages.noLink(name), warnings, () => {
      const places = Object.entries(link.parameters).map(([to, from]) => [to, placeIn(from)]);
      byPlace.set(placeIn(name), { ...link, parameters: Object.fromEntries(places) });
    });
  }
  const passed = [...byPlace.values()].flatMap(({ parameters }) => Object.values(parameters));
  return { byPlace, passed, warnings };
});
