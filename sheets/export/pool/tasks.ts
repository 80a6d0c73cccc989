import { csvRows, type CsvTask } from '../csv/rows.ts';
import { xlsxRows, type XlsxTask } from '../xlsx/rows.ts';
import { deflatePiece, type Deflated } from '../zip/deflate.ts';

export interface Inputs {
  csv: CsvTask;
  xlsx: XlsxTask;
}

export interface Outputs {
  csv: { bytes: Uint8Array };
  xlsx: Deflated;
}

export type TaskName = keyof Inputs;

/** The conversions of one batch of rows, the same in a worker and on the main thread. */
const TASKS: { [Name in TaskName]: (input: Inputs[Name]) => Outputs[Name] } = {
  csv: (input) => ({ bytes: csvRows(input) }),
  xlsx: (input) => deflatePiece(xlsxRows(input)),
};

export function runTask<Name extends TaskName>(name: Name, input: Inputs[Name]): Outputs[Name] {
  return TASKS[name](input);
}
