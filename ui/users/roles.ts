import type { Role } from '../../contracts/users.ts';

export const ROLE_LABELS: Record<Role, string> = { admin: 'Admin', user: 'User' };
