import { alpha, type Palette, type ThemeOptions } from '@mui/material';
import { rootStyle } from './palette.ts';

const LABEL = { transform: 'none', marginBottom: 6, fontSize: 13, fontWeight: 550 };

/** Buttons and inputs. Labels stand above their inputs and never float. */
export function controlStyles(palette: Palette): ThemeOptions['components'] {
  const outline = alpha(palette.text.primary, 0.24);
  const focusRing = { outline: `2px solid ${palette.primary.main}`, outlineOffset: 2 };
  return {
    MuiButtonBase: {
      defaultProps: { disableRipple: true },
      ...rootStyle({ '&.Mui-focusVisible': focusRing }),
    },
    MuiButton: {
      defaultProps: { disableElevation: true },
      ...rootStyle({
        minHeight: 36,
        paddingInline: 14,
        whiteSpace: 'nowrap',
        '& .MuiButton-icon > svg': { fontSize: 18 },
        variants: [
          { props: { size: 'small' }, style: { minHeight: 30, paddingInline: 10 } },
          {
            props: { variant: 'outlined', color: 'primary' },
            style: {
              color: palette.text.primary,
              borderColor: alpha(palette.text.primary, 0.18),
              backgroundColor: palette.background.paper,
              '&:hover': { borderColor: outline, backgroundColor: palette.background.subtle },
            },
          },
        ],
      }),
    },
    MuiIconButton: rootStyle({ borderRadius: 8 }),
    MuiTextField: { defaultProps: { size: 'small' } },
    // The contracts take empty text as '', which react-admin would make null.
    RaTextInput: {
      defaultProps: { fullWidth: true, helperText: false, parse: (text: string) => text },
    },
    RaSelectInput: {
      defaultProps: { fullWidth: true, helperText: false, margin: 'none' },
      ...rootStyle({ minWidth: 0 }),
    },
    RaSelectArrayInput: { defaultProps: { fullWidth: true, margin: 'none' } },
    RaAutocompleteInput: { defaultProps: { fullWidth: true, helperText: false, margin: 'none' } },
    RaBooleanInput: {
      defaultProps: { helperText: false, size: 'small' },
      ...rootStyle({
        '& .MuiFormControlLabel-root': { marginLeft: -4, gap: 6 },
        '& .MuiFormHelperText-root': { marginTop: 0, paddingLeft: 42 },
      }),
    },
    RaCheckboxGroupInput: {
      defaultProps: { helperText: false, margin: 'none' },
      ...rootStyle({
        overflowWrap: 'anywhere',
        '& .RaCheckboxGroupInput-label': { ...LABEL, color: palette.text.primary },
        '& .MuiFormControlLabel-root': { marginLeft: -4 },
        '& .MuiCheckbox-root': { width: 28, height: 28, marginRight: 4, borderRadius: 8 },
      }),
    },
    MuiFormControl: { defaultProps: { size: 'small' } },
    MuiInputLabel: {
      defaultProps: { shrink: true },
      ...rootStyle({
        ...LABEL,
        position: 'static',
        maxWidth: '100%',
        // react-admin's asterisk. Most fields are required, and the others say that they are not.
        '& [aria-hidden]': { display: 'none' },
        '&, &.Mui-focused, &.Mui-error': { color: palette.text.primary },
        '&.Mui-disabled': { color: palette.text.secondary },
      }),
    },
    MuiOutlinedInput: {
      styleOverrides: {
        root: {
          backgroundColor: palette.background.paper,
          '&.Mui-focused': { boxShadow: `0 0 0 3px ${alpha(palette.primary.main, 0.18)}` },
          '&.Mui-focused .MuiOutlinedInput-notchedOutline': { borderWidth: 1 },
          '&.Mui-disabled': { backgroundColor: palette.background.subtle },
        },
        input: { '&::placeholder': { color: palette.text.secondary, opacity: 0.85 } },
        notchedOutline: { top: 0, borderColor: outline, '& legend': { display: 'none' } },
      },
    },
    MuiFormHelperText: rootStyle({
      marginInline: 0,
      '&.Mui-disabled': { color: palette.text.secondary },
    }),
    MuiToggleButton: rootStyle({ color: palette.text.secondary }),
    MuiTabs: {
      defaultProps: { variant: 'scrollable', scrollButtons: false },
      ...rootStyle({ minHeight: 42, boxShadow: `inset 0 -1px ${palette.divider}` }),
    },
    MuiTab: rootStyle({
      minHeight: 42,
      minWidth: 0,
      padding: '8px 14px',
      '&.Mui-focusVisible': { outlineOffset: -2 },
    }),
    MuiLink: {
      defaultProps: { underline: 'hover' },
      ...rootStyle({ fontWeight: 550 }),
    },
  };
}
