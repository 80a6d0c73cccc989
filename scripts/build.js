// `npm run build [-- server|ui]`
import { main } from './commands.js';
import { ensureInstalled } from './dependencies.js';
import { ensureBuilt } from './dist.js';

await main(async () => {
  const parts = process.argv.slice(2);
  await ensureInstalled();
  await ensureBuilt(parts.length > 0 ? parts : undefined);
});
