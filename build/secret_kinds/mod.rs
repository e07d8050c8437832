//! Turns `data/secrets/*.toml` into the static table of `redact::kinds`, and its examples into test data.

mod shape;

use std::{collections::BTreeMap, error::Error, fmt::Write, fs, path::Path};

use serde::Deserialize;
use shape::Shape;

const TABLE_DIR: &str = "data/secrets";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Kind {
    shapes: Vec<String>,
    masks: Vec<String>,
    keeps: Vec<String>,
}

pub fn generate(out_dir: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={TABLE_DIR}");
    let kinds = load()?;
    let mut shapes = Vec::new();
    let mut examples = String::from("&[\n");
    for (name, kind) in &kinds {
        check(name, kind).map_err(|problem| format!("secret kind {name}: {problem}"))?;
        for pattern in &kind.shapes {
            shapes.extend(Shape::parse(name, pattern).map_err(|problem| format!("shape {pattern}: {problem}"))?);
        }
        writeln!(examples, "Examples {{ kind: {name:?}, masks: &{:?}, keeps: &{:?} }},", kind.masks, kind.keeps)?;
    }
    shapes.sort_by(|a, b| a.mark.cmp(&b.mark));
    let (prefixed, marked): (Vec<_>, Vec<_>) = shapes.iter().partition(|shape| shape.mark_at == 0);
    fs::write(out_dir.join("secret_kinds.rs"), table("PREFIXED", &prefixed) + &table("MARKED", &marked))?;
    Ok(fs::write(out_dir.join("secret_examples.rs"), examples + "]")?)
}

fn load() -> Result<BTreeMap<String, Kind>, Box<dyn Error>> {
    let mut kinds = BTreeMap::new();
    for entry in fs::read_dir(TABLE_DIR)? {
        let path = entry?.path();
        if path.extension().is_none_or(|extension| extension != "toml") {
            continue;
        }
        let file: BTreeMap<String, Kind> =
            toml::from_str(&fs::read_to_string(&path)?).map_err(|error| format!("{}: {error}", path.display()))?;
        for (name, kind) in file {
            if kinds.insert(name.clone(), kind).is_some() {
                return Err(format!("secret kind {name} is defined twice").into());
            }
        }
    }
    Ok(kinds)
}

fn check(name: &str, kind: &Kind) -> Result<(), &'static str> {
    if name.len() > 32 || !name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')) {
        return Err("a name is at most 32 small letters, digits and dashes");
    }
    if kind.shapes.is_empty() || kind.masks.is_empty() || kind.keeps.is_empty() {
        return Err("it needs a shape, an example that is masked and one that is kept");
    }
    if kind.masks.iter().any(|example| !example.contains('{')) {
        return Err("an example that is masked needs a generated part, so that no whole token is committed");
    }
    Ok(())
}

fn table(name: &str, shapes: &[&Shape]) -> String {
    let rows: String = shapes.iter().map(|shape| format!("    {shape},\n")).collect();
    format!("static {name}: [Shape; {}] = [\n{rows}];\n", shapes.len())
}
