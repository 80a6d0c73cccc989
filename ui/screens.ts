import BoltOutlined from '@mui/icons-material/BoltOutlined';
import CableOutlined from '@mui/icons-material/CableOutlined';
import FactCheckOutlined from '@mui/icons-material/FactCheckOutlined';
import GroupOutlined from '@mui/icons-material/GroupOutlined';
import GroupsOutlined from '@mui/icons-material/GroupsOutlined';
import HistoryOutlined from '@mui/icons-material/HistoryOutlined';
import OutboxOutlined from '@mui/icons-material/OutboxOutlined';
import PaletteOutlined from '@mui/icons-material/PaletteOutlined';
import ScheduleSendOutlined from '@mui/icons-material/ScheduleSendOutlined';
import ShareOutlined from '@mui/icons-material/ShareOutlined';
import StorageOutlined from '@mui/icons-material/StorageOutlined';
import UploadFileOutlined from '@mui/icons-material/UploadFileOutlined';
import VpnKeyOutlined from '@mui/icons-material/VpnKeyOutlined';
import type { SvgIconProps } from '@mui/material';
import type { ComponentType } from 'react';
import { administrationMessages } from '../contracts/administration.ts';
import { auditMessages } from '../contracts/audit.ts';
import type { PublicConfig } from '../contracts/auth.ts';
import { brandingMessages } from '../contracts/branding.ts';
import { grantMessages } from '../contracts/grants.ts';
import { groupMessages } from '../contracts/groups.ts';
import { userMessages } from '../contracts/users.ts';
import { onDemand } from './components/onDemand.tsx';

export interface Screen {
  /** As in api/resources.ts, which says who may open it. It is also the screen's path. */
  resource: string;
  Page: ComponentType;
  /** The page of one record, at `<resource>/<id>`. */
  RecordPage?: ComponentType;
  /** The page that makes a record at `<resource>/new`, and changes one at `<resource>/<id>/edit`. */
  EditorPage?: ComponentType;
  /** What those who may not open it are told. */
  denied?: string;
  menu?: {
    label: string;
    Icon: ComponentType<SvgIconProps>;
    /** Another screen, a tab of this one, that the entry stands for. */
    alsoFor?: string;
    /** Whether this installation lists it. By default it does. */
    isListed?: (config: PublicConfig) => boolean;
  };
}

export const DashboardPage = onDemand(() => import('./dashboard/DashboardPage.tsx'));
const ReportEditorPage = onDemand(() => import('./reports/editor/EditorPage.tsx'));

/** The screen of each resource, in the menu's order. Its code loads when it is first opened. */
export const SCREENS: Screen[] = [
  {
    resource: 'auto-mail',
    menu: { label: 'Auto Mail Reports', Icon: ScheduleSendOutlined },
    Page: onDemand(() => import('./reports/auto-mail/AutoMailList.tsx')),
    EditorPage: ReportEditorPage,
  },
  {
    resource: 'auto-mail/deliveries',
    Page: onDemand(() => import('./deliveries/DeliveryList.tsx')),
    RecordPage: onDemand(() => import('./deliveries/DeliveryPage.tsx')),
  },
  {
    resource: 'instant-reports',
    menu: { label: 'Instant Reports', Icon: BoltOutlined },
    Page: onDemand(() => import('./reports/instant/InstantReportList.tsx')),
    RecordPage: onDemand(() => import('./reports/page/ReportPage.tsx')),
    EditorPage: ReportEditorPage,
  },
  {
    resource: 'instant-reports/executions',
    Page: onDemand(() => import('./executions/ExecutionList.tsx')),
    RecordPage: onDemand(() => import('./executions/ExecutionPage.tsx')),
  },
  {
    resource: 'master-upload',
    menu: { label: 'Master Upload', Icon: UploadFileOutlined },
    Page: onDemand(() => import('./uploads/UploadList.tsx')),
  },
  {
    resource: 'users',
    menu: { label: 'User Management', Icon: GroupOutlined },
    denied: userMessages.denied,
    Page: onDemand(() => import('./users/UserList.tsx')),
  },
  {
    resource: 'groups',
    menu: { label: 'Groups', Icon: GroupsOutlined },
    denied: groupMessages.denied,
    Page: onDemand(() => import('./groups/GroupList.tsx')),
  },
  {
    resource: 'access-control',
    menu: { label: 'Access Control', Icon: VpnKeyOutlined },
    denied: grantMessages.denied,
    Page: onDemand(() => import('./grants/GrantList.tsx')),
  },
  {
    resource: 'database',
    menu: { label: 'Database Admin', Icon: StorageOutlined },
    denied: administrationMessages.denied,
    Page: onDemand(() => import('./administration/AdministrationPage.tsx')),
  },
  {
    resource: 'data-sources',
    menu: { label: 'Data Sources', Icon: CableOutlined },
    denied: "You don't have permission to access data sources.",
    Page: onDemand(() => import('./data-sources/DataSourceList.tsx')),
  },
  {
    resource: 'destinations',
    menu: { label: 'Delivery Setup', Icon: ShareOutlined, alsoFor: 'calendars' },
    denied: "You don't have permission to access destinations.",
    Page: onDemand(() => import('./destinations/DestinationList.tsx')),
  },
  {
    resource: 'calendars',
    denied: "You don't have permission to access calendars.",
    Page: onDemand(() => import('./calendars/CalendarList.tsx')),
  },
  {
    resource: 'branding',
    menu: { label: 'Branding', Icon: PaletteOutlined },
    denied: brandingMessages.denied,
    Page: onDemand(() => import('./branding/BrandingPage.tsx')),
  },
  {
    resource: 'outbox',
    menu: { label: 'Outbox', Icon: OutboxOutlined, isListed: ({ mail }) => mail === 'outbox' },
    denied: "You don't have permission to access the outbox.",
    Page: onDemand(() => import('./outbox/OutboxList.tsx')),
  },
  {
    resource: 'audit',
    menu: { label: 'Audit', Icon: HistoryOutlined },
    denied: auditMessages.denied,
    Page: onDemand(() => import('./audit/AuditPage.tsx')),
  },
  {
    resource: 'reviews',
    menu: { label: 'Access Reviews', Icon: FactCheckOutlined },
    Page: onDemand(() => import('./reviews/ReviewList.tsx')),
    RecordPage: onDemand(() => import('./reviews/ReviewPage.tsx')),
  },
];
