/// Where on the disk something happens. Paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// One path, which need not exist.
    Path {
        /// As the call spells it, with no link followed.
        named: String,
        /// What is touched in the end. For `rm link` that is the link itself.
        real: String,
    },
    /// Paths below the real folder `dir` that are only known at run time.
    Within {
        dir: String,
        /// A glob that their last component matches, if that much is known (`find -name`, `--include`, `"$x".log`).
        name: Option<String>,
    },
    /// It could be anywhere.
    Unknown {
        /// The word as it was written.
        word: String,
        /// A glob that its last component matches, if that much is known (`"$dir"/.env`).
        name: Option<String>,
    },
}

impl Place {
    /// A path that is known to hold no link.
    pub fn real(path: impl Into<String>) -> Self {
        let real = path.into();
        Self::Path { named: real.clone(), real }
    }

    pub fn within(dir: impl Into<String>) -> Self {
        Self::Within { dir: dir.into(), name: None }
    }

    pub fn unknown(word: impl Into<String>) -> Self {
        Self::Unknown { word: word.into(), name: None }
    }

    /// The real path that bounds the place.
    pub fn bound(&self) -> Option<&str> {
        match self {
            Self::Path { real: bound, .. } | Self::Within { dir: bound, .. } => Some(bound),
            Self::Unknown { .. } => None,
        }
    }
}
