#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Dir,
    Link,
    /// A FIFO, socket or device.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stat {
    pub kind: FileKind,
    pub size: u64,
    /// How many names the file has.
    pub links: u32,
    pub inode: u64,
    /// The ctime, which unlike the mtime cannot be put back.
    pub changed_ms: f64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub kind: FileKind,
}

/// A read-only view of the file system. Paths are absolute, and `None` stands for any failure.
pub trait Files {
    /// Like `lstat`: a link in the last component is not followed.
    fn stat(&self, path: &str) -> Option<Stat>;

    fn read_link(&self, path: &str) -> Option<String>;

    /// The entries of a folder, sorted by name.
    fn list(&self, dir: &str) -> Option<Vec<Entry>>;

    /// At most the first `limit` bytes of a regular file.
    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>>;

    /// Like [`Files::read`], as text without a byte order mark.
    fn read_text(&self, path: &str, limit: usize) -> Option<String> {
        let bytes = self.read(path, limit)?;
        Some(String::from_utf8_lossy(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes)).into_owned())
    }

    fn kind(&self, path: &str) -> Option<FileKind> {
        self.stat(path).map(|stat| stat.kind)
    }

    fn exists(&self, path: &str) -> bool {
        self.kind(path).is_some()
    }
}
