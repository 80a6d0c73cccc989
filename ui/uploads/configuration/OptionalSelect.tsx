import type { ReactElement } from 'react';
import { SelectInput, type SelectInputProps } from 'react-admin';

/** A select whose empty choice has a meaning, and shows it. The draft holds that choice as ''. */
export function OptionalSelect(props: SelectInputProps & { emptyText: string }): ReactElement {
  return (
    <SelectInput
      parse={(value: string) => value}
      slotProps={{ select: { displayEmpty: true } }}
      {...props}
    />
  );
}
