import type { Permission } from '../../contracts/access.ts';

/** A permission of the shared policy, or anyone who is signed in. */
export type Rule = Permission | 'everyone';

export interface ResourceDefinition {
  /** Its path below /api. */
  path: string;
  /** Who may open it. The server still leaves out the records that they have no grant for. */
  read: Rule;
  /** Who may create a record, and change one that has no `can` of its own. Without it, nobody. */
  write?: Rule;
  /** Its requests may replay the log or wait for a database, and so have no time limit. */
  isSlow?: boolean;
}

/** A resource is named after the path of its page, because react-admin routes it there. */
const DEFINITIONS: Record<string, ResourceDefinition> = {
  'auto-mail': { path: '/reports/auto-mail', read: 'everyone', write: 'createReports' },
  'auto-mail/deliveries': { path: '/reports/deliveries', read: 'everyone' },
  'instant-reports': { path: '/reports/instant', read: 'everyone', write: 'createReports' },
  'instant-reports/executions': { path: '/reports/executions', read: 'everyone' },
  rehearsals: { path: '/reports/rehearsals', read: 'everyone', isSlow: true },
  'master-upload': { path: '/uploads', read: 'everyone', write: 'configureUploads', isSlow: true },
  users: { path: '/admin/users', read: 'manageUsers', write: 'manageUsers' },
  groups: { path: '/admin/groups', read: 'manageGroups', write: 'manageGroups' },
  leavers: { path: '/admin/leavers', read: 'manageUsers' },
  folders: { path: '/folders', read: 'everyone', write: 'manageFolders' },
  shares: { path: '/admin/shares', read: 'manageGrants', write: 'manageGrants' },
  'access-control': { path: '/admin/access', read: 'manageGrants', write: 'manageGrants' },
  database: { path: '/admin', read: 'administer', write: 'administer' },
  'data-sources': {
    path: '/admin/data-sources',
    read: 'manageDataSources',
    write: 'manageDataSources',
  },
  calendars: { path: '/admin/calendars', read: 'manageCalendars', write: 'manageCalendars' },
  calendarNames: { path: '/calendars', read: 'everyone' },
  destinations: {
    path: '/admin/destinations',
    read: 'manageDestinations',
    write: 'manageDestinations',
  },
  branding: { path: '/admin/branding', read: 'manageBranding', write: 'manageBranding' },
  outbox: { path: '/admin/outbox', read: 'readOutbox' },
  reviews: { path: '/audit/reviews', read: 'everyone', write: 'openReviews', isSlow: true },
  audit: { path: '/audit', read: 'readAudit', isSlow: true },
};

/** A longer name belongs to the resource that it starts with: `database/logs` is /admin/logs. */
export function definitionOf(resource: string): ResourceDefinition | undefined {
  const found = Object.entries(DEFINITIONS).findLast(([name]) =>
    `${resource}/`.startsWith(`${name}/`),
  );
  if (!found) return undefined;
  const [name, definition] = found;
  return { ...definition, path: definition.path + resource.slice(name.length) };
}

/** Where a resource, or one record of it, is below /api. */
export function apiPath(resource: string, id?: string | number): string {
  const path = definitionOf(resource)?.path;
  if (!path) throw new Error(`There is no resource named ${resource}`);
  return id === undefined ? path : `${path}/${encodeURIComponent(id)}`;
}
