//! Sandbox profiles: what the kernel lets a command do.
