use super::{
    Blob, Fetched, Folder, Git, History, Lock, Node, Objects, Record, Result,
    journal::{self, Journal, Since},
};
use crate::settings::Scope;

const SCRATCH_INDEX: &str = "index.tmp";

/// An open store: the journal, and all that it says. It may only be used under the [`Lock`], and after an error
/// other than a refusal it has to be opened anew.
pub struct Store {
    pub folder: Folder,
    pub git: Git,
    pub objects: Objects,
    pub index: Node,
    pub history: History,
    pub(super) journal: Journal,
    has_unsynced_states: bool,
}

impl Store {
    pub fn exists(folder: &Folder) -> bool {
        folder.stat(journal::NAME).is_ok()
    }

    /// Opens the store, or creates it.
    pub fn open(folder: &Folder, scope: &Scope, _: &Lock) -> Result<Self> {
        let git = Git::new(folder, scope);
        git.wait_for_orphan()?;
        folder.machine.set_mode(folder.dir.as_bytes(), 0o700)?;
        if !Self::exists(folder) {
            if Objects::exist(folder) {
                return Err(folder.damaged("its journal is missing"));
            }
            let first = [Objects::create(folder, &git)?];
            Journal::replace(folder, &mut |journal| journal.append(&first))?;
        }
        let mut store = Self::load(folder, git)?;
        store.inspect()?;
        Ok(store)
    }

    pub(super) fn load(folder: &Folder, git: Git) -> Result<Self> {
        let (journal, objects) = (Journal::open(folder)?, Objects::open(folder, &git)?);
        let (index, history) = Default::default();
        let mut store =
            Self { folder: folder.clone(), git, objects, index, history, journal, has_unsynced_states: true };
        store.read_journal()?;
        store.history.trimmed_at = store.history.clock();
        Ok(store)
    }

    /// Takes in what other Keepers have done since the lock was last held. `None` if it has to be opened anew.
    pub fn resume(mut self, _: &Lock) -> Result<Option<Self>> {
        self.git.wait_for_orphan()?;
        match self.journal.since() {
            Since::Untouched => {}
            Since::Grown => self.read_journal()?,
            Since::Replaced => return Ok(None),
        }
        self.inspect()?;
        Ok(Some(self))
    }

    /// Appends `records` as one batch, once the blobs that were added are durable.
    pub fn commit(&mut self, records: Vec<Record>) -> Result<()> {
        let mut batch = records;
        batch.splice(..0, self.objects.flush()?);
        if !batch.is_empty() {
            self.journal.append(&batch)?;
            self.has_unsynced_states |= batch.iter().any(|record| self.tells_of_state(record));
        }
        batch.into_iter().for_each(|record| apply(record, &mut self.objects, &mut self.index, &mut self.history));
        Ok(())
    }

    /// Like [`Store::commit`], and returns only when this batch and all before it would survive a power cut.
    pub fn commit_durably(&mut self, records: Vec<Record>) -> Result<()> {
        self.commit(records)?;
        self.has_unsynced_states = false;
        self.journal.sync()
    }

    /// Like [`Store::commit`], and returns only when what each path held would survive a power cut. Which call
    /// changed it then may be lost until the next sync, and the change would be found as one made between calls.
    pub fn commit_syncing_states(&mut self, records: Vec<Record>) -> Result<()> {
        self.commit(records)?;
        if self.has_unsynced_states { self.commit_durably(Vec::new()) } else { Ok(()) }
    }

    /// Hands the spool to git.
    pub fn import(&mut self) -> Result<()> {
        self.commit(Vec::new())?;
        let seal = self.objects.import()?;
        self.commit_durably(vec![seal])?;
        self.objects.clear_spool()
    }

    /// Imports the spool, and merges packs if there are many. It stops between steps once it `must_pause`.
    pub fn consolidate(&mut self, must_pause: &dyn Fn() -> bool) -> Result<()> {
        self.commit(Vec::new())?;
        while let Some(seal) = self.objects.import_slice()? {
            self.commit(vec![seal])?;
            if must_pause() {
                return Ok(());
            }
        }
        self.import()?;
        if self.objects.is_scattered() && !must_pause() {
            let seal = self.objects.consolidate()?;
            self.commit_durably(vec![seal])?;
        }
        Ok(())
    }

    /// Only one [`Fetched`] can be in use at a time.
    pub fn fetch(&mut self, blobs: &[Blob]) -> Result<Fetched> {
        self.commit(Vec::new())?;
        self.objects.fetch(blobs)
    }

    /// [`Git::list_index`] for a saved index file.
    pub fn list_saved_index(&mut self, blob: Blob, git_dir: &str) -> Result<Option<Vec<u8>>> {
        let Some(bytes) = self.fetch(&[blob])?.bytes(blob)? else { return Ok(None) };
        self.folder.create(SCRATCH_INDEX)?.append(&bytes)?;
        let entries = self.git.list_index(&self.folder.path(SCRATCH_INDEX), git_dir);
        self.folder.remove(SCRATCH_INDEX)?;
        Ok(entries)
    }

    fn tells_of_state(&self, record: &Record) -> bool {
        match record {
            Record::Seen(path, entry) => *self.index.state_at(path) != entry.state,
            _ => matches!(record, Record::Blob(_) | Record::Change(_)),
        }
    }

    fn read_journal(&mut self) -> Result<()> {
        // Whoever wrote it may have died before syncing.
        self.has_unsynced_states = true;
        self.journal.read(&mut |record| apply(record, &mut self.objects, &mut self.index, &mut self.history))
    }

    pub(super) fn inspect(&mut self) -> Result<()> {
        if self.objects.inspect()? { self.import() } else { Ok(()) }
    }
}

fn apply(record: Record, objects: &mut Objects, index: &mut Node, history: &mut History) {
    match record {
        Record::Blob(blob) => objects.note_blob(blob),
        Record::Seal(seal) => objects.note_seal(seal),
        Record::Seen(path, entry) => index.set(&path, entry),
        Record::Begin(operation) => history.begin(*operation),
        Record::Target(id, target) => history.aim(id, target),
        Record::Change(change) => history.add(change),
        Record::End(id, ending) => history.end(id, ending),
        Record::Undone { operation, by } => history.mark_operation(operation, by),
        Record::Reverted { serial, by } => history.mark_change(serial, by),
        Record::Deferred(path) => history.deferred.push(path),
        Record::Swept => (history.deferred, history.swept_after) = (Vec::new(), history.last_operation),
        Record::Counters { operation, serial } => (history.last_operation, history.last_serial) = (operation, serial),
    }
}
