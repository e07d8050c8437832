//! Shell patterns: matching a name, and expanding against the disk.
