// A value must be among the choices that its query gives now, for the values before it.
import { DateTime } from 'luxon';
import { may } from '../../contracts/access.ts';
import { usableBy } from '../../contracts/choices.ts';
import { invalid } from '../../contracts/errors.ts';
import type { FilledValue } from '../../contracts/parameter-values.ts';
import { choicesQueriesOf, type Parameter } from '../../contracts/parameters.ts';
import { isSplit } from '../../contracts/reports.ts';
import { shorten } from '../../contracts/shorten.ts';
import type { Account } from '../../domain/accounts.ts';
import { QueryError } from '../../warehouse/errors.ts';
import type { Core } from '../core.ts';
import { queryFailed, type ReportQuery, type RunValue } from '../runs/query-request.ts';
import { loadChoices } from './load.ts';
import { type Choices, findChoice } from './choices.ts';

const HIDDEN_FAILURE = 'The choices could not be listed. An administrator can see why.';

/** When clocks go back, two instants are written alike, and either could be meant. */
function occursTwice({ sqlType }: Choices, value: string, zone: string): boolean {
  if (sqlType !== 'timestamp with time zone') return false;
  return DateTime.fromSQL(value, { zone }).getPossibleOffsets().length > 1;
}

function checked(
  { name, label }: Parameter,
  given: RunValue['value'],
  choices: Choices,
  timeZone: string,
): RunValue {
  const typed = { name, type: choices.type, sqlType: choices.sqlType };
  if (given === null) return { ...typed, value: null };
  const chosen = [given].flat().map((each) => {
    const found = findChoice(choices, each);
    if (found && !occursTwice(choices, each, timeZone)) return found;
    const cause = found
      ? `occurs twice in ${timeZone}, as its clocks go back`
      : 'is not among its choices';
    const message = `${label} has the value "${shorten(each, 100)}", which ${cause}`;
    throw invalid({ [`parameters.${name}`]: message });
  });
  const shaped = (texts: string[]): FilledValue => (Array.isArray(given) ? texts : texts.join());
  // The database's own spelling is bound: 2025, where 2025.0 was given.
  const value = shaped(chosen.map((each) => each.value));
  if (chosen.every((each) => each.label === each.value)) return { ...typed, value };
  return { ...typed, value, label: shaped(chosen.map((each) => each.label)) };
}

/** The query with only those values that this parameter's choices may use. */
export function narrowedFor(declared: Parameter, query: ReportQuery): ReportQuery {
  const usable = usableBy(declared, query.definition.parameters).map(({ name }) => name);
  return { ...query, parameters: query.parameters.filter(({ name }) => usable.includes(name)) };
}

/** Gives the values with their types and labels. One that has its type was checked before. */
export async function checkChosen(
  core: Core,
  query: ReportQuery,
  load = loadChoices,
): Promise<RunValue[]> {
  const parameters = [...query.parameters];
  for (const [at, { name, value, type }] of parameters.entries()) {
    const declared = query.definition.parameters.find((each) => each.name === name);
    if (declared?.choicesQuery === undefined || type !== undefined) continue;
    const before = narrowedFor(declared, { ...query, parameters });
    const choices = await load(core, before, declared, value === null ? 1 : undefined);
    parameters[at] = checked(declared, value, choices, query.definition.timeZone);
  }
  return parameters;
}

/** Runs queries of choices while a request waits, in one of the asker's turns. */
export async function inTurn<T>(
  { querySlots }: Core,
  account: Account,
  { definition, signal }: ReportQuery,
  work: () => Promise<T>,
): Promise<T> {
  const [userId, dataSourceId] = [account.id, definition.dataSourceId];
  const release = querySlots.takePlace(userId);
  try {
    return await querySlots.run({ userId, dataSourceId }, signal, work);
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    // The database's words can quote any recipient's rows.
    const isHidden = isSplit(definition) && !may(account, 'seeSplitDeliveries');
    throw queryFailed(isHidden ? new QueryError(error.kind, HIDDEN_FAILURE) : error);
  } finally {
    release();
  }
}

/** Checks a request's values before its run is started, so that a wrong one is refused at once. */
export async function checkAsked(
  core: Core,
  account: Account,
  asked: Omit<ReportQuery, 'signal'>,
): Promise<RunValue[]> {
  if (choicesQueriesOf(asked.definition.parameters).length === 0) return asked.parameters;
  const query = { ...asked, signal: core.tasks.overdue };
  return inTurn(core, account, query, () => checkChosen(core, query));
}
