import { administrationMessages } from '../../contracts/administration.ts';
import { requires } from '../http/guards.ts';

export const allow = requires('administer', administrationMessages.denied);
