import { alpha, Box, Card, Stack, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-admin';
import type { FieldValues } from 'react-hook-form';
import { Navigate, Outlet, useLocation } from 'react-router';
import { useObserved } from '../api/observable.ts';
import { session } from '../api/session.ts';
import {
  CheckedForm,
  type FormOptions,
  FormProblem,
  SubmitButton,
  useCheckedForm,
} from '../components/CheckedForm.tsx';
import { PageTitle } from '../components/PageHeader.tsx';
import { Brand } from '../layout/Brand.tsx';
import { ConnectionBanner } from '../layout/ConnectionBanner.tsx';

interface Props {
  title: string;
  subtitle: ReactNode;
  /** Below the card. */
  footer?: ReactNode;
  children?: ReactNode;
}

/** The page around each form that is used before signing in. */
export function AuthCard({ title, subtitle, footer, children }: Props): ReactElement {
  return (
    <Stack
      component="main"
      sx={({ palette }) => ({
        alignItems: 'center',
        justifyContent: 'center',
        gap: 3,
        minHeight: '100dvh',
        p: 2,
        pb: '8vh',
        backgroundImage: `radial-gradient(90% 60% at 50% 0, ${alpha(palette.primary.main, 0.12)}, transparent)`,
      })}
    >
      <PageTitle title={title} />
      <Brand size={36} />
      <Card sx={{ display: 'grid', gap: 2.5, width: '100%', maxWidth: 420, p: { xs: 3, sm: 4 } }}>
        <div aria-live="polite">
          <Typography variant="h1" sx={{ fontSize: 21 }}>
            {title}
          </Typography>{' '}
          <Typography sx={{ mt: 0.75, color: 'text.secondary', overflowWrap: 'anywhere' }}>
            {subtitle}
          </Typography>
        </div>
        {children}
      </Card>
      {footer && <Box sx={{ typography: 'body2', color: 'text.secondary' }}>{footer}</Box>}
      <ConnectionBanner />
    </Stack>
  );
}

export function AuthLink({ to, children }: { to: string; children: ReactNode }): ReactElement {
  return (
    <Link to={to} underline="always" sx={{ fontSize: 13.5 }}>
      {children}
    </Link>
  );
}

type FormProps<Values extends FieldValues, Body> = FormOptions<Values, Body> & {
  submitLabel: string;
  children: ReactNode;
};

export function AuthForm<Values extends FieldValues, Body>(
  props: FormProps<Values, Body>,
): ReactElement {
  const form = useCheckedForm(props);
  return (
    <CheckedForm form={form}>
      <Box sx={{ display: 'grid', gap: 2 }}>
        <FormProblem problem={form.problem} />
        {props.children}
        <SubmitButton label={props.submitLabel} sx={{ minHeight: 40, mt: 0.5 }} />
      </Box>
    </CheckedForm>
  );
}

/** Sends whoever is signed in to the dashboard, or to the link that led them to the sign-in. */
export function SignedOutOnly({ children = <Outlet /> }: { children?: ReactNode }): ReactNode {
  const current = useObserved(session);
  const link: unknown = useLocation().state;
  if (!current) return children;
  return <Navigate to={typeof link === 'string' ? link : '/dashboard'} replace />;
}
