//! File contents. A new blob is appended to the spool, which one `fsync` makes durable, and git imports the spool
//! later, so that no call waits for git.

mod fetch;
mod packs;
mod spool;

pub use fetch::Fetched;
use packs::Packs;
use rustc_hash::{FxHashMap, FxHashSet};
use spool::Spool;

use super::{Blob, BlobId, CHUNK, Folder, Git, Record, Result, git::INPUT};
use crate::ports::machine::{Machine, OpenFile, Sha1};

/// Below this size, going out to the machine's hasher takes longer than it saves.
const LONG_INPUT: u64 = 8 << 10;
/// Git takes about a quarter of a second for so much, and a job that comes meanwhile waits no longer.
const SLICE: u64 = 16 << 20;
/// More than this at once is one large file, which is seldom worth the time that compressing it takes.
const UNCOMPRESSED: u64 = 4 * SLICE;

/// How the spool and the packs looked when they last held all that the journal says they do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seal {
    pub spool_size: u64,
    pub spool_modified_ns: i64,
    /// A digest of the packs' names, sizes and times.
    pub packs: u32,
}

pub struct Objects {
    folder: Folder,
    spool: Spool,
    packs: Packs,
    /// The size of every blob that is held, but for those that only forgotten operations need.
    sizes: FxHashMap<BlobId, u64>,
    /// The blobs that are in the spool and in the journal, in the spool's order.
    spooled: Vec<Blob>,
    /// How many of them git has already.
    imported: usize,
    /// The size of those that git would not compress.
    huge_bytes: u64,
    /// The blobs that the journal has yet to hear of.
    fresh: Vec<Blob>,
    seal: Seal,
}

impl Objects {
    /// Makes an empty repository, and gives the first record of its journal.
    pub(super) fn create(folder: &Folder, git: &Git) -> Result<Record> {
        let mut packs = Packs::new(folder, git);
        packs.create()?;
        Ok(Record::Seal(Seal { packs: packs.look(), ..Seal::default() }))
    }

    /// Whether a store was ever in use in `folder`.
    pub(super) fn exist(folder: &Folder) -> bool {
        folder.stat(spool::NAME).is_ok()
    }

    pub(super) fn open(folder: &Folder, git: &Git) -> Result<Self> {
        let packs = Packs::new(folder, git);
        packs.probe()?;
        let (sizes, spooled, fresh, seal) = Default::default();
        Ok(Self {
            folder: folder.clone(),
            spool: Spool::open(folder)?,
            packs,
            sizes,
            spooled,
            imported: 0,
            huge_bytes: 0,
            fresh,
            seal,
        })
    }

    pub fn holds(&self, blob: Blob) -> bool {
        self.sizes.contains_key(&blob.id)
    }

    pub fn holds_any_of_size(&self, size: u64) -> bool {
        self.sizes.values().any(|&other| other == size)
    }

