// The levels of a grant in plain words, as sharing offers them.
import { ROLE_NAMES } from '../../../contracts/grant-roles.ts';
import type { PersonWithAccess, TargetType } from '../../../contracts/grants.ts';
import { isReport, isRunOnly, type Level } from '../terms.ts';

export interface Role extends Level {
  label: string;
  help: string;
}

const READ = { accessLevel: 'read', runOnly: false } as const;
const WRITE = { accessLevel: 'write', runOnly: false } as const;
const EXECUTE = { accessLevel: 'execute', runOnly: false } as const;
const RUN = { accessLevel: 'execute', runOnly: true } as const;

const ADMINS_EDIT =
  'Only administrators edit a report that is locked, is split by recipient, gives own rows or has ' +
  'its formula guard off, whatever was granted.';

const EDITING = `Editing includes its SQL, which can read all of its data source. ${ADMINS_EDIT}`;

const ON_REPORT: [Role, ...Role[]] = [
  { ...RUN, label: ROLE_NAMES.run, help: 'See it and run it, but not change it.' },
  { ...READ, label: ROLE_NAMES.view, help: 'See it and its past runs, but not run it.' },
  { ...WRITE, label: ROLE_NAMES.edit, help: `Edit and delete it, but not run it. ${EDITING}` },
  { ...EXECUTE, label: ROLE_NAMES.runAndEdit, help: `Run, edit and delete it. ${EDITING}` },
];

/** The first of each is the default. */
export const ROLES: Record<TargetType, [Role, ...Role[]]> = {
  auto_mail: ON_REPORT,
  instant_report: ON_REPORT,
  master_upload: [
    { ...EXECUTE, label: ROLE_NAMES.upload, help: 'Upload files. Only administrators edit it.' },
    { ...READ, label: ROLE_NAMES.view, help: 'See it, but not upload files.' },
  ],
  folder: [
    {
      ...RUN,
      label: ROLE_NAMES.run,
      help: 'Run the reports and use the uploads in this folder and below it, but not change them.',
    },
    {
      ...READ,
      label: ROLE_NAMES.view,
      help: 'See what is in this folder and below it, and past runs.',
    },
    {
      ...WRITE,
      label: ROLE_NAMES.author,
      help: 'Create, edit, run and delete reports here and below, on the data sources they are granted.',
    },
  ],
  data_source: [
    {
      ...READ,
      label: ROLE_NAMES.writeSql,
      help: 'In the folders where they can author. Their SQL can read all of this data source.',
    },
  ],
};

export function roleNamed(type: TargetType, label: string): Role {
  return ROLES[type].find((role) => role.label === label) ?? ROLES[type][0];
}

/** A level that sharing does not offer, such as `write` on an upload, gives what `read` does. */
export function roleOf(resourceType: TargetType, level: Level): Role {
  const runOnly = isRunOnly({ ...level, resourceType });
  const roles = ROLES[resourceType];
  return (
    roles.find((role) => role.accessLevel === level.accessLevel && role.runOnly === runOnly) ??
    roleNamed(resourceType, ROLE_NAMES.view)
  );
}

/** What they can in fact do, which is less than was granted on a report that only admins edit. */
export function roleReached(type: TargetType, person: PersonWithAccess): Role {
  if (type === 'folder' && person.paths.some(({ asAuthor }) => asAuthor))
    return roleOf(type, WRITE);
  if (!isReport(type) || person.canEdit) return roleOf(type, person);
  return roleOf(type, person.accessLevel === 'execute' ? RUN : READ);
}
