//! Reads blobs back.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Objects, packs, read_blob};
use crate::{
    ports::machine::OpenFile,
    store::{Blob, BlobId, Folder, Result},
};

const NAME: &str = "fetched";

/// Blobs that git has written out to a scratch file. Each is checked against its id as it is read.
pub struct Fetched {
    folder: Folder,
    file: Box<dyn OpenFile>,
    offsets: FxHashMap<BlobId, u64>,
}

impl Objects {
    /// Leaves out the blobs that are not held. The others must not be in the spool.
    pub(in crate::store) fn fetch(&self, folder: &Folder, blobs: &[Blob]) -> Result<Fetched> {
        let mut seen = FxHashSet::default();
        let blobs: Vec<&Blob> = blobs.iter().filter(|blob| self.holds(**blob) && seen.insert(blob.id)).collect();
        let mut fetched = Fetched { folder: folder.clone(), file: folder.create(NAME)?, offsets: FxHashMap::default() };
        if !blobs.is_empty() {
            let ids = packs::lines(&mut blobs.iter().map(|blob| &blob.id));
            self.packs.git.run_with(&["cat-file", "--batch", "--buffer"], &ids, Some(NAME))?;
        }
        let mut offset = 0;
        for Blob { id, size } in blobs {
            offset += format!("{id} blob {size}\n").len() as u64;
            fetched.offsets.insert(*id, offset);
            offset += size + 1;
        }
        if fetched.file.meta()?.size == offset {
            Ok(fetched)
        } else {
            Err(folder.damaged("saved contents are missing"))
        }
    }

    pub(in crate::store) fn is_any_spooled(&self, blobs: &[Blob]) -> bool {
        let spooled: FxHashSet<BlobId> = self.spooled.iter().copied().collect();
        blobs.iter().any(|blob| spooled.contains(&blob.id))
    }
}

impl Fetched {
    /// Shows the blob to `each` a chunk at a time, and fails afterwards if that was not the right blob.
    pub fn stream(&self, blob: Blob, each: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        match self.offsets.get(&blob.id) {
            Some(&offset) if read_blob(&*self.file, offset, blob.size, each)? == Some(blob) => Ok(()),
            _ => Err(self.folder.damaged(&format!("the saved contents {} do not read back", blob.id))),
        }
    }

    pub fn check(&self, blob: Blob) -> Result<()> {
        self.stream(blob, &mut |_| Ok(()))
    }

    /// `None` for a blob that the store does not hold.
    pub fn bytes(&self, blob: Blob) -> Result<Option<Vec<u8>>> {
        if !self.offsets.contains_key(&blob.id) {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        self.stream(blob, &mut |chunk| {
            bytes.extend_from_slice(chunk);
            Ok(())
        })?;
        Ok(Some(bytes))
    }
}

impl Drop for Fetched {
    fn drop(&mut self) {
        // The next fetch replaces a file that is left behind.
        let _ = self.folder.remove(NAME);
    }
}
