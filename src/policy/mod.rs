//! Judges effects: the gate, hidden paths and the git guard.
