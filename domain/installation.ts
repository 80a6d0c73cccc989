import { type InstallationEvent, LOG_FORMAT } from '../contracts/installation.ts';
import type { Decider } from './decider.ts';

export interface Installation {
  id: string;
  format: number;
  /** The key in use. It differs from the first only after a restore under a new key. */
  keyId: string;
  isDemo: boolean;
  /** When the log was last filled from a backup. Nothing due before then is mailed unasked. */
  restored: { at: string; position: string } | null;
}

export const installationDecider: Decider<{ id: string }, Installation | null, InstallationEvent> =
  {
    initial: null,
    decide: ({ id }, state) =>
      state
        ? []
        : [{ type: 'InstallationCreated', data: { installationId: id, format: LOG_FORMAT } }],
    evolve(state, event) {
      if (event.type === 'InstallationCreated') {
        const { installationId: id, format } = event.data;
        return { id, format, keyId: event.keyId, isDemo: false, restored: null };
      }
      if (event.type === 'DemoSeeded') return state && { ...state, isDemo: true };
      const { keyId, at, position } = event;
      return state && { ...state, keyId, restored: { at, position } };
    },
  };
