//! Reads blobs back.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Objects, packs, read_blob, spool};
use crate::{
    ports::machine::{Open, OpenFile},
    store::{Blob, BlobId, Folder, Result},
};

const NAME: &str = "fetched";

/// Blobs that are ready to be read, in the spool or in a scratch file that git has written. Each is checked against its
/// id as it is read. The spool must not be imported meanwhile.
pub struct Fetched {
    folder: Folder,
    /// The spool, and the scratch file if there is one.
    files: Vec<Box<dyn OpenFile>>,
    /// Which file each is in, and where.
    places: FxHashMap<BlobId, (usize, u64)>,
}

impl Objects {
    /// Leaves out the blobs that are not held.
    pub(in crate::store) fn fetch(&self, blobs: &[Blob]) -> Result<Fetched> {
        let folder = &self.folder;
        let mut wanted: FxHashSet<BlobId> =
            blobs.iter().filter(|blob| self.holds(**blob)).map(|blob| blob.id).collect();
        let files = vec![folder.open(spool::NAME, Open::Read)?];
        let mut fetched = Fetched { folder: folder.clone(), files, places: FxHashMap::default() };
        let mut end = 0;
        for blob in &self.spooled {
            end += spool::room_for(blob);
            fetched.places.extend(wanted.take(&blob.id).map(|id| (id, (0, end - blob.size - 1))));
        }
        let packed: Vec<&Blob> = blobs.iter().filter(|blob| wanted.remove(&blob.id)).collect();
        if packed.is_empty() {
            return Ok(fetched);
        }
        fetched.files.push(folder.create(NAME)?);
        let ids = packs::lines(&mut packed.iter().map(|blob| &blob.id));
        self.packs.git.run_with(&["cat-file", "--batch", "--buffer"], &ids, Some(NAME))?;
        let mut offset = 0;
        for Blob { id, size } in packed {
            offset += format!("{id} blob {size}\n").len() as u64;
            fetched.places.insert(*id, (1, offset));
            offset += size + 1;
        }
        if folder.stat(NAME)?.size == offset { Ok(fetched) } else { Err(folder.damaged("saved contents are missing")) }
    }
}

impl Fetched {
    /// Shows the blob to `each` a chunk at a time, and fails afterwards if that was not the right blob.
    pub fn stream(&self, blob: Blob, each: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let machine = &*self.folder.machine;
        match self.places.get(&blob.id) {
            Some(&(file, at)) if read_blob(machine, &*self.files[file], at, blob.size, each)? == Some(blob) => Ok(()),
            _ => Err(self.folder.damaged(&format!("the saved contents {} do not read back", blob.id))),
        }
    }

    pub fn check(&self, blob: Blob) -> Result<()> {
        self.stream(blob, &mut |_| Ok(()))
    }

    /// `None` for a blob that the store does not hold.
    pub fn bytes(&self, blob: Blob) -> Result<Option<Vec<u8>>> {
        if !self.places.contains_key(&blob.id) {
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
