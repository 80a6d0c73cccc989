import Alert from '@mui/material/Alert';
import Button from '@mui/material/Button';
import { type ReactElement, type ReactNode, useState } from 'react';
import { type FieldValues, FormProvider } from 'react-hook-form';
import { refreshAll } from '../api/query-client.ts';
import { DiscardDialog } from './DiscardDialog.tsx';
import { Modal, type ModalProps } from './Modal.tsx';
import { type FormOptions, ShownFields, useCheckedForm } from './useCheckedForm.ts';

type Props<Values extends FieldValues, Body> = FormOptions<Values, Body> &
  Pick<ModalProps, 'title' | 'subtitle' | 'size' | 'onClose' | 'children'> & {
    submitLabel: string;
    /** Colours the button as a warning. */
    destructive?: boolean;
    /** Further buttons, before Cancel. They can read the form. */
    actions?: ReactNode;
  };

/**
 * A form in a dialog. Once `onSubmit` has succeeded, it closes and the screen reloads. Escape asks
 * before it closes a form that was changed.
 */
export function FormDialog<Values extends FieldValues, Body>(
  props: Props<Values, Body>,
): ReactElement {
  const { title, subtitle, size, onClose, submitLabel } = props;
  const form = useCheckedForm<Values, Body>({
    ...props,
    async onSubmit(body, values) {
      await props.onSubmit(body, values);
      onClose();
      refreshAll();
    },
  });

  // The form's own `isDirty` misses the values that pickers and presets set.
  const [asOpened] = useState(() => JSON.stringify(props.defaultValues));
  const [isAsking, setAsking] = useState(false);
  function dismiss(): void {
    if (JSON.stringify(form.methods.getValues()) === asOpened) onClose();
    else setAsking(true);
  }

  const notice = form.problem && (
    <Alert severity="error" sx={{ mx: 3, mb: 2 }}>
      {form.problem}
    </Alert>
  );
  const actions = (
    <>
      {props.actions}
      <Button variant="outlined" onClick={onClose}>
        Cancel
      </Button>
      <Button
        type="submit"
        variant="contained"
        color={props.destructive ? 'error' : 'primary'}
        loading={form.isSubmitting}
      >
        {submitLabel}
      </Button>
    </>
  );
  return (
    <FormProvider {...form.methods}>
      <ShownFields value={form.shown}>
        <Modal
          {...{ title, subtitle, size, notice, actions }}
          onClose={dismiss}
          onSubmit={form.submit}
        >
          {props.children}
        </Modal>
        {isAsking && <DiscardDialog onKeep={() => setAsking(false)} onDiscard={onClose} />}
      </ShownFields>
    </FormProvider>
  );
}
