// npm runs this on `npm install` in a clone, on `npm pack`, and on an install from a git URL.
import { existsSync } from 'node:fs';
import { main, tool } from './commands.js';
import { ensureInstalled } from './dependencies.js';
import { ensureBuilt } from './dist.js';

const { ALMANAC_INSTALLING, NODE_ENV, npm_command: command } = process.env;

// npm sets NODE_ENV under --omit=dev, where the build tools are unwanted.
const runtimeOnly = NODE_ENV === 'production' && command !== 'pack' && !existsSync(tool('tsc'));

// When one of our scripts is installing, it decides whether a build is needed.
if (!ALMANAC_INSTALLING && !runtimeOnly) {
  await main(async () => {
    await ensureInstalled();
    await ensureBuilt();
  });
}
