// What the Keeper is asked and what it answers. Paths in changes are relative to the workspace, or start with `~/` or `/`.

/** Which changes are meant. With nothing set, those of the last operation that is not undone. */
export interface Selection {
  operation?: number;
  /** A turn of `session`, or else of the latest session that has such a turn. */
  turn?: number | 'last';
  /** Everything since a checkpoint, by its name or id. */
  to?: string | number;
  /** Narrows the others to a file or folder. Alone, it means the last change there. */
  path?: string;
  session?: string;
}

export interface RestoreOptions {
  dryRun?: boolean;
  /** Leaves the paths in conflict as they are, and restores the rest. */
  skipConflicts?: boolean;
  /** Overwrites the paths in conflict. Redo brings back what they held. */
  force?: boolean;
}

export interface Problem {
  path: string;
  /** Completes a sentence that starts with the path. */
  reason: string;
}

export interface Restoration {
  /** All that was asked for is back, or would be in a dry run. */
  ok: boolean;
  dryRun: boolean;
  /** Conflicts stopped it before anything was written. */
  blocked: boolean;
  /** Its own entry in the history, if it wrote anything. */
  operation: number | null;
  reverts: number[];
  restored: { path: string; action: 'restored' | 'recreated' | 'removed' | 'merged'; inGit: boolean }[];
  conflicts: Problem[];
  failed: Problem[];
  /** Left alone on purpose, such as changes whose author is uncertain. */
  kept: Problem[];
}

export type ChangeKind = 'created' | 'modified' | 'deleted';

export interface Operation {
  id: number;
  kind: 'call' | 'outside' | 'checkpoint' | 'undo' | 'redo';
  session: string | null;
  turn: number | null;
  tool: string;
  summary: string;
  beganMs: number;
  running: boolean;
  interrupted: boolean;
  background: boolean;
  failure: string | null;
  undone: boolean;
  reverts: number[];
  changes: { path: string; change: ChangeKind; uncertain: boolean; inGit: boolean; hidden: boolean }[];
}

/** A line of the audit log. */
export interface AuditEntry {
  v: number;
  ts: string;
  sessionId: string | null;
  turn?: number;
  tool: string;
  args: unknown;
  /** Some of `args` or `targetPaths` is left out. */
  truncated?: true;
  category: string;
  decision: 'allow' | 'deny' | 'ask';
  rule: string;
  reason: string;
  targetPaths: string[];
  snapshotId: string | null;
  tmSnapshot?: string;
  git?: string;
  workspace: string;
  home: string;
}

export interface LogOptions {
  /** For each list; 50 unless given. */
  limit?: number;
  session?: string;
}

/** Each list is oldest first. */
export interface Log {
  operations: Operation[];
  denials: AuditEntry[];
}

export interface Diff {
  files: {
    path: string;
    change: ChangeKind;
    uncertain: boolean;
    added: number;
    removed: number;
    /** The hunks of a unified diff, with secrets masked. Empty for `stat`, and for hidden and binary files. */
    hunks: string;
    notes: string[];
  }[];
  /** How many paths changed in git directories. */
  inGit: number;
}

export interface Confinement {
  summary: string;
  details: string[];
  proven?: object;
}

export interface Status {
  workspace: string;
  protectedPaths: string[];
  /** Null if the store does not work, and then `storeProblem` says why. */
  store: {
    dir: string;
    bytes: number;
    budgetBytes: number;
    operations: number;
    captured: boolean;
    files: number;
    fileBytes: number;
    gaps: Problem[];
  } | null;
  storeProblem: string | null;
  /** Null where there is none. */
  timeMachine: {
    covers: boolean;
    destinations: { name: string; mounted: boolean }[];
    snapshots: string[];
    latestBackup: string | null;
    problems: string[];
  } | null;
  confinement: Confinement;
  auditLog: string;
  audit: { decisions: number; denied: number; writes: number; bytes: number };
  settings: Record<string, unknown>;
  /** Set by the terminal. */
  settingsFrom?: string;
  warnings: string[];
}

/** A terminal command as `words`, or a slash command as the `line` after its slash. */
export interface Command {
  words?: string[];
  line?: string;
  session?: string;
  /** What relative paths start from, if not the workspace. */
  dir?: string;
  colour?: boolean;
  /** Where the terminal got the settings from. */
  origin?: string;
}

export interface Answer {
  text: string;
  exitCode: number;
  /** The text says why there is no result. */
  complaint: boolean;
}

export interface TerminalSession {
  options: { workspace: string; home: string; config: object; env: Record<string, string> };
  command: Command;
}

/** What the terminal's first step leads to. */
export type Opening =
  { answer: Answer } | { migration: { files: string[]; json: boolean } } | { session: TerminalSession };

interface Origin {
  session?: string;
  turn?: number;
}

interface Nets {
  confinement?: Confinement;
}

type Empty = Record<string, never>;

/** By the job's name: its fields, then its answer. `at` is when it happened, in milliseconds since 1970. */
export interface Jobs {
  boot: [Nets, { line: string }];
  startSession: [{ session: string }, Empty];
  record: [{ entry: AuditEntry; at?: number }, Empty];
  begin: [
    { entry: AuditEntry; plan: object; at?: number },
    {
      operation: number | null;
      refusal?: { rule: string; reason: string };
      line: string;
      hiddenFiles: string[];
      unsaved: string[];
      disposable: string[];
    },
  ];
  finish: [{ operation: number | null; entry?: AuditEntry; failure?: string; at?: number }, Empty];
  endTurn: [Origin & { launcher?: string[] }, { report: string | null }];
  undo: [Selection & RestoreOptions, Restoration];
  redo: [RestoreOptions, Restoration];
  log: [LogOptions, Log];
  diff: [Selection & { stat?: boolean }, Diff];
  status: [Nets, Status];
  tool: [Origin & Nets & { name: string; arguments: unknown }, { text: string; isError: boolean }];
  command: [Command & Nets, Answer];
  tidy: [Empty, Empty];
  close: [Empty, Empty];
}
