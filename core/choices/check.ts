// A value must be among the choices that its query gives now, for the values before it.
import { usableBy } from '../../contracts/choices.ts';
import { invalid } from '../../contracts/errors.ts';
import { choicesQueriesOf, type Parameter } from '../../contracts/parameters.ts';
import { shorten } from '../../contracts/shorten.ts';
import { QueryError } from '../../warehouse/errors.ts';
import type { Core } from '../core.ts';
import { queryFailed, type ReportQuery, type RunValue } from '../runs/query-request.ts';
import { loadChoices } from './load.ts';
import { type Choices, findChoice } from './choices.ts';

function checked({ name, label }: Parameter, value: RunValue['value'], choices: Choices): RunValue {
  const { type } = choices;
  if (value === null) return { name, value, type };
  const chosen = [value].flat().map((each) => {
    const found = findChoice(choices, each);
    if (found) return found;
    const message = `${label} has the value "${shorten(each, 100)}", which is not among its choices`;
    throw invalid({ [`parameters.${name}`]: message });
  });
  if (chosen.every((each) => each.label === each.value)) return { name, value, type };
  const labels = chosen.map((each) => each.label);
  return { name, value, type, label: Array.isArray(value) ? labels : labels[0] };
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
    parameters[at] = checked(declared, value, choices);
  }
  return parameters;
}

/** Runs queries of choices while a request waits, in one of the asker's turns. */
export async function inTurn<T>(
  { querySlots }: Core,
  userId: string,
  { definition: { dataSourceId }, signal }: ReportQuery,
  work: () => Promise<T>,
): Promise<T> {
  const release = querySlots.takePlace(userId);
  try {
    return await querySlots.run({ userId, dataSourceId }, signal, work);
  } catch (error) {
    throw error instanceof QueryError ? queryFailed(error) : error;
  } finally {
    release();
  }
}

/** Checks a request's values before its run is started, so that a wrong one is refused at once. */
export async function checkAsked(
  core: Core,
  userId: string,
  asked: Omit<ReportQuery, 'signal'>,
): Promise<RunValue[]> {
  if (choicesQueriesOf(asked.definition.parameters).length === 0) return asked.parameters;
  const query = { ...asked, signal: core.tasks.overdue };
  return inTurn(core, userId, query, () => checkChosen(core, query));
}
