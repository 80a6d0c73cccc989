import BoltOutlined from '@mui/icons-material/BoltOutlined';
import CableOutlined from '@mui/icons-material/CableOutlined';
import GroupOutlined from '@mui/icons-material/GroupOutlined';
import HistoryOutlined from '@mui/icons-material/HistoryOutlined';
import OutboxOutlined from '@mui/icons-material/OutboxOutlined';
import ScheduleSendOutlined from '@mui/icons-material/ScheduleSendOutlined';
import SpaceDashboardOutlined from '@mui/icons-material/SpaceDashboardOutlined';
import StorageOutlined from '@mui/icons-material/StorageOutlined';
import UploadFileOutlined from '@mui/icons-material/UploadFileOutlined';
import VpnKeyOutlined from '@mui/icons-material/VpnKeyOutlined';
import type { SvgIconProps } from '@mui/material/SvgIcon';
import type { ComponentType } from 'react';
import { administrationMessages } from '../contracts/administration.ts';
import { auditMessages } from '../contracts/audit.ts';
import type { PublicConfig } from '../contracts/auth.ts';
import { grantMessages } from '../contracts/grants.ts';
import { userMessages } from '../contracts/users.ts';
import type { Audience } from './auth/useCurrentUser.ts';
import { lazyPage } from './layout/lazy-page.ts';

export interface Screen {
  path: string;
  /** Its entry in the menu. */
  label: string;
  Icon: ComponentType<SvgIconProps>;
  Page: ComponentType;
  audience: Audience;
  /** What everyone else is told. */
  denied?: string;
  /** Whether the menu lists it in this installation. By default it does. */
  isListed?: (config: PublicConfig) => boolean;
}

/** Every screen behind the sign-in, in the menu's order. Each loads when it is first opened. */
export const SCREENS: Screen[] = [
  {
    path: '/dashboard',
    label: 'Dashboard',
    Icon: SpaceDashboardOutlined,
    audience: 'everyone',
    Page: lazyPage(() => import('./dashboard/DashboardPage.tsx')),
  },
  {
    path: '/auto-mail',
    label: 'Auto Mail Reports',
    Icon: ScheduleSendOutlined,
    audience: 'everyone',
    Page: lazyPage(() => import('./reports/auto-mail/AutoMailPage.tsx')),
  },
  {
    path: '/instant-reports',
    label: 'Instant Reports',
    Icon: BoltOutlined,
    audience: 'everyone',
    Page: lazyPage(() => import('./reports/instant/InstantReportsPage.tsx')),
  },
  {
    path: '/master-upload',
    label: 'Master Upload',
    Icon: UploadFileOutlined,
    audience: 'everyone',
    Page: lazyPage(() => import('./uploads/UploadsPage.tsx')),
  },
  {
    path: '/users',
    label: 'User Management',
    Icon: GroupOutlined,
    audience: 'admins',
    denied: userMessages.denied,
    Page: lazyPage(() => import('./users/UsersPage.tsx')),
  },
  {
    path: '/access-control',
    label: 'Access Control',
    Icon: VpnKeyOutlined,
    audience: 'admins',
    denied: grantMessages.denied,
    Page: lazyPage(() => import('./access-control/AccessControlPage.tsx')),
  },
  {
    path: '/database',
    label: 'Database Admin',
    Icon: StorageOutlined,
    audience: 'admins',
    denied: administrationMessages.denied,
    Page: lazyPage(() => import('./database/DatabasePage.tsx')),
  },
  {
    path: '/data-sources',
    label: 'Data Sources',
    Icon: CableOutlined,
    audience: 'admins',
    denied: "You don't have permission to access data sources.",
    Page: lazyPage(() => import('./data-sources/DataSourcesPage.tsx')),
  },
  {
    path: '/outbox',
    label: 'Outbox',
    Icon: OutboxOutlined,
    audience: 'admins',
    denied: "You don't have permission to access the outbox.",
    isListed: (config) => config.mail === 'outbox',
    Page: lazyPage(() => import('./outbox/OutboxPage.tsx')),
  },
  {
    path: '/audit',
    label: 'Audit',
    Icon: HistoryOutlined,
    audience: 'auditors',
    denied: auditMessages.denied,
    Page: lazyPage(() => import('./audit/AuditPage.tsx')),
  },
];
