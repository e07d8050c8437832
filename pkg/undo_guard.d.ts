/* tslint:disable */
/* eslint-disable */

/** A kind is 0 for a file, 1 for a folder, 2 for a link and 3 for anything else. No method throws. */
export interface HostFiles {
    kind(path: string): number | undefined;
    /** Kind, size, link count, inode, ctime in milliseconds. */
    stat(path: string): Float64Array | undefined;
    readLink(path: string): string | undefined;
    /** Each entry is its kind's digit and then its name, and ends in a slash. */
    list(dir: string): string | undefined;
    read(path: string, limit: number): Uint8Array | undefined;
}


export class Guard {
    free(): void;
    [Symbol.dispose](): void;
    autoApproves(request: string): string;
    decide(request: string): string;
    explain(request: string): string;
    filterMessage(length: number): string | undefined;
    /**
     * Like the two below, it returns nothing if the input can go on as it is.
     */
    filterResult(call: string, session: string, length: number): string | undefined;
    filterSpill(call: string, session: string, length: number): string | undefined;
    findSecrets(length: number): string | undefined;
    /**
     * The real paths of the workspace and the home folder.
     */
    folders(): string;
    /**
     * The address of the input buffer, with room for `length` bytes. Nothing past the limit on results.
     */
    input(length: number): number | undefined;
    knownValuesOwner(): string;
    learnVariable(name: string, value: string): void;
    maskNotice(): string | undefined;
    memory(): any;
    constructor(setup: string, files: HostFiles);
    nextKnownValue(): string | undefined;
    prepare(request: string): string;
    prompt(): string;
    recallKnownValue(value: string): void;
    refreshKnownValues(): void;
    sandbox(question: string): string;
    tooLong(): string;
    toolDefinitions(): string;
    watchHidden(path: string): void;
}

/**
 * It throws strings for the errors that it means, so that the glue can tell them from a trap.
 */
export class Keeper {
    free(): void;
    [Symbol.dispose](): void;
    constructor(setup: string, machine: any);
    run(job: string): string;
}

export function __wbg_reset_state(): void;

/**
 * The mistakes in a `config:` block, as a JSON list of `{ key, message }`.
 */
export function checkSettings(config: string): string;

/**
 * A Guard over a tree that is given as a JSON list of `{ path, kind, text }`.
 */
export function guardInMemory(setup: string, tree: string): Guard;

export function migrate(patches: string): string;

export function openTerminal(launch: string, files: HostFiles): string;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_guard_free: (a: number, b: number) => void;
    readonly __wbg_keeper_free: (a: number, b: number) => void;
    readonly checkSettings: (a: number, b: number) => [number, number, number, number];
    readonly guardInMemory: (a: number, b: number, c: number, d: number) => [number, number, number];
    readonly guard_autoApproves: (a: number, b: number, c: number) => [number, number];
    readonly guard_decide: (a: number, b: number, c: number) => [number, number, number, number];
    readonly guard_explain: (a: number, b: number, c: number) => [number, number, number, number];
    readonly guard_filterMessage: (a: number, b: number) => [number, number, number, number];
    readonly guard_filterResult: (a: number, b: number, c: number, d: number, e: number, f: number) => [number, number, number, number];
    readonly guard_filterSpill: (a: number, b: number, c: number, d: number, e: number, f: number) => [number, number, number, number];
    readonly guard_findSecrets: (a: number, b: number) => [number, number];
    readonly guard_folders: (a: number) => [number, number];
    readonly guard_input: (a: number, b: number) => number;
    readonly guard_knownValuesOwner: (a: number) => [number, number];
    readonly guard_learnVariable: (a: number, b: number, c: number, d: number, e: number) => void;
    readonly guard_maskNotice: (a: number) => [number, number];
    readonly guard_memory: (a: number) => any;
    readonly guard_new: (a: number, b: number, c: any) => [number, number, number];
    readonly guard_nextKnownValue: (a: number) => [number, number];
    readonly guard_prepare: (a: number, b: number, c: number) => [number, number, number, number];
    readonly guard_prompt: (a: number) => [number, number];
    readonly guard_recallKnownValue: (a: number, b: number, c: number) => void;
    readonly guard_refreshKnownValues: (a: number) => void;
    readonly guard_sandbox: (a: number, b: number, c: number) => [number, number, number, number];
    readonly guard_tooLong: (a: number) => [number, number];
    readonly guard_toolDefinitions: (a: number) => [number, number];
    readonly guard_watchHidden: (a: number, b: number, c: number) => void;
    readonly keeper_new: (a: number, b: number, c: any) => [number, number, number];
    readonly keeper_run: (a: number, b: number, c: number) => [number, number, number, number];
    readonly migrate: (a: number, b: number) => [number, number, number, number];
    readonly openTerminal: (a: number, b: number, c: any) => [number, number, number, number];
    readonly __wbindgen_exn_store: (a: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path?: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
