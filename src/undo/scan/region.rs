//! A set of targets, arranged by path so that a scan can follow them down.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::store::{Reach, Target, path};

#[derive(Default)]
pub struct Region {
    /// `None` for a folder that is only on the way to a target.
    pub reach: Option<Reach>,
    /// How the targets spell this name. There can be several ways on a volume that ignores case.
    pub spellings: Vec<Box<[u8]>>,
    pub children: FxHashMap<Box<[u8]>, Region>,
    ignores_case: bool,
}

/// How a region bears on a path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// The path is a folder above a target, which a call may create on its way.
    OnTheWay,
    /// The nearest target that covers it is so many names long.
    Covered { depth: usize },
}

impl Region {
    pub fn new(targets: &[Target], ignores_case: bool) -> Self {
        let mut root = Self { ignores_case, ..Self::default() };
        for target in targets {
            let end = path::components(&target.path).fold(&mut root, |region, name| {
                let key = region.key(name).into();
                let child = region.children.entry(key).or_insert_with(|| Self { ignores_case, ..Self::default() });
                if !child.spellings.iter().any(|spelling| **spelling == *name) {
                    child.spellings.push(name.into());
                }
                child
            });
            end.reach = end.reach.max(Some(target.reach));
        }
        root
    }

    pub fn child(&self, name: &[u8]) -> Option<&Self> {
        if self.children.is_empty() { None } else { self.children.get(&*self.key(name)) }
    }

    pub fn claim(&self, path: &[u8]) -> Option<Claim> {
        let (mut region, mut claim) = (self, None);
        for (depth, name) in path::components(path).enumerate() {
            if region.reach > Some(Reach::Entry) {
                claim = Some(Claim::Covered { depth });
            }
            let Some(child) = region.child(name) else { return claim };
            region = child;
        }
        let exact = region.reach.map(|_| Claim::Covered { depth: path::components(path).count() });
        exact.or(claim).or(Some(Claim::OnTheWay))
    }

    /// What all spellings of `name` have in common.
    pub fn key<'a>(&self, name: &'a [u8]) -> Cow<'a, [u8]> {
        if self.ignores_case { String::from_utf8_lossy(name).to_lowercase().into_bytes().into() } else { name.into() }
    }
}
