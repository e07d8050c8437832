/**
 * The part of a guard that confinement uses. The questions are those of `src/api/sandbox.rs`.
 * @typedef {{ workspace: string, sandbox(question: { ask: string } & Record<string, unknown>): any }} Guard
 *
 * What a guard worked out for a call before it runs.
 * @typedef {{ needs?: { persistent?: boolean, cleared?: string[] }, hiddenFiles?: string[], unsaved?: string[], disposable?: string[] }} Prepared
 *
 * What the self-test has shown. Only the core reads it.
 * @typedef {{ runner?: string | null, problem?: string }} Report
 *
 * @typedef {{ proven: Record<string, boolean>, summary: string, details: string[] }} Status
 *
 * A command's sandbox, as `src/confine/runner` describes it.
 * @typedef {{ build: string[], mountPoints: string[], enter: [string[], string[]] }} View
 * @typedef {{ runner: string[], view: View | null, create: string[], withheld: object | null }} Tightened
 *
 * The host's side.
 * @typedef {{ mode: string, workspaceRoot: string }} Policy
 * @typedef {{ argv: string[] }} Confined
 * @typedef {(argv: string[], policy: Policy, signal?: AbortSignal) => Confined | Promise<Confined>} Confine
 */

export {};
