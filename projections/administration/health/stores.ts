import type { ProbeResult } from '../../../contracts/administration.ts';
import { DEFAULT_DATA_SOURCE } from '../../../contracts/reports.ts';
import { defaultSourceName } from '../../../core/data-sources/warehouses.ts';
import { dataSources } from '../../data-sources.ts';
import { NOT_DELETED } from '../../engine/conditions.ts';
import type { CoreWithModels } from '../../engine/read-models.ts';
import { failing, type Finding, healthy, probe, warning } from './probe.ts';

const MB = 1024 * 1024;
const LOW_BYTES = 1024 * MB;
const CRITICAL_BYTES = 100 * MB;

function sizeText(bytes: number): string {
  return bytes < 1024 * MB
    ? `${(bytes / MB).toFixed(1)} MB`
    : `${(bytes / MB / 1024).toFixed(1)} GB`;
}

export function spaceFinding(freeBytes: number | null, totalBytes: number | null): Finding {
  if (freeBytes === null || totalBytes === null)
    return healthy('Answers, but does not tell its free space');
  const space = `${sizeText(freeBytes)} free of ${sizeText(totalBytes)}`;
  if (freeBytes >= LOW_BYTES) return healthy(space);
  return (freeBytes < CRITICAL_BYTES ? failing : warning)(`Only ${space}`);
}

export function probeStores({ log, reads, state, files }: CoreWithModels): Promise<ProbeResult[]> {
  const databases = { 'Event log': log, 'Read store': reads, 'State store': state };
  return Promise.all([
    ...Object.entries(databases).map(([name, store]) =>
      probe('database', name, async () => {
        const { bytes } = await store.probe();
        return healthy(bytes === null ? 'Answers' : `Answers, ${sizeText(bytes)}`);
      }),
    ),
    probe('storage', 'File store', async () => {
      const { freeBytes, totalBytes } = await files.probe();
      return spaceFinding(freeBytes, totalBytes);
    }),
  ]);
}

function probeSource(
  { warehouses }: CoreWithModels,
  id: string,
  name: string,
): Promise<ProbeResult> {
  return probe('database', name, async () => {
    const { version, sizeBytes } = await (await warehouses.open(id)).probe();
    return healthy(`${version}, ${sizeText(sizeBytes)}`);
  });
}

async function probeAddedSources(core: CoreWithModels): Promise<ProbeResult[]> {
  let sources: { id: string; definition: { name: string } }[] = [];
  const listing = await probe('database', 'Data sources', async () => {
    sources = await core.models.find(dataSources, { where: [NOT_DELETED] });
    return healthy('Listed');
  });
  if (listing.status === 'error') return [listing];
  return Promise.all(
    sources.map(({ id, definition }) => probeSource(core, id, `Data source ${definition.name}`)),
  );
}

export async function probeDataSources(core: CoreWithModels): Promise<ProbeResult[]> {
  const builtIn = probeSource(core, DEFAULT_DATA_SOURCE, defaultSourceName(core.config));
  return (await Promise.all([builtIn, probeAddedSources(core)])).flat();
}
