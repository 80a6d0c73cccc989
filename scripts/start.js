// `npm start`: installs and builds if need be, then serves the demo.
import { pathToFileURL } from 'node:url';
import { main } from './commands.js';
import { ensurePackages, ensureSqlite } from './dependencies.js';
import { CLI, ensureBuilt } from './dist.js';

await main(async () => {
  await ensurePackages();
  await Promise.all([ensureSqlite(), ensureBuilt()]);
  // In this very process, so that signals reach the server and nothing is left above it.
  process.argv.splice(1, 1, CLI, 'start', '--demo');
  await import(pathToFileURL(CLI).href);
});
