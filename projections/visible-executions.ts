// Lists of runs, under the rule of core/executions/privacy.ts.
import type { Condition, Query } from '../adapters/read-store/port.ts';
import { may } from '../contracts/access.ts';
import { isOwnRows } from '../contracts/parameters.ts';
import { type Asker, grantedIds, loadReport } from '../core/access/resources.ts';
import { among, MANY_IDS, matching } from './engine/conditions.ts';
import type { Stored } from './engine/projection.ts';
import type { CoreWithModels, Found } from './engine/read-models.ts';
import { type ExecutionRecord, executions } from './executions.ts';
import { reports } from './reports.ts';

type Run = Stored<ExecutionRecord>;

/** A person's own runs, and others' that are not private, of reports that do not give own rows. */
function visibleTo(userId: string, granted: string[], ownRows: Set<string>): Condition[] {
  const own = matching({ ownerId: userId });
  const ownOr = (others: Condition[]): Condition => ({ op: 'any', of: [...own, ...others] });
  const open = granted.filter((id) => !ownRows.has(id));
  return [
    ...among('reportId', granted),
    ownOr(matching({ isPrivate: false })),
    ...(open.length < granted.length ? [ownOr(among('reportId', open))] : []),
  ];
}

async function ownRowsInLog(core: CoreWithModels, runs: Run[]): Promise<string[]> {
  const ids = [...new Set(runs.map(({ reportId }) => reportId))];
  const loaded = await Promise.all(ids.map((id) => loadReport(core, 'instant_report', id)));
  return loaded.flatMap((report) =>
    report && isOwnRows(report.definition.parameters) ? report.id : [],
  );
}

async function findVisible<Result extends { items: Run[] }>(
  core: CoreWithModels,
  asker: Asker,
  find: (visible: Condition[]) => Promise<Result>,
): Promise<Result> {
  const { account } = asker;
  const granted = grantedIds(asker, 'instant_report');
  if (!granted || may(account, 'seeOthersRows')) return find(among('reportId', granted));

  const isCurrent = await core.models.reached(await core.log.end(), 0);
  const known = await core.models.group(reports, {
    where: matching({ ownRows: true }),
    by: ['id'],
  });
  const ownRows = new Set(known.map(({ key }) => String(key[0])));
  for (;;) {
    const found = await find(visibleTo(account.id, granted, ownRows));
    // Read models that are behind may not know yet that a report gives own rows.
    const others = isCurrent ? [] : found.items.filter(({ ownerId }) => ownerId !== account.id);
    const missed = await ownRowsInLog(core, others);
    if (missed.length === 0) return found;
    for (const id of missed) ownRows.add(id);
  }
}

const LATEST_RUNS = 1000;

function queryOf(where: Condition[], page: Query): Query {
  const lists = where.filter((each) => each.op === 'in' && each.field === 'reportId');
  const isBroad =
    lists.length > 0 && lists.every((each) => each.op === 'in' && each.values.length >= MANY_IDS);
  const isLikely = isBroad && page.sort?.field === 'startTime';
  return { ...page, where, likelyAmong: isLikely ? LATEST_RUNS : undefined };
}

/** A page of the runs that someone may see, with their number. */
export function pageOfExecutions(
  core: CoreWithModels,
  asker: Asker,
  { where = [], ...page }: Query,
): Promise<Found<Run>> {
  return findVisible(core, asker, (visible) =>
    core.models.page(executions, queryOf([...where, ...visible], page)),
  );
}

/** The same without counting them. */
export async function findExecutions(
  core: CoreWithModels,
  asker: Asker,
  { where = [], ...page }: Query,
): Promise<Run[]> {
  const { items } = await findVisible(core, asker, async (visible) => ({
    items: await core.models.find(executions, queryOf([...where, ...visible], page)),
  }));
  return items;
}
