// The destinations themselves are read from the log. This is how they have fared.
import type { Destination as Presented } from '../contracts/destinations.ts';
import type { Destination } from '../domain/destinations.ts';
import type { Change, Projection } from './engine/projection.ts';
import type { ReadModels } from './engine/read-models.ts';

export type Outcomes = Pick<Presented, 'lastTest' | 'lastDelivery'>;

interface OutcomeRecord extends Outcomes {
  /** The version that gave it its present settings. A test of an earlier one says nothing. */
  settingsVersion: number;
}

const UNTRIED: OutcomeRecord = { lastTest: null, lastDelivery: null, settingsVersion: 1 };

function change(
  id: string,
  fieldsOf: (record: OutcomeRecord) => Partial<OutcomeRecord>,
): Change<OutcomeRecord>[] {
  return [{ id, apply: (record = UNTRIED) => ({ ...record, ...fieldsOf(record) }) }];
}

export const destinationOutcomes: Projection<OutcomeRecord> = {
  name: 'destinationOutcomes',
  version: 1,
  indexes: [],
  changes({ type, data, at }) {
    switch (type) {
      case 'DestinationUpdated':
        if (Object.keys(data.after).every((field) => field === 'name')) return [];
        return change(data.destinationId, () => ({
          lastTest: null,
          settingsVersion: data.version,
        }));
      case 'DestinationTested': {
        const lastTest = { at, outcome: data.outcome, error: data.error };
        return change(data.destinationId, ({ settingsVersion }) =>
          data.version < settingsVersion ? {} : { lastTest },
        );
      }
      case 'DeliveryDestinationAttempted': {
        const { deliveryId, reportName, status, error } = data;
        if (status === 'queued' || status === 'skipped') return [];
        const lastDelivery = { at, deliveryId, reportName, status, error };
        return change(data.destinationId, () => ({ lastDelivery }));
      }
      default:
        return [];
    }
  },
};

export async function outcomesOf(models: ReadModels, { id }: Destination): Promise<Outcomes> {
  const [record] = (await models.built()) ? await models.get(destinationOutcomes, [id]) : [];
  return record ?? UNTRIED;
}
