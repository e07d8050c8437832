//! All bindings, no logic.

mod keeper;
