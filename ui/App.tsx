import type { ReactElement } from 'react';
import { CoreAdmin, CustomRoutes, memoryStore } from 'react-admin';
import { BrowserRouter, Navigate, Route } from 'react-router';
import { dataProvider } from './api/data-provider.ts';
import { queryClient } from './api/query-client.ts';
import { ForgotPasswordPage } from './auth/ForgotPasswordPage.tsx';
import { LoginPage } from './auth/LoginPage.tsx';
import { RegisterPage } from './auth/RegisterPage.tsx';
import { ResetPasswordPage } from './auth/ResetPasswordPage.tsx';
import { CrashPage } from './layout/CrashPage.tsx';
import { GuardedScreen } from './layout/GuardedScreen.tsx';
import { Layout } from './layout/Layout.tsx';
import { NotFoundPage } from './layout/NotFoundPage.tsx';
import { SCREENS } from './screens.ts';
import { AppTheme } from './theme/AppTheme.tsx';

/** react-admin would otherwise keep its preferences in the browser's storage. */
const store = memoryStore();

export function App(): ReactElement {
  return (
    <AppTheme>
      {/* Dialogs that follow the address must close at once, not when React finds the time. */}
      <BrowserRouter useTransitions={false}>
        <CoreAdmin
          dataProvider={dataProvider}
          queryClient={queryClient}
          store={store}
          layout={Layout}
          loginPage={LoginPage}
          catchAll={NotFoundPage}
          error={CrashPage}
          disableTelemetry
        >
          <CustomRoutes noLayout>
            <Route path="/register" element={<RegisterPage />} />
            <Route path="/forgot-password" element={<ForgotPasswordPage />} />
            <Route path="/reset-password" element={<ResetPasswordPage />} />
          </CustomRoutes>
          <CustomRoutes>
            <Route path="/" element={<Navigate to="/dashboard" replace />} />
            {SCREENS.map((screen) => (
              <Route
                key={screen.path}
                path={`${screen.path}/*`}
                element={<GuardedScreen key={screen.path} screen={screen} />}
              />
            ))}
          </CustomRoutes>
        </CoreAdmin>
      </BrowserRouter>
    </AppTheme>
  );
}
