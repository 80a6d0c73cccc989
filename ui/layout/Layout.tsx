import { type ReactElement, type ReactNode, Suspense, useEffect } from 'react';
import { Layout as AdminLayout, Sidebar, type SidebarProps } from 'react-admin';
import { useLocation } from 'react-router';
import { RequireSignIn } from '../auth/RequireSignIn.tsx';
import { LoadingState } from '../components/States.tsx';
import { LeaveGuard } from '../components/UnsavedInput.tsx';
import { ConnectionBanner } from './ConnectionBanner.tsx';
import { CrashPage } from './Notices.tsx';
import { SideMenu } from './SideMenu.tsx';
import { TopBar } from './TopBar.tsx';

/** On a phone the sidebar is a dialog, which needs a name. */
function NamedSidebar(props: SidebarProps): ReactElement {
  return <Sidebar {...props} slotProps={{ paper: { 'aria-label': 'Menu' } }} />;
}

export function Layout({ children }: { children: ReactNode }): ReactElement {
  const { pathname } = useLocation();
  useEffect(() => void window.scrollTo(0, 0), [pathname]);
  return (
    <RequireSignIn>
      <AdminLayout
        appBarAlwaysOn
        appBar={TopBar}
        sidebar={NamedSidebar}
        menu={SideMenu}
        error={CrashPage}
      >
        <Suspense fallback={<LoadingState height="60vh" />}>{children}</Suspense>
      </AdminLayout>
      <LeaveGuard />
      <ConnectionBanner />
    </RequireSignIn>
  );
}
