import { z } from 'zod';
import { attributes, attributesInput } from './attributes.ts';
import type { EventOf } from './envelope.ts';
import { changeOf, instant, line, reason, version, visibleLine } from './fields.ts';
import { MIN_PASSWORD_LENGTH } from './limits.ts';

export const userMessages = {
  allRequired: 'All fields are required',
  allButPasswordRequired: 'All fields except password are required',
  usernameTaken: 'Username already exists',
  emailTaken: 'Email already exists',
  invalidEmail: 'Please enter a valid email address',
  shortPassword: `Password must be at least ${MIN_PASSWORD_LENGTH} characters long`,
  deleteSelf: 'You cannot delete your own account',
  lastAdmin: 'The last active administrator cannot be deleted, demoted or deactivated',
  changedMeanwhile: 'The account was deactivated or given another password meanwhile',
  denied: "You don't have permission to access user management.",
};

export const role = z.enum(['admin', 'user']);
export type Role = z.infer<typeof role>;

const profile = z.object({
  username: z.string(),
  email: z.string(),
  firstName: z.string(),
  lastName: z.string(),
  role,
  isAuditor: z.boolean(),
  /** Their own. Those of their groups count too. */
  attributes,
});
export type Profile = z.infer<typeof profile>;

const about = { userId: z.string(), username: z.string() };
/** `version` is the account's after the event. Events of one command share it. */
const edit = { ...about, version, reason: z.string().optional() };

export const userEvents = {
  UserCreated: profile.extend({
    userId: z.string(),
    isActive: z.boolean(),
    /** Names the password's hash in the vault. `null` until the owner sets one through a link. */
    credentialId: z.string().nullable(),
    via: z.enum(['admin', 'registration', 'setup']),
  }),
  UserUpdated: z.object({ ...edit, ...changeOf(profile) }),
  UserActivated: z.object(edit),
  /** Ends the account's sign-ins. Its grants stay, and count again if it is activated. */
  UserDeactivated: z.object(edit),
  /** Ends the account's sign-ins. */
  PasswordChanged: z.object({
    ...edit,
    credentialId: z.string(),
    via: z.enum(['admin', 'self', 'reset']),
  }),
  /** Frees the username and address, but never the number. */
  UserDeleted: z.object({ ...about, reason: z.string().optional() }),
};
export type UserEvent = EventOf<typeof userEvents>;

/** Version 1 of `UserCreated` has no attributes. */
export function withAttributes(data: unknown): unknown {
  return { ...(data as object), attributes: {} };
}

export const user = profile.extend({
  id: z.string(),
  userId: z.string(),
  isActive: z.boolean(),
  /** Registered, and not yet activated by an admin. */
  awaitsApproval: z.boolean(),
  createdAt: instant,
  lastLogin: instant.nullable(),
  passwordSetAt: instant.nullable(),
  version,
});
export type User = z.infer<typeof user>;

/** A user as admins see them. */
export const managedUser = user.extend({
  /** Until when some client address is refused, for too many failed sign-ins as this user. */
  lockedUntil: instant.nullable(),
  groups: z.array(z.object({ id: z.string(), name: z.string() })),
});
export type ManagedUser = z.infer<typeof managedUser>;

export const userStats = z.object({ total: z.number(), active: z.number(), admins: z.number() });
export type UserStats = z.infer<typeof userStats>;

export function emailInput(missing: string): z.ZodString {
  return line(missing, 254).regex(
    /^[^\s@,;:<>"()[\]\\]+@[^\s@,;:<>"()[\]\\]+$/,
    userMessages.invalidEmail,
  );
}

export function passwordInput(missing: string): z.ZodString {
  return z
    .string({ error: missing })
    .min(1, { error: missing, abort: true })
    .min(MIN_PASSWORD_LENGTH, userMessages.shortPassword)
    .max(1024);
}

type IdentityInput = Record<'username' | 'email' | 'firstName' | 'lastName', z.ZodString>;

export function identityInput(missing: string): IdentityInput {
  return {
    username: visibleLine(missing, 100),
    email: emailInput(missing),
    firstName: line(missing, 100),
    lastName: line(missing, 100),
  };
}

export const createUser = z.object({
  ...identityInput(userMessages.allRequired),
  password: passwordInput(userMessages.allRequired),
  role: role.default('user'),
  isAuditor: z.boolean().default(false),
  isActive: z.boolean().default(true),
  attributes: attributesInput.default({}),
});

export const updateUser = z
  .object({
    ...identityInput(userMessages.allButPasswordRequired),
    /** Blank keeps the current one. */
    password: z.preprocess(
      (value) => (value === '' || value === null ? undefined : value),
      passwordInput(userMessages.shortPassword).optional(),
    ),
    role,
    isAuditor: z.boolean(),
    isActive: z.boolean(),
    attributes: attributesInput,
    reason,
    version,
  })
  .partial();

/** Usernames and addresses are the same whatever their letter case or Unicode form. */
export function identityKey(text: string): string {
  return text.trim().normalize('NFKC').toLowerCase();
}

export function userIdOf(number: number): string {
  return `USR${String(number).padStart(4, '0')}`;
}

export function fullName(person: Pick<Profile, 'firstName' | 'lastName'>): string {
  return `${person.firstName} ${person.lastName}`;
}
