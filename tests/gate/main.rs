//! The whole gate, from tool call to verdict, over a file tree in memory.

mod git;
mod confinement;
mod harness;
mod program_table;
mod scripts;
mod tasks;
mod shell;
mod denial_text;
mod hidden_paths;
mod settings;
mod tools;
mod writes;
