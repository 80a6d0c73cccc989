import { forbidden, notFound } from '../../contracts/errors.ts';
import { type Execution, executionDecider, executionStream } from '../../core/executions.ts';
import { isId } from '../../core/resources.ts';
import { authoriseReport } from '../http/guards.ts';
import type { Guard } from '../http/route.ts';
import { mayCancel } from './present.ts';

export const onExecution: Guard<Execution> = {
  who: "Whoever may read the run's report",
  async check({ api, caller, id }) {
    const execution = isId(id)
      ? await api.journal.load(executionStream(id), executionDecider)
      : null;
    if (!execution) throw notFound('Execution');
    await authoriseReport({ api, caller, id: execution.reportId }, 'instant_report', 'read', {
      what: 'Execution',
      evenDeleted: true,
    });
    return execution;
  },
};

export const onOwnExecution: Guard<Execution> = {
  who: 'Whoever started the run, and admins',
  async check(asking) {
    const execution = await onExecution.check(asking);
    if (!mayCancel(asking.caller, execution))
      throw forbidden('Only whoever started a run, or an administrator, can cancel it.');
    return execution;
  },
};
