/** `npm run stack [-- --temporary]`: runs the services until it is told to stop. */
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { startStack } from './stack.ts';

const KEPT_FOLDER = fileURLToPath(new URL('../../.stack', import.meta.url));

/** Settles with the reason if a service crashed, and with nothing on a request to stop. */
let end: (crash?: string) => void;
const ended = new Promise<string | undefined>((resolve) => (end = resolve));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => end());

async function main(): Promise<void> {
  const { values } = parseArgs({ options: { temporary: { type: 'boolean' } } });
  console.error('# Starting the services. The first run may download some of them.');
  const starting = startStack({ folder: values.temporary ? undefined : KEPT_FOLDER, onCrash: end });
  const stack = await Promise.race([starting, ended]);
  // Whatever has started so far is ended by its watchdog when we exit.
  if (typeof stack === 'string') throw new Error(stack);
  if (!stack) return;

  console.log(`# Event store: ${stack.eventStore.description}`);
  console.log(`# Kafka: ${stack.kafka.description}`);
  console.log(`# Inbox: ${stack.mailpit.webUrl}`);
  for (const [name, value] of Object.entries(stack.env)) console.log(`${name}=${value}`);
  console.log('stack ready');

  const crash = await ended;
  await stack.stop();
  if (crash) throw new Error(crash);
}

try {
  await main();
  process.exit(0);
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
