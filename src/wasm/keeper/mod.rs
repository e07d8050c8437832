//! Bindings for the Keeper and its Machine.
