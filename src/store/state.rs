//! What is at a path, as far as undo keeps it.

use std::fmt;

/// The id that git gives to a file's contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlobId(pub [u8; 20]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blob {
    pub id: BlobId,
    pub size: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    Absent,
    File {
        mode: u32,
        blob: Blob,
    },
    Dir {
        mode: u32,
    },
    Link {
        target: Box<[u8]>,
    },
    /// Something is there that the store does not hold. `changed_ns` tells one version of it from the next.
    Unsaved {
        gap: Gap,
        changed_ns: i64,
    },
}

/// Why something is not in the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Disposable,
    /// A FIFO, socket or device.
    Special,
    Unreadable,
    /// It changed each time that it was read.
    Unstable,
    TooLarge,
    Mount,
}

impl State {
    pub fn blob(&self) -> Option<Blob> {
        match self {
            Self::File { blob, .. } => Some(*blob),
            _ => None,
        }
    }

    pub fn gap(&self) -> Option<Gap> {
        match self {
            Self::Unsaved { gap, .. } => Some(*gap),
            _ => None,
        }
    }

    pub fn is_dir(&self) -> bool {
        matches!(self, Self::Dir { .. })
    }
}

impl Gap {
    /// Completes a sentence that starts with a path.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Disposable => "is disposable",
            Self::Special => "is a FIFO, socket or device",
            Self::Unreadable => "cannot be read",
            Self::Unstable => "keeps changing while it is read",
            Self::TooLarge => "does not fit in the checkpoint store (storeBudgetMb)",
            Self::Mount => "is another volume",
        }
    }
}

impl BlobId {
    pub fn parse(hex: &str) -> Option<Self> {
        let (high, low) = hex.split_at_checked(32).filter(|(_, low)| low.len() == 8)?;
        let mut id = [0; 20];
        id[..16].copy_from_slice(&u128::from_str_radix(high, 16).ok()?.to_be_bytes());
        id[16..].copy_from_slice(&u32::from_str_radix(low, 16).ok()?.to_be_bytes());
        Some(Self(id))
    }
}

impl fmt::Display for BlobId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let words = self.0.as_chunks::<4>().0;
        words.iter().try_for_each(|word| write!(formatter, "{:08x}", u32::from_be_bytes(*word)))
    }
}

impl Blob {
    pub fn of(bytes: &[u8]) -> Self {
        let size = bytes.len() as u64;
        let mut hasher = sha1_smol::Sha1::from(Self::header(size));
        hasher.update(bytes);
        Self { id: BlobId(hasher.digest().bytes()), size }
    }

    /// What is hashed ahead of the contents.
    pub(super) fn header(size: u64) -> String {
        format!("blob {size}\0")
    }
}
