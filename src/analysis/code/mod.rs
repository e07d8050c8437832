//! Reads the code that a command runs: scripts, task files and the small languages.
