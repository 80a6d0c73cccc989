import { Alert, Button, Card } from '@mui/material';
import { type ReactElement, type ReactNode, useRef, useState } from 'react';
import { type RaRecord, useRefresh } from 'react-admin';
import { failureMessage, isRefusal } from '../api/api-error.ts';
import { ConfirmDialog } from '../components/ConfirmDialog.tsx';
import { formatNumber } from '../components/format.ts';
import { Modal } from '../components/Modal.tsx';
import { Row, Rows, TwoLines } from '../components/Rows.tsx';
import { StatusChip } from '../components/StatusChip.tsx';

interface Result {
  /** `unknown` is a failure after which the change may or may not have been made. */
  status: 'done' | 'refused' | 'unknown';
  why?: string;
}

interface Props<T> {
  title: string;
  message: string;
  confirmLabel: string;
  /** What a record is once the action has succeeded, such as "Revoked". */
  doneLabel: string;
  destructive?: boolean;
  records: T[];
  nameOf: (record: T) => string;
  act: (record: T, reason?: string) => Promise<unknown>;
  /** Shown below the outcome, for the records that were changed. */
  followUp?: (done: T[]) => ReactNode;
  onClose: () => void;
}

async function resultOf(action: Promise<unknown>): Promise<Result> {
  try {
    await action;
    return { status: 'done' };
  } catch (error) {
    if (isRefusal(error)) return { status: 'refused', why: error.message };
    return { status: 'unknown', why: `It may or may not have happened. ${failureMessage(error)}` };
  }
}

/** Asks, then acts on one record after the other, and tells what became of each. */
export function BulkDialog<T extends RaRecord>(props: Props<T>): ReactElement {
  const { title, doneLabel, records, nameOf, act, followUp, onClose, ...question } = props;
  const refresh = useRefresh();
  const [stage, setStage] = useState<'asking' | 'running' | 'finished'>('asking');
  const [results, setResults] = useState<Result[]>([]);
  // The confirmation closes itself once it is answered, and the outcome has to stay.
  const isConfirmed = useRef(false);

  async function run(reason?: string): Promise<void> {
    isConfirmed.current = true;
    setStage('running');
    for (const record of records) {
      const result = await resultOf(act(record, reason));
      setResults((earlier) => [...earlier, result]);
      if (result.status === 'unknown') break;
    }
    setStage('finished');
    refresh();
  }

  function chipOf(result: Result | undefined): ReactElement {
    if (result?.status === 'done') return <StatusChip status="success" label={doneLabel} />;
    if (result?.status === 'refused') return <StatusChip status="error" label="Refused" />;
    if (result) return <StatusChip status="warning" label="Unknown" />;
    return <StatusChip status="skipped" label={stage === 'running' ? 'Waiting' : 'Not tried'} />;
  }

  const rows = (
    <Card>
      <Rows>
        {records.map((record, index) => (
          <Row key={record.id}>
            <TwoLines main={nameOf(record)} note={results[index]?.why} />
            {stage !== 'asking' && chipOf(results[index])}
          </Row>
        ))}
      </Rows>
    </Card>
  );
  if (stage === 'asking') {
    return (
      <ConfirmDialog
        {...question}
        askReason
        title={title}
        onConfirm={(reason) => void run(reason)}
        onClose={() => isConfirmed.current || onClose()}
      >
        {rows}
      </ConfirmDialog>
    );
  }

  const isFinished = stage === 'finished';
  const done = records.filter((_, index) => results[index]?.status === 'done');
  const severity = done.length === records.length ? 'success' : 'warning';
  const summary = (
    <Alert severity={isFinished ? severity : 'info'} sx={{ mx: 3, mb: 2 }}>
      {doneLabel} {formatNumber(done.length)} of {formatNumber(records.length)}
      {isFinished ? '.' : '…'}
    </Alert>
  );
  const ok = (
    <Button variant="contained" loading={!isFinished} onClick={onClose}>
      OK
    </Button>
  );
  return (
    <Modal title={title} notice={summary} actions={ok} onClose={() => isFinished && onClose()}>
      {rows}
      {isFinished && followUp?.(done)}
    </Modal>
  );
}
