import { type ComponentType, lazy } from 'react';
import { probeServer, whenReachable } from '../api/connection.ts';

/** A page whose code loads on demand, and that waits if the server is down at that moment. */
export function lazyPage(load: () => Promise<{ default: ComponentType }>): ComponentType {
  return lazy(() =>
    load().catch(async (error: unknown) => {
      if (await probeServer()) throw error;
      await whenReachable();
      // Browsers remember a failed import until the document is reloaded.
      location.reload();
      return { default: () => null };
    }),
  );
}
