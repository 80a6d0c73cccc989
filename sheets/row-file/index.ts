export { addressKey, BurstColumnError, countByAddress, filterByAddress } from './by-address.ts';
export { RowFileError } from './format.ts';
export { rowStreamFrom } from './from-cells.ts';
export { readPage, type PageRange } from './page.ts';
export { readRowFile } from './read.ts';
export { workbookWarnings } from './warnings.ts';
export { writeRowFile, type RowFileSummary, type RowFileWriter } from './write.ts';
