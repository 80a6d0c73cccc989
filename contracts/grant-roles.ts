// What a grant's level is called on each type of resource, and what it allows by access-rule.ts.
import type { TargetType, Terms } from './grants.ts';

export const ROLE_NAMES = {
  view: 'Can view',
  run: 'Can run',
  edit: 'Can edit',
  runAndEdit: 'Can run and edit',
  author: 'Can author',
  upload: 'Can upload',
  writeSql: 'Can write SQL',
} as const;

export interface GrantRole {
  name: string;
  allows: string;
  /** It lets its holder write SQL, alone or as one half of being an author. */
  givesSql: boolean;
}

function role(name: keyof typeof ROLE_NAMES, allows: string, givesSql = false): GrantRole {
  return { name: ROLE_NAMES[name], allows, givesSql };
}

type Roles = Record<Terms['accessLevel'] | 'runOnly', GrantRole>;

const EDITING = 'rewrite its SQL to read all of its data source, unless only admins may edit it';

const ON_REPORT: Roles = {
  read: role('view', 'See it and its past runs'),
  runOnly: role('run', 'See it and run it, but not change it'),
  write: role('edit', `Edit and delete it, and ${EDITING}`, true),
  execute: role('runAndEdit', `Run it. Also edit and delete it, and ${EDITING}`, true),
};

const SEE_UPLOAD = role('view', 'See it');
const UPLOAD = role('upload', 'Upload files into its table');
const RUN_IN_FOLDER = role('run', 'Run the reports and use the uploads in it and below it');
const WRITE_SQL = role(
  'writeSql',
  'Read all of it with SQL of their own, if they can also author in a folder',
  true,
);

const ROLES: Record<TargetType, Roles> = {
  auto_mail: ON_REPORT,
  instant_report: ON_REPORT,
  master_upload: { read: SEE_UPLOAD, write: SEE_UPLOAD, runOnly: UPLOAD, execute: UPLOAD },
  folder: {
    read: role('view', 'See all that is in it and below it, and past runs'),
    runOnly: RUN_IN_FOLDER,
    execute: RUN_IN_FOLDER,
    write: role(
      'author',
      'See all that is in it and below it. With a grant on a data source, also create, edit, run and delete reports there, with any SQL',
      true,
    ),
  },
  data_source: { read: WRITE_SQL, write: WRITE_SQL, runOnly: WRITE_SQL, execute: WRITE_SQL },
};

export function grantRoleOf(
  type: TargetType,
  { accessLevel, runOnly }: Pick<Terms, 'accessLevel' | 'runOnly'>,
): GrantRole {
  return ROLES[type][runOnly ? 'runOnly' : accessLevel];
}
