import '@fontsource-variable/inter/wght.css';
import type { ReactElement } from 'react';
import { Admin, CustomRoutes, Resource } from 'react-admin';
import {
  createBrowserRouter,
  Navigate,
  Route,
  RouterProvider,
  useSearchParams,
} from 'react-router';
import { dataProvider } from './api/data-provider.ts';
import { queryClient } from './api/query-client.ts';
import { authProvider } from './auth/auth-provider.ts';
import { SignedOutOnly } from './auth/AuthCard.tsx';
import { ForgotPasswordPage, ResetPasswordPage } from './auth/PasswordReset.tsx';
import { RegisterPage } from './auth/RegisterPage.tsx';
import { LoginPage } from './auth/SignIn.tsx';
import { i18nProvider } from './i18n.ts';
import { Layout } from './layout/Layout.tsx';
import { AccessDeniedPage, CrashPage, GuardedScreen, NotFoundPage } from './layout/Notices.tsx';
import { Notifications } from './layout/Notifications.tsx';
import { preferences } from './preferences.ts';
import { DashboardPage, SCREENS } from './screens.ts';
import { THEMES } from './theme/theme.ts';

const admin = (
  <Admin
    title="Almanac"
    dataProvider={dataProvider}
    authProvider={authProvider}
    i18nProvider={i18nProvider}
    queryClient={queryClient}
    store={preferences}
    theme={THEMES.light}
    darkTheme={THEMES.dark}
    layout={Layout}
    notification={Notifications}
    loginPage={LoginPage}
    authCallbackPage={false}
    accessDenied={AccessDeniedPage}
    catchAll={() => <NotFoundPage />}
    error={CrashPage}
    disableTelemetry
  >
    {SCREENS.map(({ resource, denied, Page, RecordPage, EditorPage }) => (
      <Resource
        key={resource}
        name={resource}
        recordRepresentation="name"
        list={<GuardedScreen Page={Page} denied={denied} />}
      >
        {RecordPage && (
          <Route path=":id" element={<GuardedScreen Page={RecordPage} denied={denied} />} />
        )}
        {EditorPage &&
          ['new', ':id/edit'].map((path) => (
            <Route key={path} path={path} element={<GuardedScreen Page={EditorPage} />} />
          ))}
      </Resource>
    ))}
    <CustomRoutes>
      <Route path="/" element={<Navigate to="/dashboard" replace />} />
      <Route path="/dashboard" element={<DashboardPage />} />
    </CustomRoutes>
    <CustomRoutes noLayout>
      <Route element={<SignedOutOnly />}>
        <Route path="/register" element={<RegisterPage />} />
        <Route path="/forgot-password" element={<ForgotPasswordPage />} />
      </Route>
      <Route path="/reset-password" element={<ResetPasswordPage />} />
    </CustomRoutes>
  </Admin>
);

/** react-admin fills every form from `?source=`. A link could so add a BCC that nobody sees. */
function WithoutPrefill(): ReactElement {
  const [search] = useSearchParams();
  if (!search.has('source')) return admin;
  const rest = new URLSearchParams([...search].filter(([name]) => name !== 'source'));
  return <Navigate to={{ search: rest.toString() }} replace />;
}

const router = createBrowserRouter([{ path: '*', element: <WithoutPrefill /> }]);

export function App(): ReactElement {
  // Dialogs that follow the address must close at once, not when React finds the time.
  return <RouterProvider router={router} useTransitions={false} />;
}
