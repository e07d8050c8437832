use std::rc::Rc;

use super::{Error, ErrorKind, Result};
use crate::{
    paths,
    ports::machine::{self, Machine, Meta, Open, OpenFile},
    settings::Scope,
};

/// The folder of this workspace's store. Whoever creates it gives it mode 0700.
pub fn location(scope: &Scope) -> String {
    let name: String = paths::name(&scope.workspace).chars().filter(char::is_ascii_alphanumeric).take(32).collect();
    format!("{}/{name}-{:.16}", scope.store_dir, sha1_smol::Sha1::from(&scope.workspace).digest().to_string())
}

/// The files of one store, by their names within it.
#[derive(Clone)]
pub struct Folder {
    pub machine: Rc<dyn Machine>,
    pub dir: Rc<str>,
}

impl Folder {
    pub fn new(machine: Rc<dyn Machine>, scope: &Scope) -> Self {
        Self { machine, dir: location(scope).into() }
    }

    pub(super) fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.dir)
    }

    pub(super) fn stat(&self, name: &str) -> machine::Result<Meta> {
        self.machine.stat(self.path(name).as_bytes())
    }

    pub(super) fn open(&self, name: &str, how: Open) -> Result<Box<dyn OpenFile>> {
        Ok(self.machine.open(self.path(name).as_bytes(), how)?)
    }

    /// An empty file, in place of any that is there.
    pub(super) fn create(&self, name: &str) -> Result<Box<dyn OpenFile>> {
        self.remove(name)?;
        self.open(name, Open::Create)
    }

    pub(super) fn remove(&self, name: &str) -> Result<()> {
        Ok(self.machine.remove_tree(self.path(name).as_bytes())?)
    }

    /// Makes the names in a folder durable.
    pub(super) fn sync(&self, name: &str) -> Result<()> {
        Ok(self.open(name, Open::Read)?.sync()?)
    }

    pub(super) fn damaged(&self, detail: &str) -> Error {
        let advice = "Move that folder aside to start a new one.";
        Error::new(ErrorKind::Damaged, format!("The checkpoint store in {} is damaged: {detail}. {advice}", self.dir))
    }
}
