//! Bindings for the terminal.
