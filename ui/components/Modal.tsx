import {
  Dialog,
  DialogActions,
  DialogContent,
  type DialogProps,
  DialogTitle,
  Typography,
  useMediaQuery,
} from '@mui/material';
import type { ReactElement, ReactNode } from 'react';

export interface ModalProps {
  title: string;
  subtitle?: ReactNode;
  /** `xs` is a short question. The others fill a phone's screen. */
  size?: DialogProps['maxWidth'];
  onClose: () => void;
  actions: ReactNode;
  /** Stays in view above the content, however that is scrolled. */
  notice?: ReactNode;
  /** Makes the dialog a form, which a stray click beside it does not close. */
  asForm?: (body: ReactNode) => ReactNode;
  children: ReactNode;
}

/** A dialog that is open for as long as it is rendered. */
export function Modal(props: ModalProps): ReactElement {
  const { title, subtitle, size = 'sm', onClose, actions, notice, asForm, children } = props;
  const isPhone = useMediaQuery((theme) => theme.breakpoints.down('sm'));
  const isSmall = size === 'xs';
  const body = (
    <>
      <DialogTitle sx={{ pb: subtitle ? 0 : 1.5, overflowWrap: 'anywhere' }}>{title}</DialogTitle>
      {subtitle && (
        <Typography component="div" variant="body2" sx={{ px: 3, pb: 2, color: 'text.secondary' }}>
          {subtitle}
        </Typography>
      )}
      {notice}
      <DialogContent
        dividers={!isSmall}
        tabIndex={isSmall || asForm ? undefined : 0}
        sx={{
          display: 'flex',
          flexDirection: 'column',
          gap: 2,
          outlineOffset: -2,
          '& > *': { flexShrink: 0 },
          py: isSmall ? 0.5 : 2.5,
        }}
      >
        {children}
      </DialogContent>
      <DialogActions>{actions}</DialogActions>
    </>
  );
  return (
    <Dialog
      open
      fullWidth
      sx={{ '& .MuiDialog-paper > form': { display: 'contents' } }}
      maxWidth={size}
      fullScreen={isPhone && !isSmall}
      onClose={(event, cause) => {
        // The second half of the double click that opened the dialog lands on its backdrop.
        const isSecondClick = 'detail' in event && event.detail === 2;
        if (cause !== 'backdropClick' || !(asForm || isSecondClick)) onClose();
      }}
    >
      {asForm ? asForm(body) : body}
    </Dialog>
  );
}
