//! Bindings for the sandbox.
