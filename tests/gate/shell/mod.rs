//! The shell language: each denial beside a harmless twin.

mod control;
mod files;
mod guards;
mod limits;
mod persistent;
#[cfg(not(target_arch = "wasm32"))]
mod properties;
mod replays;
mod scripts;
mod words;
