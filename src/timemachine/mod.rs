//! Time Machine, the second net on macOS.
