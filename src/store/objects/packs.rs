//! The bare repository. It holds only blobs, and trees that keep them reachable by naming them after their ids.

use std::fmt::Write;

use crate::store::{BlobId, Folder, Git, Result, git::Run, path};

const PACK_DIR: &str = "git/objects/pack";
const BRANCH: &str = "refs/heads/keep";
const IMPORT: [&str; 5] = ["fast-import", "--quiet", "--done", "--force", "--depth=0"];
const REPACK_ALL: &[&str] = &["repack", "-a", "-d", "-q"];
const MOST_PACKS: usize = 16;

type Ids<'a, 'b> = &'a mut dyn Iterator<Item = &'b BlobId>;

pub struct Packs {
    folder: Folder,
    pub git: Git,
    /// As of the last [`Packs::look`].
    pub bytes: u64,
    count: usize,
}

/// The end of an import: a commit that names `ids`, and fails if one of them is not there.
pub fn commit(ids: Ids, keep_earlier: bool) -> String {
    let mut text = format!("commit {BRANCH}\ncommitter dsh-undo-guard <> 0 +0000\ndata 0\n");
    if keep_earlier {
        let _ = writeln!(text, "from {BRANCH}^0\ndeleteall");
    }
    for id in ids.map(BlobId::to_string) {
        let _ = writeln!(text, "M 100644 {id} {}/{}", &id[..2], &id[2..]);
    }
    text + "\ndone\n"
}

pub fn lines(ids: Ids) -> String {
    ids.map(|id| format!("{id}\n")).collect()
}

impl Packs {
    pub fn new(folder: &Folder, git: &Git) -> Self {
        Self { folder: folder.clone(), git: git.clone(), bytes: 0, count: 0 }
    }

    pub fn create(&self) -> Result<()> {
        self.folder.remove("git")?;
        self.git.run_plain(&["init", "--quiet", "--bare", "--template="])?;
        self.git.run_with(&IMPORT, &commit(&mut [].iter(), false), None)?;
        self.sync()
    }

    /// Fails unless git runs and knows the repository.
    pub fn probe(&self) -> Result<()> {
        self.git.run_plain(&["rev-parse", "--verify", &format!("{BRANCH}^{{tree}}")]).map(drop)
    }

    /// A digest that changes when a pack is added, removed or written to.
    pub fn look(&mut self) -> u32 {
        let names = self.names();
        let dir = self.folder.path(PACK_DIR);
        let paths: Vec<u8> = names.iter().flat_map(|name| [dir.as_bytes(), b"/", name, b"\0"].concat()).collect();
        let mut digest = crc32fast::Hasher::new();
        self.bytes = 0;
        self.count = names.iter().filter(|name| name.ends_with(b".pack")).count();
        for (name, meta) in names.iter().zip(self.folder.machine.stat_all(&paths)) {
            let (size, modified_ns) = meta.map_or((0, 0), |meta| (meta.size, meta.modified_ns));
            [name, &size.to_le_bytes()[..], &modified_ns.to_le_bytes()].iter().for_each(|part| digest.update(part));
            self.bytes += size;
        }
        digest.finalize()
    }

    /// Reads every pack through, and fails unless all of `ids` are sound.
    pub fn verify(&self, ids: Ids) -> Result<()> {
        self.clear_leftovers()?;
        self.git.run_plain(&["fsck", "--no-dangling", "--no-progress"])?;
        let answers = self.git.run_with(&["cat-file", "--batch-check", "--buffer"], &lines(ids), None)?;
        match memchr::memmem::find_iter(&answers, b" missing\n").count() {
            0 => Ok(()),
            missing => Err(self.folder.damaged(&format!("the contents of {missing} saved files are missing"))),
        }
    }

    pub fn import(&self, input_file: &str, is_uncompressed: bool) -> Result<()> {
        let compression: &[&str] = if is_uncompressed { &["-c", "pack.compression=0"] } else { &[] };
        let run = Run { args: &[compression, &IMPORT].concat(), input_file: Some(input_file), ..Run::default() };
        self.settle(self.git.run(&run))
    }

    pub fn keep_only(&self, ids: Ids) -> Result<()> {
        self.settle(self.git.run_with(&IMPORT, &commit(ids, false), None))?;
        self.settle(self.git.run_plain(REPACK_ALL))
    }

    pub fn is_scattered(&self) -> bool {
        self.count > MOST_PACKS
    }

    /// Merges the small packs, and leaves the large ones be. Before version 2.32, git can only merge all.
    pub fn consolidate(&self) -> Result<()> {
        self.settle(
            self.git.run_plain(&["repack", "-d", "-q", "--geometric=2"]).or_else(|_| self.git.run_plain(REPACK_ALL)),
        )
    }

    fn settle(&self, outcome: Result<Vec<u8>>) -> Result<()> {
        outcome.inspect_err(|_| drop(self.clear_leftovers()))?;
        self.sync()
    }

    /// Git syncs its files but not the folders that name them.
    fn sync(&self) -> Result<()> {
        [PACK_DIR, "git/refs/heads", "git"].iter().try_for_each(|dir| self.folder.sync(dir))
    }

    fn clear_leftovers(&self) -> Result<()> {
        let is_leftover =
            |name: &String| name.starts_with("tmp_") || name.starts_with(".tmp") || name.ends_with(".keep");
        for name in self.names().iter().map(|name| path::text(name)).filter(is_leftover) {
            self.folder.remove(&format!("{PACK_DIR}/{name}"))?;
        }
        self.folder.remove(&format!("git/{BRANCH}.lock"))
    }

    fn names(&self) -> Vec<Vec<u8>> {
        let mut names = self.folder.machine.list(self.folder.path(PACK_DIR).as_bytes()).unwrap_or_default();
        names.sort_unstable();
        names
    }
}
