//! The program table: what each flag and operand reads, writes, runs or connects to.
