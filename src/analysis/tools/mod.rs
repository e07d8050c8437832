//! The host's built-in tools.
