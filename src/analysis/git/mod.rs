//! What a git command does to its real work tree and git directories.
