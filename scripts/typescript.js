// Runs one of the project's TypeScript programs, after installing the packages if need be.
import { main, run } from './commands.js';
import { ensureInstalled } from './dependencies.js';

await main(async () => {
  await ensureInstalled();
  await run(process.execPath, ['--import', 'tsx', ...process.argv.slice(2)]);
});
