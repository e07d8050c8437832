//! Follows a shell command without running it.
