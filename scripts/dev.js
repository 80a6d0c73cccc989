// `npm run dev`: the demo from source, restarted on change, behind Vite's server for the UI.
import { main, run, tool } from './commands.js';
import { ensureInstalled } from './dependencies.js';

await main(async () => {
  await ensureInstalled();
  const stdio = ['ignore', 'inherit', 'inherit'];
  const server = ['cli/almanac.ts', 'start', '--demo', ...process.argv.slice(2)];
  await Promise.all([
    run(tool('tsx'), ['watch', '--clear-screen=false', ...server], { stdio }),
    run(tool('vite'), ['--config', 'ui/vite.config.ts', '--clearScreen', 'false'], { stdio }),
  ]);
});
