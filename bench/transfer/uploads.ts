import assert from 'node:assert/strict';
import { spawnServer } from '../../tests/harness/process.ts';
import { againstFloor, duration, type Figure, note, whole } from '../figures.ts';
import { median, timed } from '../timing.ts';
import { cpuMsOf } from '../usage.ts';
import { withSales } from './sales.ts';
import { makeUploadFiles, uploader } from './upload-files.ts';

const ROUNDS = 5;

export function measureUploads(): Promise<Figure[]> {
  return withSales(async (sales) => {
    const files = await makeUploadFiles(sales);
    const server = await spawnServer({ env: { WAREHOUSE_URL: sales.url } });
    const upload = await uploader(await server.admin(), files);
    const loads = {
      floor: () => sales.psql(`\\copy uploaded FROM '${files.paths.csv}' CSV HEADER`),
      csv: () => upload('csv'),
      xlsx: () => upload('xlsx'),
    };
    const times = { floor: [] as number[], csv: [] as number[], xlsx: [] as number[] };

    for (let round = 0; round < ROUNDS; round++) {
      for (const name of ['floor', 'csv', 'xlsx'] as const) {
        const cpuBefore = cpuMsOf(server.pid());
        const ms = await timed(loads[name]);
        note(`${name}: ${duration(ms)}, ${duration(cpuMsOf(server.pid()) - cpuBefore)} of CPU`);
        times[name].push(ms);
        assert.deepEqual(await sales.totalsOf('uploaded'), files.totals);
        await sales.psql('TRUNCATE uploaded');
      }
    }
    await server.stop();
    const floor = median(times.floor);
    const rows = whole(files.totals.rows);
    return [
      againstFloor(`Upload of a 10 MB CSV (${rows} rows), validated`, median(times.csv), floor, 6),
      againstFloor('The same rows as XLSX', median(times.xlsx), floor, 18),
    ];
  });
}
