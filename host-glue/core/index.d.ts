import type { Guard, Options } from './types.js';

export type * from './history.js';
export type { Call, Config, Explanation, Guard, Options, Outcome, Redaction, Verdict } from './types.js';

/** Rejects, naming the key, if a setting is wrong. */
export function createGuard(options?: Options): Promise<Guard>;
