//! Compiles `data/programs/*.toml` into the static table of `src/programs`, and its examples into tests.

mod check;
mod emit;
mod pack;
mod source;
#[path = "../../src/programs/vocabulary.rs"]
mod vocabulary;

use std::{collections::BTreeMap, error::Error, fs, path::Path};

use source::{Entry, Program};

const DATA: &str = "data/programs";

pub fn generate(out_dir: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={DATA}");
    let programs = read()?;
    check::programs(&programs)?;
    fs::write(out_dir.join("programs.rs"), pack::table(&programs)?)?;
    fs::write(out_dir.join("tool_files.rs"), emit::tool_files(&programs))?;
    fs::write(out_dir.join("program_examples.rs"), emit::examples(&programs))?;
    Ok(())
}

fn read() -> Result<Vec<Program>, Box<dyn Error>> {
    let mut paths = fs::read_dir(DATA)?.map(|file| Ok(file?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();
    let mut programs = Vec::new();
    for path in paths {
        let entries: BTreeMap<String, Entry> =
            toml::from_str(&fs::read_to_string(&path)?).map_err(|error| format!("{}: {error}", path.display()))?;
        let family = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        programs.extend(entries.into_iter().map(|(key, entry)| Program::new(&family, &key, entry)));
    }
    Ok(programs)
}
