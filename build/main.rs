//! Checks the data tables and turns them into Rust, so that nothing is parsed at start-up.

mod programs;
mod secret_kinds;

use std::{env, error::Error, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build");
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    programs::generate(&out_dir)?;
    secret_kinds::generate(&out_dir)
}
