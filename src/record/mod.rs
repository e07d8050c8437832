//! The audit log, turn reports and the prompt section.
