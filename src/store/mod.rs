//! The checkpoint store: blobs, journal, lock and retention.
