import type { Projection } from './engine/projection.ts';
import { grants } from './grants.ts';
import { reports } from './reports.ts';
import { uploads } from './uploads.ts';
import { users } from './users.ts';

export const ALL_PROJECTIONS: Projection[] = [users, grants, reports, uploads];
