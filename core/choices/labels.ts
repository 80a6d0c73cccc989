// The labels of a run's chosen values, such as a customer's name. They are data, so no event has them.
import { json } from 'node:stream/consumers';
import type { StoredResult } from '../../contracts/executions.ts';
import type { ParameterLabels } from '../../contracts/parameter-values.ts';
import type { Core } from '../core.ts';
import type { RunValue } from '../runs/query-request.ts';

type Files = Pick<Core, 'files'>;
type Labelled = Pick<StoredResult, 'labelsFileId'>;

export async function storeLabels(
  { files }: Files,
  labelsFileId: string,
  values: RunValue[],
): Promise<Labelled> {
  const labels = values.flatMap(({ name, label }) => (label === undefined ? [] : [[name, label]]));
  if (labels.length === 0) return {};
  await files.write(labelsFileId, [Buffer.from(JSON.stringify(Object.fromEntries(labels)))]);
  return { labelsFileId };
}

/** There are none once the result has been cleaned up. */
export async function readLabels(
  { files }: Files,
  result: Labelled | null,
): Promise<ParameterLabels> {
  const file = result?.labelsFileId ? await files.read(result.labelsFileId) : null;
  return file ? ((await json(file)) as ParameterLabels) : {};
}

export async function withLabels(
  core: Files,
  values: RunValue[],
  result: Labelled,
): Promise<RunValue[]> {
  const labels = new Map(Object.entries(await readLabels(core, result)));
  return values.map((each) => ({ ...each, label: labels.get(each.name) }));
}
