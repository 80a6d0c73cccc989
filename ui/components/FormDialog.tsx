import { Button } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { FieldValues } from 'react-hook-form';
import { refreshAll } from '../api/query-client.ts';
import {
  CheckedForm,
  type FormOptions,
  FormProblem,
  SubmitButton,
  useCheckedForm,
} from './CheckedForm.tsx';
import { Modal, type ModalProps } from './Modal.tsx';
import { DiscardDialog, KeepInput } from './UnsavedInput.tsx';

type Props<Values extends FieldValues, Body> = FormOptions<Values, Body> &
  Pick<ModalProps, 'title' | 'subtitle' | 'size' | 'onClose' | 'children'> & {
    submitLabel: string;
    /** False while the form lacks something that its inputs cannot give. */
    canSubmit?: boolean;
    cancelLabel?: string;
    /** Further buttons, before Cancel. They can read the form. */
    actions?: ReactNode;
  };

/**
 * A form in a dialog. Once `onSubmit` has succeeded, it closes and the screen reloads. Escape, Back
 * and closing the tab all ask before they drop a form that was changed.
 */
export function FormDialog<Values extends FieldValues, Body>(
  props: Props<Values, Body>,
): ReactElement {
  const { title, subtitle, size, onClose } = props;
  const [isAsking, setAsking] = useState(false);
  const form = useCheckedForm<Values, Body>({
    ...props,
    async onSubmit(body, values) {
      await props.onSubmit(body, values);
      onClose();
      refreshAll();
    },
  });

  const actions = (
    <>
      {props.actions}
      <Button variant="outlined" onClick={onClose}>
        {props.cancelLabel ?? 'Cancel'}
      </Button>
      <SubmitButton label={props.submitLabel} disabled={props.canSubmit === false} />
    </>
  );
  return (
    <>
      <Modal
        {...{ title, subtitle, size, actions }}
        notice={<FormProblem problem={form.problem} sx={{ mx: 3, mb: 2 }} />}
        asForm={(body) => <CheckedForm form={form}>{body}</CheckedForm>}
        onClose={() => (form.hasChanged() ? setAsking(true) : onClose())}
      >
        {props.children}
        <KeepInput hasChanged={form.hasChanged} />
      </Modal>
      {isAsking && <DiscardDialog onKeep={() => setAsking(false)} onDiscard={onClose} />}
    </>
  );
}
