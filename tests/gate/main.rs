//! The whole gate, from tool call to verdict, over a file tree in memory.

mod harness;
mod program_table;
