// The labels of a run's chosen values, such as a customer's name. They are data, so no event has them.
import type { StoredResult } from '../../contracts/executions.ts';
import type { ParameterLabels } from '../../contracts/parameter-values.ts';
import type { Core } from '../core.ts';
import type { RunValue } from '../runs/query-request.ts';
import { readJson, storeJson } from '../runs/results.ts';

type Files = Pick<Core, 'files'>;
type Labelled = Pick<StoredResult, 'labelsFileId'>;

export async function storeLabels(
  core: Files,
  labelsFileId: string,
  values: RunValue[],
): Promise<Labelled> {
  const labels = values.flatMap(({ name, label }) => (label === undefined ? [] : [[name, label]]));
  if (labels.length === 0) return {};
  await storeJson(core, labelsFileId, Object.fromEntries(labels));
  return { labelsFileId };
}

/** There are none once the result has been cleaned up. */
export async function readLabels(core: Files, result: Labelled | null): Promise<ParameterLabels> {
  if (!result?.labelsFileId) return {};
  return (await readJson<ParameterLabels>(core, result.labelsFileId)) ?? {};
}

export async function withLabels(
  core: Files,
  values: RunValue[],
  result: Labelled,
): Promise<RunValue[]> {
  const labels = new Map(Object.entries(await readLabels(core, result)));
  return values.map((each) => ({ ...each, label: labels.get(each.name) }));
}
