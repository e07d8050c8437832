//! Saves what a call may change, and puts it back.
