// The lists of reports and of upload configurations.
import type { Condition, Query } from '../../adapters/read-store/port.ts';
import { MAX_RECENTLY_RUN } from '../../contracts/favourites.ts';
import type { ReportKind } from '../../contracts/reports.ts';
import { wordsOf } from '../../contracts/search.ts';
import { type Asker, grantedIds } from '../../core/access/resources.ts';
import { favouritesOf } from '../../core/favourites/stream.ts';
import { among, matching, searching } from '../engine/conditions.ts';
import type { Projection, Stored } from '../engine/projection.ts';
import type { CoreWithModels, Found, ReadModels } from '../engine/read-models.ts';
import { type ReportRecord, reports } from '../reports.ts';
import { lastRunsOf } from './last-runs.ts';
import { idsMatching, pageByBestMatch, pageOfIds, type Ranked } from './ranking.ts';

export interface CatalogueQuery extends Query {
  q?: string;
  /** Whether the caller chose `sort`. If not, a search and recent runs have orders of their own. */
  isSortChosen?: boolean;
}

function isSearch(q: string | undefined): q is string {
  return wordsOf(q).length > 0;
}

/** The list filter `favourite`. */
export async function byFavourite(
  core: CoreWithModels,
  asker: Asker,
  favourite: boolean | undefined,
): Promise<Condition[]> {
  if (favourite === undefined) return [];
  const ids = [...(await favouritesOf(core, asker)).keys()];
  return favourite ? among('id', ids) : [{ op: 'notIn', field: 'id', values: ids }];
}

export function searchedPage<T extends Ranked>(
  models: ReadModels,
  projection: Projection<T>,
  { q, isSortChosen, where = [], ...page }: CatalogueQuery,
): Promise<Found<Stored<T>>> {
  if (isSearch(q) && !isSortChosen)
    return pageByBestMatch(models, projection, q, { where, ...page });
  return models.page(projection, { where: [...where, ...searching(q)], ...page });
}

/** A page of the reports of one kind that someone may see. */
export async function visibleReports(
  { models }: CoreWithModels,
  asker: Asker,
  kind: ReportKind,
  { recentlyRun, ...query }: CatalogueQuery & { recentlyRun?: boolean },
): Promise<Found<Stored<ReportRecord>>> {
  const where = [
    ...matching({ kind, deleted: false }),
    ...(query.where ?? []),
    ...among('id', grantedIds(asker, kind)),
  ];
  if (!recentlyRun) return searchedPage(models, reports, { ...query, where });

  const runs = await lastRunsOf(models, { userId: asker.account.id, kind }, MAX_RECENTLY_RUN);
  const recent = runs.map(({ reportId }) => reportId);
  where.push(...among('id', recent));
  if (query.isSortChosen || isSearch(query.q))
    return searchedPage(models, reports, { ...query, where });
  const matches = await idsMatching(models, reports, where);
  const ids = recent.filter((id) => matches.has(id));
  return pageOfIds(models, reports, ids, query);
}
