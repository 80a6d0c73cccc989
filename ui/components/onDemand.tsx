import { type ComponentType, lazy, type ReactElement } from 'react';
import { messageOf } from '../../contracts/errors.ts';
import { untilReachable, watchingServer } from '../api/connection.ts';
import { hasUnsavedInput } from '../api/unsaved-input.ts';
import { Problem } from './States.tsx';

type Loader<Props> = () => Promise<{ default: ComponentType<Props> }>;

const RELOADED_AT = 'reloadedAt';
const RELOAD_PAUSE_MS = 10_000;

function NotLoaded(): ReactElement {
  return (
    <Problem remedy="Reload" onRemedy={() => location.reload()}>
      This part of the page could not be loaded.
    </Problem>
  );
}

/** A browser may remember a failed import by its address, which its error then names. */
function retry<Props>(load: Loader<Props>, error: unknown): ReturnType<Loader<Props>> {
  const [address] = new RegExp(`${location.origin}/\\S+\\.js`).exec(messageOf(error)) ?? [];
  return address ? import(/* @vite-ignore */ `${address}?retry=${Date.now()}`) : load();
}

/** Only a reload helps when code that it imports failed too, or Almanac was upgraded meanwhile. */
function reloadIfHarmless(): void {
  const wasJustReloaded = Date.now() - (history.state?.[RELOADED_AT] ?? 0) < RELOAD_PAUSE_MS;
  if (hasUnsavedInput.get() || wasJustReloaded) return;
  history.replaceState({ ...history.state, [RELOADED_AT]: Date.now() }, '');
  location.reload();
}

/**
 * `lazy`, for a component whose code may fail to load. It waits for the server, tries again, and
 * never takes the page around it down.
 */
export function onDemand<Props extends object>(load: Loader<Props>): ComponentType<Props> {
  return lazy(() =>
    watchingServer(load())
      .catch(async (error: unknown) => {
        await untilReachable();
        return retry(load, error);
      })
      .catch(() => {
        reloadIfHarmless();
        return { default: NotLoaded };
      }),
  );
}
