import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startServer } from '../../tests/harness/server.ts';
import { type Figure, megabytes, note } from '../figures.ts';
import { memoryOf, peakMemoryDuring } from '../usage.ts';
import { exportTo, reportOn } from './download.ts';
import { type Format, totalsOfFile } from './file-totals.ts';
import { type Sales, type Totals, withSales } from './sales.ts';

/** V8 gives back the memory of a start-up some seconds after it. */
const SETTLE_MS = 20_000;

/** Starts a server for one export, so that its idle memory holds nothing of an earlier one. */
async function prepare(sales: Sales, table: string, format: Format) {
  const server = await startServer({ env: { WAREHOUSE_URL: sales.url } });
  const admin = await server.admin();
  const reportId = await reportOn(admin, table);
  const file = join(server.dataDir, 'download');
  const download = (): Promise<void> => exportTo(file, admin, reportId, format);

  return async function overIdle(expected: Totals): Promise<number> {
    const idle = memoryOf(server.pid());
    const peak = await peakMemoryDuring(server.pid(), download);
    note(`${format} of ${table}: ${megabytes(idle)} idle, ${megabytes(peak)} at the peak`);
    assert.deepEqual(await totalsOfFile(file, format), expected);
    await server.stop();
    return peak - idle;
  };
}

export function measureMemory(): Promise<Figure[]> {
  return withSales(async (sales) => {
    const runs = await Promise.all(
      (['csv', 'xlsx'] as const).map(async (format) => ({
        format,
        ofMillion: await prepare(sales, 'million', format),
        ofFiveMillion: await prepare(sales, 'five_million', format),
      })),
    );
    const [million, fiveMillion] = await Promise.all([
      sales.create('million', 1e6),
      sales.create('five_million', 5e6),
      sleep(SETTLE_MS),
    ]);
    const figures: Figure[] = [];
    for (const { format, ofMillion, ofFiveMillion } of runs) {
      const small = await ofMillion(million);
      const large = await ofFiveMillion(fiveMillion);
      const work = `Memory over idle, ${format.toUpperCase()}`;
      figures.push(
        {
          work: `${work} of 1,000,000 rows`,
          measured: megabytes(small),
          target: '≤ 200 MB',
          met: small <= 200e6,
        },
        {
          work: `${work} of 5,000,000 rows`,
          measured: megabytes(large),
          floor: megabytes(small),
          ratio: large / small,
          target: '≤ 1.25 ×',
          met: large / small <= 1.25,
        },
      );
    }
    return figures;
  });
}
