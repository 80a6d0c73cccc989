// What a delivery's files are called in its destinations.
import type { Core } from '../../core/core.ts';
import { fileNameOf } from '../../core/deliveries/requests.ts';
import { readJson, storeJson } from '../../core/runs/results.ts';
import { distinctNames, type KeyNames } from '../../core/splits/file-names.ts';
import { type FileNames, fileNamesOf } from '../../documents/file-names.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import { earlierOf } from '../from-data/list.ts';
import type { Job } from '../job.ts';
import type { OpenShare, Shares } from '../shares.ts';

export interface Named {
  share: OpenShare;
  names: FileNames;
}

function namesFileOf({ split }: DeliveryState): string | null {
  return split && `${split.fileId}.names`;
}

async function storedNames(core: Core, delivery: DeliveryState): Promise<KeyNames[] | null> {
  const fileId = namesFileOf(delivery);
  return fileId ? readJson<KeyNames[]>(core, fileId) : null;
}

/** The data may have lost a key by the time of a resend, and its files must stay. So the names are kept. */
async function namesByKey(core: Core, job: Job, { all, definition }: Shares): Promise<KeyNames[]> {
  const delivery = job.delivery();
  const stored = await storedNames(core, delivery);
  if (stored) return stored;
  const earlier = await Promise.all(
    (await earlierOf(core, job)).map((each) => storedNames(core, each)),
  );
  const shares = all.map(({ key, document }) => ({ key: key ?? '', document }));
  const names = await distinctNames(
    shares,
    definition.fileName,
    fileNameOf(delivery),
    earlier.flatMap((each) => each ?? []),
  );
  const fileId = namesFileOf(delivery);
  if (fileId) await storeJson(core, fileId, names);
  return names;
}

export async function withNames(core: Core, job: Job, shares: Shares): Promise<Named[]> {
  const { all, definition } = shares;
  const [whole] = all;
  const names =
    whole?.key === null
      ? [await fileNamesOf(whole.document(), definition.fileName, fileNameOf(job.delivery()))]
      : await namesByKey(core, job, shares);
  return all.map((share, at) => ({ share, names: names[at] as FileNames }));
}
