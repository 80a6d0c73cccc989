import { move, transferableSymbol, valueSymbol } from 'piscina';
import { runTask, type Inputs, type TaskName } from './tasks.ts';

export default function convert(task: { name: TaskName; input: Inputs[TaskName] }): unknown {
  const output = runTask(task.name, task.input);
  return move({ [valueSymbol]: output, [transferableSymbol]: [output.bytes.buffer] } as never);
}
