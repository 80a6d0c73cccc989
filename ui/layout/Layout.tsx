import type { ReactElement, ReactNode } from 'react';
import { RequireSignIn } from '../auth/RequireSignIn.tsx';
import { ConnectionBanner } from './ConnectionBanner.tsx';
import { Frame } from './Frame.tsx';
import { Toasts } from './Toasts.tsx';

export function Layout({ children }: { children: ReactNode }): ReactElement {
  return (
    <RequireSignIn>
      <Frame>{children}</Frame>
      <Toasts />
      <ConnectionBanner />
    </RequireSignIn>
  );
}
