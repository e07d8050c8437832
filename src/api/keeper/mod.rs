//! The Keeper: saves, restores and records, one job at a time.
