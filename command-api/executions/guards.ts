import { mayCancel } from '../../contracts/access.ts';
import { forbidden, notFound } from '../../contracts/errors.ts';
import { authoriseReport } from '../../core/access/authorise.ts';
import { loadExecution } from '../../core/executions/commands.ts';
import type { Execution } from '../../domain/executions.ts';
import type { Guard } from '../http/route.ts';

export const onExecution: Guard<Execution> = {
  who: "Whoever may read the run's report",
  async check({ api, caller, id }) {
    const execution = await loadExecution(api, id);
    if (!execution) throw notFound('Execution');
    await authoriseReport(api, caller, { kind: 'instant_report', id: execution.reportId }, 'read', {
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
    if (!mayCancel(asking.caller.account, execution.startedById))
      throw forbidden('Only whoever started a run, or an administrator, can cancel it.');
    return execution;
  },
};
