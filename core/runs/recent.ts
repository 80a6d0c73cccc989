// What each process keeps in memory for a few minutes, to spare work.
import { LRUCache } from 'lru-cache';
import type { Part } from '../../documents/document.ts';
import type { HeldRows } from '../../sheets/row-file/held.ts';
import type { Choices } from '../choices/choices.ts';
import type { OpenList } from '../splits/list.ts';
import type { RunValue } from './query-request.ts';

const BOUNDS = { maxSize: 64 * 1024 ** 2, ttl: 10 * 60_000, ttlAutopurge: true };

/** By row file. A part remembers its totals, pivot and chart, so a page costs no pass over all rows. */
export type RecentParts = LRUCache<string, Part>;

export function recentParts(): RecentParts {
  return new LRUCache(BOUNDS);
}

export interface PreviewRows extends HeldRows {
  /** The query has further rows. */
  isCut: boolean;
}

export interface RecentPreview {
  sections: PreviewRows[];
  /** With their labels. */
  parameters: RunValue[];
}

/** So that a change of layout in the editor costs no query. */
export type RecentPreviews = LRUCache<string, RecentPreview>;

export function recentPreviews(): RecentPreviews {
  return new LRUCache(BOUNDS);
}

/** So that typing in a list of choices costs no query. A run is checked against the database. */
export type RecentChoices = LRUCache<string, Choices>;

export function recentChoices(): RecentChoices {
  return new LRUCache({ ...BOUNDS, ttl: 60_000 });
}

/** By file: the recipients from the data of a delivery, so that its page costs only the new outcomes. */
export type RecentLists = LRUCache<string, OpenList>;

export function recentLists(): RecentLists {
  return new LRUCache(BOUNDS);
}

/** When each person's reading of each row file was last put on record. */
export type RecentViewings = LRUCache<string, { at: number; recorded: Promise<void> }>;

export function recentViewings(): RecentViewings {
  return new LRUCache({ max: 10_000 });
}
