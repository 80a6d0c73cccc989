import type { Projection } from '../engine/projection.ts';
import { reviews } from './reviews.ts';
import { uses } from './uses.ts';

export const reviewProjections: Projection[] = [reviews, uses];
