//! Bindings for the filter.
