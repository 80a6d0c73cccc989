// Who calls each route of routes.table.ts, and what each rule of that table lets them do.

/**
 * `read`, `write`, `execute` and `runOnly` hold that grant on one resource of each type. Those are in
 * a folder, and the rest hold grants only on the folder above it:
 * - `member` has `execute`, through a group that `formerMember` has left;
 * - `author` has `write`, and a grant on the data source, which `halfAuthor` lacks.
 */
export const CALLERS = [
  'anonymous',
  'deactivated',
  'noGrant',
  'formerMember',
  'auditor',
  'read',
  'halfAuthor',
  'write',
  'member',
  'runOnly',
  'execute',
  'author',
  'admin',
] as const;
export type Caller = (typeof CALLERS)[number];

const SIGNED_IN = CALLERS.slice(2);
const READERS = CALLERS.slice(CALLERS.indexOf('read'));
const EDITORS: Caller[] = ['write', 'execute', 'author', 'admin'];
const UPLOADERS: Caller[] = ['member', 'runOnly', 'execute', 'admin'];

interface Rule {
  allowed: readonly Caller[];
  /** Who gets 403 when not allowed. Any other signed-in caller gets 404, as if it did not exist. */
  told: readonly Caller[];
}

const RULES = {
  anyone: { allowed: CALLERS, told: [] },
  signedIn: { allowed: SIGNED_IN, told: [] },
  auditors: { allowed: ['auditor', 'admin'], told: SIGNED_IN },
  admins: { allowed: ['admin'], told: SIGNED_IN },
  authors: { allowed: ['author', 'admin'], told: SIGNED_IN },
  editors: { allowed: EDITORS, told: SIGNED_IN },
  read: { allowed: READERS, told: [] },
  write: { allowed: EDITORS, told: READERS },
  execute: { allowed: [...UPLOADERS, 'author'], told: READERS },
  upload: { allowed: UPLOADERS, told: READERS },
  readersButOnlyAdmins: { allowed: ['admin'], told: READERS },
  /** The run was started, and the batch uploaded, by `execute`. */
  starter: { allowed: ['execute', 'admin'], told: READERS },
  /** The run is `execute`'s, of a report that gives own rows. */
  ownRun: { allowed: ['execute', 'admin'], told: [] },
  /** Those who may rehearse ask for their own rehearsal, and the others for an admin's. */
  rehearser: { allowed: [...UPLOADERS, 'author'], told: [] },
  /** `read` is the reviewer, and the auditor opened the review. */
  reviewList: { allowed: ['auditor', 'read', 'admin'], told: SIGNED_IN },
  reviewReaders: { allowed: ['auditor', 'read', 'admin'], told: [] },
  reviewOpeners: { allowed: ['auditor', 'admin'], told: ['read'] },
  reviewer: { allowed: ['read'], told: ['auditor', 'admin'] },
  uploader: { allowed: ['execute', 'admin'], told: [] },
} satisfies Record<string, Rule>;

export type RuleName = keyof typeof RULES;

export function expectedOf(name: RuleName, success: number): Record<string, number> {
  const { allowed, told }: Rule = RULES[name];
  function statusOf(caller: Caller): number {
    if (allowed.includes(caller)) return success;
    if (!SIGNED_IN.includes(caller)) return 401;
    return told.includes(caller) ? 403 : 404;
  }
  return Object.fromEntries(CALLERS.map((caller) => [caller, statusOf(caller)]));
}