    pub fn blobs(&self) -> impl Iterator<Item = Blob> {
        self.sizes.iter().map(|(&id, &size)| Blob { id, size })
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The room that they take on the disk.
    pub fn bytes(&self) -> u64 {
        self.packs.bytes + self.spool.size()
    }

    pub(super) fn spooled_count(&self) -> usize {
        self.spooled.len()
    }

    /// The part of the spool that an import would make smaller.
    pub fn compressible_bytes(&self) -> u64 {
        self.spool.size().saturating_sub(self.huge_bytes)
    }

    /// Git takes ten seconds for a gigabyte, and cannot pause within a file, so a huge one waits for company.
    pub fn is_worth_importing(&self) -> bool {
        self.compressible_bytes() > (self.huge_bytes / 8).max(CHUNK as u64)
    }

    /// `blob` must be [`Blob::of`] the bytes.
    pub fn add(&mut self, blob: Blob, bytes: &[u8]) -> Result<()> {
        if !self.holds(blob) {
            self.spool.start_blob(blob.size)?;
            self.spool.write(bytes)?;
            self.admit(blob)?;
        }
        Ok(())
    }

    /// Adds the first `size` bytes of `file` a chunk at a time. `None` if they cannot all be read.
    pub fn add_file(&mut self, file: &dyn OpenFile, size: u64) -> Result<Option<Blob>> {
        let start = self.spool.size();
        self.spool.start_blob(size)?;
        let blob = read_blob(&*self.folder.machine, file, 0, size, &mut |chunk| self.spool.write(chunk))?;
        match blob {
            Some(blob) if !self.holds(blob) => self.admit(blob)?,
            _ => self.spool.truncate(start)?,
        }
        Ok(blob)
    }

    fn admit(&mut self, blob: Blob) -> Result<()> {
        self.sizes.insert(blob.id, blob.size);
        self.fresh.push(blob);
        self.spool.write(b"\n")
    }

    /// Makes what was added durable, and gives the records that say so.
    pub(super) fn flush(&mut self) -> Result<Vec<Record>> {
        let Some(meta) = self.spool.flush()? else { return Ok(Vec::new()) };
        let seal = Seal { spool_size: meta.size, spool_modified_ns: meta.modified_ns, ..self.seal };
        Ok(self.fresh.drain(..).map(Record::Blob).chain([Record::Seal(seal)]).collect())
    }

    pub(super) fn note_blob(&mut self, blob: Blob) {
        self.sizes.insert(blob.id, blob.size);
        self.spooled.push(blob);
        self.huge_bytes += if blob.size > UNCOMPRESSED { blob.size } else { 0 };
    }

    pub(super) fn note_seal(&mut self, seal: Seal) {
        self.seal = seal;
        if seal.spool_size == 0 {
            (self.spooled, self.imported, self.huge_bytes) = (Vec::new(), 0, 0);
        }
    }

    /// Looks for signs of a crash or of damage, clears up, and says whether the spool has to be imported to be sure.
    pub(super) fn inspect(&mut self) -> Result<bool> {
        let packs_intact = self.packs.look() == self.seal.packs;
        if !packs_intact {
            let spooled: FxHashSet<BlobId> = self.spooled.iter().map(|blob| blob.id).collect();
            self.packs.verify(&mut self.sizes.keys().filter(|id| !spooled.contains(id)))?;
        }
        Ok(!self.spool.resume(&self.seal)? || !packs_intact)
    }

    /// Moves the spool's blobs into a pack. The seal must be durable before [`Objects::clear_spool`].
    pub(super) fn import(&mut self) -> Result<Record> {
        if self.spool.size() > 0 && (self.imported == 0 || self.imported < self.spooled.len()) {
            let is_huge = self.spooled.iter().any(|blob| blob.size > UNCOMPRESSED);
            self.spool.write(commit(&self.spooled).as_bytes())?;
            self.spool.flush()?;
            self.packs.import(spool::NAME, is_huge)?;
        }
        Ok(self.seal_of_packs())
    }

    /// Hands git the next slice of a large spool, and gives the seal for that. `None` if the rest should go at once.
    pub(super) fn import_slice(&mut self) -> Result<Option<Record>> {
        let (done, waiting) = self.spooled.split_at(self.imported);
        let start: u64 = done.iter().map(spool::room_for).sum();
        let mut size = 0;
        let fits = |blob: &&Blob| (size < SLICE).then(|| size += spool::room_for(blob)).is_some();
        let slice = &waiting[..waiting.iter().take_while(fits).count()];
        if slice.is_empty() || slice.len() == self.spooled.len() || size > 4 * UNCOMPRESSED {
            return Ok(None);
        }
        let input = self.folder.create(INPUT)?;
        let imported = (self.spool.copy(start, size, &*input))
            .and_then(|()| Ok(input.append(commit(slice).as_bytes())?))
            .and_then(|()| self.packs.import(INPUT, size > UNCOMPRESSED));
        self.folder.remove(INPUT).and(imported)?;
        self.imported += slice.len();
        Ok(Some(Record::Seal(Seal { packs: self.packs.look(), ..self.seal })))
    }

    /// Lets go of the sizes of all other blobs in the packs, and says how many those were.
    pub(super) fn forget_all_but(&mut self, mut needed: FxHashSet<BlobId>) -> usize {
        needed.extend(self.spooled.iter().map(|blob| blob.id));
        let held = self.sizes.len();
        self.sizes.retain(|id, _| needed.contains(id));
        self.sizes.shrink_to_fit();
        held - self.sizes.len()
    }

    pub(super) fn clear_spool(&mut self) -> Result<()> {
        self.spool.resume(&self.seal).map(drop)
    }

    /// Deletes from the packs all that the journal does not name. The spool must be empty.
    pub(super) fn prune(&mut self) -> Result<Record> {
        self.packs.keep_only(&mut self.sizes.keys())?;
        Ok(self.seal_of_packs())
    }

    /// Merges packs if there are many. The spool must be empty.
    pub(super) fn consolidate(&mut self) -> Result<Record> {
        self.packs.consolidate()?;
        Ok(self.seal_of_packs())
    }

    pub fn is_scattered(&self) -> bool {
        self.packs.is_scattered()
    }

    pub(super) fn seal_of_packs(&mut self) -> Record {
        Record::Seal(Seal { packs: self.packs.look(), ..Seal::default() })
    }
}

fn commit(blobs: &[Blob]) -> String {
    packs::commit(&mut blobs.iter().map(|blob| &blob.id), true)
}

/// Hashes `size` bytes of `file` from `offset` on, and shows each chunk to `each`. `None` if they cannot all be read.
pub fn read_blob(
    machine: &dyn Machine,
    file: &dyn OpenFile,
    offset: u64,
    size: u64,
    each: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<Option<Blob>> {
    let mut hasher: Box<dyn Sha1> = if size < LONG_INPUT { Box::new(sha1_smol::Sha1::new()) } else { machine.sha1() };
    hasher.update(Blob::header(size).as_bytes());
    let mut buffer = vec![0; size.min(CHUNK as u64) as usize];
    for done in (0..size).step_by(CHUNK) {
        let chunk = &mut buffer[..(size - done).min(CHUNK as u64) as usize];
        if file.read_at(offset + done, chunk) != Ok(chunk.len()) {
            return Ok(None);
        }
        hasher.update(chunk);
        each(chunk)?;
    }
    Ok(Some(Blob { id: BlobId(hasher.digest()), size }))
}
