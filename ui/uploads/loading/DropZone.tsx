import CloudUploadOutlined from '@mui/icons-material/CloudUploadOutlined';
import DescriptionOutlined from '@mui/icons-material/DescriptionOutlined';
import Box from '@mui/material/Box';
import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import { type DragEvent, type ReactElement, useState } from 'react';
import { FileInput } from '../FileInput.tsx';

interface Props {
  file: File | null;
  disabled: boolean;
  onFiles: (files: File[]) => void;
}

export function DropZone({ file, disabled, onFiles }: Props): ReactElement {
  const [hovering, setHovering] = useState(false);
  const Icon = file ? DescriptionOutlined : CloudUploadOutlined;

  function hover(event: DragEvent): void {
    event.preventDefault();
    setHovering(!disabled);
  }

  function drop(event: DragEvent): void {
    event.preventDefault();
    setHovering(false);
    if (!disabled) onFiles([...event.dataTransfer.files]);
  }

  return (
    <Stack
      direction={file ? 'row' : 'column'}
      onDragOver={hover}
      onDragLeave={() => setHovering(false)}
      onDrop={drop}
      sx={{
        position: 'relative',
        alignItems: 'center',
        textAlign: file ? 'left' : 'center',
        gap: file ? 2 : 1,
        p: file ? 2 : 4,
        border: '1.5px dashed',
        borderRadius: 1,
        borderColor: hovering ? 'primary.main' : 'text.disabled',
        bgcolor: hovering ? 'action.hover' : undefined,
        '&:hover': { borderColor: 'primary.main' },
        '&:has(:focus-visible)': { outline: '2px solid', outlineColor: 'primary.main' },
      }}
    >
      <Icon color="primary" fontSize="large" />
      <Box sx={{ minWidth: 0 }}>
        <Typography sx={{ fontWeight: 600, overflowWrap: 'anywhere' }}>
          {file ? file.name : 'Choose a file, or drag and drop it here'}
        </Typography>
        <Typography variant="body2" color="textSecondary">
          {file
            ? `${(file.size / 1024).toFixed(2)} KB · Click, or drag and drop, to choose another file`
            : 'Excel (.xlsx, .xls) or CSV, up to 10 MB'}
        </Typography>
      </Box>
      <FileInput label="Choose a file" disabled={disabled} onFile={(one) => onFiles([one])} />
    </Stack>
  );
}
