// `npm run bench [-- section...]`. docs/performance.md gives the method.
import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { fileURLToPath } from 'node:url';
import { type Figure, note, tableOf } from './figures.ts';

// The harness reads this as it loads, and then starts dist/ and not the source.
process.env.ALMANAC_BUILT = '1';

const SECTIONS: Record<string, () => Promise<Figure[]>> = {
  export: async () => (await import('./transfer/exports.ts')).measureExports(),
  memory: async () => (await import('./transfer/memory.ts')).measureMemory(),
  upload: async () => (await import('./transfer/uploads.ts')).measureUploads(),
  busy: async () => (await import('./transfer/busy.ts')).measureBusy(),
  grid: async () => (await import('./grid.ts')).measureGrid(),
  pdf: async () => (await import('./pdf.ts')).measurePdf(),
  scale: async () => (await import('./scale/scale.ts')).measureEmbedded('full'),
  'scale-services': async () => (await import('./scale/scale.ts')).measureOnServices('full'),
  access: async () => (await import('./scale/scale.ts')).measureEmbedded('short'),
  'access-services': async () => (await import('./scale/scale.ts')).measureOnServices('short'),
  mail: async () => (await import('./mail.ts')).measureMail(),
  statements: async () => (await import('./statements.ts')).measureStatements(['csv']),
  'statements-pdf': async () => (await import('./statements.ts')).measureStatements(['pdf', 'csv']),
  idle: async () => (await import('./idle.ts')).measureIdle(),
  screen: async () => (await import('./first-screen.ts')).measureFirstScreen(),
};

/** Quicker forms of `scale` and `scale-services`, which run only when they are named. */
const SHORT_FORMS = ['access', 'access-services'];

const everything = Object.keys(SECTIONS).filter((name) => !SHORT_FORMS.includes(name));
const names = process.argv.length > 2 ? process.argv.slice(2) : everything;
const unknown = names.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown || process.platform !== 'linux') {
  console.error(
    unknown
      ? `There is no section '${unknown}'. Choose from: ${Object.keys(SECTIONS).join(', ')}.`
      : 'The benchmark reads memory and processor time from /proc, so it needs Linux.',
  );
  process.exit(2);
}

const build = fileURLToPath(new URL('../scripts/build.js', import.meta.url));
const parts = names.includes('screen') ? ['server', 'ui'] : ['server'];
execFileSync(process.execPath, [build, ...parts], { stdio: 'inherit' });

const figures: Figure[] = [];
for (const name of names) {
  note(`Section: ${name}`);
  try {
    figures.push(...((await SECTIONS[name]?.()) ?? []));
  } catch (error) {
    console.error(error);
    figures.push({ work: `Section ${name}`, measured: 'failed', target: 'right', met: false });
  }
}

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}`;
console.log(`
${tableOf(figures)}

${machine}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}, ${Math.round(process.uptime())} s in all.
"Services" are MongoDB, Kafka and a stand-in for EventStoreDB, not EventStoreDB itself.`);
// The stack ends whatever a failed section left running when this process exits.
process.stdout.write('', () => process.exit(figures.every(({ met }) => met) ? 0 : 1));
