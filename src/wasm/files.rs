//! The Files port over a JavaScript object.

use wasm_bindgen::prelude::*;

use crate::ports::{Entry, FileKind, Files, Stat};

#[wasm_bindgen(typescript_custom_section)]
const HOST_FILES: &str = r"
/** A kind is 0 for a file, 1 for a folder, 2 for a link and 3 for anything else. No method throws. */
export interface HostFiles {
  kind(path: string): number | undefined;
  /** Kind, size, link count, inode, ctime in milliseconds. */
  stat(path: string): Float64Array | undefined;
  readLink(path: string): string | undefined;
  /** Each entry is its kind's digit and then its name, and ends in a slash. */
  list(dir: string): string | undefined;
  read(path: string, limit: number): Uint8Array | undefined;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "HostFiles")]
    pub type HostFiles;

    #[wasm_bindgen(method, js_name = kind)]
    fn host_kind(this: &HostFiles, path: &str) -> Option<u8>;
    #[wasm_bindgen(method, js_name = stat)]
    fn host_stat(this: &HostFiles, path: &str) -> Option<Vec<f64>>;
    #[wasm_bindgen(method, js_name = readLink)]
    fn host_read_link(this: &HostFiles, path: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = list)]
    fn host_list(this: &HostFiles, dir: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = read)]
    fn host_read(this: &HostFiles, path: &str, limit: usize) -> Option<Vec<u8>>;
}

fn kind_of(code: u8) -> FileKind {
    match code {
        0 => FileKind::File,
        1 => FileKind::Dir,
        2 => FileKind::Link,
        _ => FileKind::Other,
    }
}

impl Files for HostFiles {
    fn kind(&self, path: &str) -> Option<FileKind> {
        self.host_kind(path).map(kind_of)
    }

    fn stat(&self, path: &str) -> Option<Stat> {
        let [kind, size, links, inode, changed_ms] = self.host_stat(path)?[..] else { return None };
        Some(Stat {
            kind: kind_of(kind as u8),
            size: size as u64,
            links: links as u32,
            inode: inode as u64,
            changed_ms,
        })
    }

    fn read_link(&self, path: &str) -> Option<String> {
        self.host_read_link(path)
    }

    fn list(&self, dir: &str) -> Option<Vec<Entry>> {
        let entry =
            |text: &str| Some(Entry { kind: kind_of(text.bytes().next()? - b'0'), name: text.get(1..)?.into() });
        Some(self.host_list(dir)?.split('/').filter_map(entry).collect())
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        self.host_read(path, limit)
    }
}
