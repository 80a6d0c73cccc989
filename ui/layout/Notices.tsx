import LockOutlined from '@mui/icons-material/LockOutlined';
import ReportProblemOutlined from '@mui/icons-material/ReportProblemOutlined';
import SearchOffOutlined from '@mui/icons-material/SearchOffOutlined';
import { Box, Button, Typography } from '@mui/material';
import type { ComponentType, ReactElement, ReactNode } from 'react';
import { CanAccess } from 'react-admin';
import { Link } from 'react-router';
import { messageOf } from '../../contracts/errors.ts';
import { IconTile } from '../components/IconTile.tsx';
import { PageTitle } from '../components/PageHeader.tsx';
import type { Tone } from '../components/StatusChip.tsx';

const BACK = (
  <Button variant="outlined" component={Link} to="/dashboard">
    Back to Dashboard
  </Button>
);

interface Props {
  title: string;
  message: string;
  icon: ReactNode;
  tone?: Tone;
  children?: ReactNode;
}

/** A page that only says why there is nothing to show, and offers a way on. */
function NoticePage(props: Props): ReactElement {
  const { title, message, icon, tone = 'error', children = BACK } = props;
  return (
    <Box sx={{ display: 'grid', justifyItems: 'center', textAlign: 'center', px: 2, pt: '18vh' }}>
      <PageTitle title={title} />
      <IconTile tone={tone} size={52}>
        {icon}
      </IconTile>
      <Typography variant="h1" sx={{ mt: 2.5 }}>
        {title}
      </Typography>
      <Typography sx={{ mt: 1, maxWidth: 480, color: 'text.secondary', overflowWrap: 'anywhere' }}>
        {message}
      </Typography>
      <Box sx={{ mt: 3, display: 'flex', gap: 1 }}>{children}</Box>
    </Box>
  );
}

export function NotFoundPage(props: { title?: string; message?: string }): ReactElement {
  const { title = 'Page Not Found', message = 'There is nothing at this address.' } = props;
  return <NoticePage title={title} message={message} icon={<SearchOffOutlined />} tone="neutral" />;
}

export function AccessDeniedPage(props: { message?: string }): ReactElement {
  const { message = "You don't have permission to access this page." } = props;
  return <NoticePage title="Access Denied" message={message} icon={<LockOutlined />} />;
}

/** Says Access Denied at the screen's own address, where react-admin would redirect. */
export function GuardedScreen(props: { Page: ComponentType; denied?: string }): ReactElement {
  return (
    <CanAccess action="list" accessDenied={<AccessDeniedPage message={props.denied} />}>
      <props.Page />
    </CanAccess>
  );
}

/** Takes the place of a screen that failed to render. */
export function CrashPage({ error }: { error: unknown }): ReactElement {
  return (
    <NoticePage
      title="Unexpected Application Error!"
      message={`This page could not be shown: ${messageOf(error)}`}
      icon={<ReportProblemOutlined />}
    >
      <Button variant="contained" onClick={() => location.reload()}>
        Reload
      </Button>
      <Button variant="outlined" href="/dashboard">
        Back to Dashboard
      </Button>
    </NoticePage>
  );
}
