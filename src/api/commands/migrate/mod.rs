//! `migrate`: one `undo-guard` row made from the rows of the three older plugins.

mod merge;
#[cfg(test)]
mod tests;
mod yaml;

use serde_json::{Value, json};

use super::{Answer, Invocation};
use crate::{
    paths,
    ports::Files,
    record::{
        predecessors::{self, PATCH_FILE, Predecessor},
        text::one_line,
    },
    settings::{Scope, Settings},
};

/// The patch files to read, in the order in which the host applies them.
pub(super) fn sources(
    invocation: &Invocation,
    dir: &str,
    scope: &Scope,
    files: &dyn Files,
) -> Result<Vec<String>, String> {
    if let Some(file) = &invocation.operand {
        return Ok(vec![paths::join(dir, file)]);
    }
    let mut profiles = predecessors::profiles(&scope.dsh_home, files);
    let has_rows = |dir: &String| !Predecessor::in_file(&paths::join(dir, PATCH_FILE), files).is_empty();
    match &invocation.profile {
        Some(name) => profiles.retain(|dir| paths::name(dir) == name),
        None => profiles.retain(has_rows),
    }
    match (&invocation.profile, profiles.as_slice()) {
        (Some(name), []) => Err(format!("there is no profile `{name}` in {}", scope.dsh_home)),
        (_, [_, _, ..]) => {
            let names: Vec<&str> = profiles.iter().map(|dir| paths::name(dir)).collect();
            Err(format!("several profiles have such rows; choose one with --profile: {}", names.join(", ")))
        }
        _ => {
            let layers = profiles.iter().chain([&scope.dsh_home]).map(|dir| paths::join(dir, PATCH_FILE));
            Ok(layers.filter(|file| files.stat(file).is_some()).collect())
        }
    }
}

/// The request's `documents` are the files of [`sources`], parsed. A `!!js` expression is `{ "!!js": source }`.
pub fn migrate(request: &Value) -> Answer {
    let json = request["json"] == true;
    merged_row(request["documents"].as_array().map_or(&[], Vec::as_slice), json).in_format(json)
}

fn merged_row(documents: &[Value], json: bool) -> Answer {
    if documents.iter().any(|document| !document.is_array() && !document.is_null()) {
        return Answer::misuse("a patch file has to be a list of rows");
    }
    let Some(merge::Merged { config, notes }) = merge::merge(documents) else {
        return Answer::failure("found no row for dsh-tm-guard, dsh-hidden-paths or plugin-dsh-gitguard");
    };
    if let Err(errors) = Settings::parse(&yaml::without_expressions(&config)) {
        return Answer::bad_settings("The old rows", &errors);
    }
    let comments: String = notes.iter().map(|note| format!("# {}\n", one_line(note))).collect();
    let text = || format!("{comments}- id: undo-guard\n  config:{}", yaml::block(&config, 4));
    Answer::either(json, &json!({ "row": { "id": "undo-guard", "config": config }, "notes": notes }), &text, true)
}
