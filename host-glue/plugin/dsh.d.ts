// The part of DSH that the plugin uses. A plugin added as a folder cannot import the host's own packages.

export interface Session {
  header: { id: string; version: number; cwd?: string; origin?: 'subagent'; parentSession?: string };
}

export interface SessionEvent {
  type: string;
  data: { turn: number; callId?: string; name?: string; arguments?: string };
}

export interface Agent {
  session: Session;
  inbox?: import('../filter/inbox.js').Inbox;
}

/** One tool call. Its arguments are as the model wrote them, not yet checked. */
export interface Execution {
  name: string;
  arguments: unknown;
  callId?: string;
  agent?: Agent;
  signal?: AbortSignal;
}

export interface TextBlock {
  type: 'text';
  text: string;
}

export interface Message {
  id: string;
  role: 'user';
  content: TextBlock[];
  source: { kind: string; plugin?: string };
}

export type Result = { content: TextBlock[]; additionalContexts?: Message[] } & (
  | { isError: false; value: unknown }
  | { isError: true; error: { message: string } }
);

export interface Tool {
  name: string;
  description: string;
  parameters: { properties?: object };
  output: { schema: object; render(args: unknown, value: string): TextBlock[] };
  execute(args: unknown, exec: Execution): Promise<string>;
}

export interface Command {
  name: string;
  description: string;
  input?: { hint: string };
  handler(invocation: { agent: Agent; rawInput: string }): Promise<{ kind: 'success' | 'error'; text: string }>;
}

export interface ApprovalRequest {
  agent: Agent;
  toolName: string;
  callId?: string;
  reason?: string;
  signal?: AbortSignal;
}

export type ApprovalOutcome = 'allowed-once' | 'rejected' | 'cancelled' | 'unavailable';

type Prompt = { tools: Array<{ name: string }> };
type Step = { kind: 'enter'; messages: Message[] } | { kind: 'reject' };

/** A listener with `next` is part of a waterfall: it calls `next`, or answers for itself. */
interface Events {
  'agent/created'(payload: { agent: Agent }): void;
  'agent/pre-step'(payload: { agent: Agent }, next: () => Promise<Step>): Promise<Step>;
  'approval/request'(request: ApprovalRequest, next: () => Promise<ApprovalOutcome>): Promise<ApprovalOutcome>;
  'hmr/config-update-failed'(file: string, error: unknown): void;
  'session/event'(session: Session, event: SessionEvent): void;
  'system-prompt/assemble'(prompt: Prompt, context: { agent?: Agent }, next: () => Promise<Prompt>): Promise<Prompt>;
  'tools/pre-execute'(exec: Execution, next: () => Promise<object>): Promise<object>;
  'tools/execute'(exec: Execution, next: () => Promise<Result>): Promise<Result>;
}

interface Services {
  agents: { list(): Agent[] };
  approval: { request(request: ApprovalRequest): Promise<ApprovalOutcome> };
  loader: { await(): Promise<void> };
  sandboxPolicy: { resolve(subject: { session?: Session }): { mode: string } };
  sessions: { get(id: string): Session | undefined };
  undoGuard: object;
  workingDirectory: { get(session: Session): string };
}

/** What is registered through a context goes away when its plugin is disposed. */
export interface Context {
  root: Context;
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): void;
  effect(start: () => () => unknown): void;
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  provide<Name extends keyof Services>(name: Name, service: Services[Name]): void;
  inject(names: string[], apply: (scope: Context) => void): void;
  commands: { register(command: Command): void };
  systemPrompt: {
    section(section: { name: string; order: number; text: string }): void;
    variable(name: string, value: (context: { agent?: Agent }) => string): void;
  };
  tools: {
    /** A string denies the call, and nothing can overrule it. */
    guard(check: (exec: Execution) => string | undefined): void;
    get(name: string, agent?: Agent): Tool | undefined;
    register(tool: Tool): void;
  };
}
