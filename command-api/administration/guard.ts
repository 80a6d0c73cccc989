import { administrationMessages } from '../../contracts/administration.ts';
import { admins } from '../http/guards.ts';

export const allow = admins(administrationMessages.denied);
