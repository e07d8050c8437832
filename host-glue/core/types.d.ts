import type * as History from './history.js';

export interface Options {
  /** The folder that the agent works in. Default: the current one. It need not exist for `decide`. */
  workspace?: string;
  /** Default: the user's home folder. */
  home?: string;
  config?: Config | null;
  /** The environment that commands will get. Default: this process's. */
  env?: Record<string, string | undefined>;
  /** Default: this machine's. */
  platform?: string;
  /** Called during a long save or restore. */
  onProgress?: (progress: { task: string; done: number; total: number }) => void;
  /** @internal What the plugin's sandbox holds for a session. */
  confinement?: (session?: string) => Promise<History.Confinement>;
}

/** See docs/settings.md. */
export interface Config {
  gate?: boolean;
  protectedPaths?: string[];
  denyNetwork?: boolean;
  denySystem?: boolean;
  denyReadPaths?: string[];
  extraAllowTools?: string[];
  extraDenyTools?: string[];
  requireGitBaseline?: boolean;
  failClosed?: boolean;
  failClosedBlockReads?: boolean;
  snapshotCooldownSeconds?: number;
  blockingBackupBeforeWrite?: boolean;
  requireTaskSnapshot?: boolean;
  turnReports?: boolean;
  verbose?: boolean;
  autoApprove?: boolean;
  hiddenPaths?: string[];
  allow?: string[];
  extraNameRules?: string[];
  extraDirSegments?: string[];
  maskResults?: boolean;
  hidePathsInResults?: boolean;
  maskNotice?: boolean;
  gitGuard?: {
    enabled?: boolean;
    log?: boolean;
    logFile?: string;
    strict?: boolean;
    policy?: Partial<
      Record<'read' | 'index' | 'record' | 'suggest' | 'message' | 'write' | 'commit' | 'spawn', 'auto' | 'approve'>
    >;
  };
  allowPrograms?: string[];
  trustedCommands?: string[];
  onIrreversible?: 'deny' | 'ask';
  confine?: 'auto' | 'required' | 'off';
  programsMayRead?: string[];
  allowLocalPorts?: number[];
  disposablePaths?: string[];
  storeDir?: string;
  retentionDays?: number;
  storeBudgetMb?: number;
}

/** Whose work a call is. Undo by turn goes by these. */
export interface Origin {
  session?: string;
  turn?: number;
}

export interface Call extends Origin {
  /** One of DSH's tool names, such as `bash`, `read` or `write`. */
  tool: string;
  arguments?: unknown;
  /** For a shell that lives on between calls: the same object each time, empty at first. `run` keeps its state there. */
  persistent?: { state?: object };
  /** The person's answer to a verdict of `ask`. */
  approved?: boolean;
  /** Lets `run` return before it has looked at what changed. An edit made in between counts as the call's. */
  settleLater?: boolean;
  /** @internal What the sandbox has proved. */
  proven?: object;
}

export interface Verdict {
  decision: 'allow' | 'deny' | 'ask';
  category: string;
  /** A stable id; see docs/rules.md. */
  rule: string;
  reason: string;
  /** What the call may change. For a denial, what the part at fault touches. */
  targetPaths: string[];
}

export interface Explanation {
  verdict: Verdict;
  /** Where the part at fault starts and ends in the command. */
  fault: [number, number] | null;
  effects: {
    kind: 'read' | 'write' | 'code' | 'network' | 'git' | 'system' | 'unknown';
    path: string | null;
    text: string;
  }[];
  /** What would be saved first. */
  saves: string[];
}

export interface Redaction {
  text: string;
  findings: { kind: string }[];
}

export interface Running extends Survey {
  /** Records that the call failed, though it did not throw. */
  fail(how: string): void;
  /** @internal What the sandbox has to let through. */
  needs?: object;
}

export interface Outcome<T> {
  verdict: Verdict;
  /** What to hand to `undo`. Null if the call did not run, or could change nothing. */
  operation: number | null;
  /** What the function returned. It has not been redacted. */
  result?: T;
}

export interface Guard {
  /** The workspace's real path. */
  readonly workspace: string;
  /** Changes nothing, records nothing and never throws. */
  decide(call: Call): Verdict;
  explain(call: Call): Explanation;
  redact(text: string): Redaction;
  /** Calls `body` only if the call is allowed and what it may change is saved. */
  run<T>(call: Call, body: (running: Running) => T | Promise<T>): Promise<Outcome<T>>;
  undo(selection?: History.Selection & History.RestoreOptions): Promise<History.Restoration>;
  redo(options?: History.RestoreOptions): Promise<History.Restoration>;
  log(options?: History.LogOptions): Promise<History.Log>;
  diff(selection?: History.Selection & { stat?: boolean }): Promise<History.Diff>;
  status(): Promise<History.Status>;
  close(): Promise<void>;
}

/** @internal What the scan before a call saw. */
export interface Survey {
  hiddenFiles?: string[];
  unsaved?: string[];
  disposable?: string[];
}

/** @internal The core's answer to a call that is about to run. */
export interface Prepared {
  verdict: Verdict;
  /** For the audit log. */
  entry: History.AuditEntry;
  /** For stderr, if `verbose`. */
  line?: string;
  /** What to save. Absent if the call does not have to wait for the Keeper. */
  plan?: object;
  needs?: object;
  /** What a persistent shell holds afterwards. */
  shell?: object;
}
