import SearchOffOutlined from '@mui/icons-material/SearchOffOutlined';
import Button from '@mui/material/Button';
import type { ReactElement } from 'react';
import { Link } from 'react-router';
import { NoticePage } from './NoticePage.tsx';

export function NotFoundPage(): ReactElement {
  return (
    <NoticePage
      title="Page Not Found"
      message="There is nothing at this address."
      icon={<SearchOffOutlined />}
      tone="neutral"
    >
      <Button variant="outlined" component={Link} to="/dashboard">
        Back to Dashboard
      </Button>
    </NoticePage>
  );
}
