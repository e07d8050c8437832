//! The terminal's first step: finds the workspace and its settings, and answers at once if no Keeper is needed.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Invocation, Style, Verb, check, migrate};
use crate::{
    api::Guard,
    paths::{self, Follow},
    policy::Proven,
    ports::{FileKind, Files},
    record::{
        last_run::{self, LastRun},
        text::date_and_time,
    },
    settings::{RECORDS_FOLDER, Scope, Setup},
};

#[derive(Deserialize)]
pub struct Launch {
    words: Vec<String>,
    dir: String,
    colour: Style,
    /// With no workspace and no settings yet.
    setup: Setup,
}

/// Gives an `answer` to print, the files of a `migration` to parse, or a `session` to open with the Keeper.
pub fn open(launch: Launch, files: Box<dyn Files>) -> Value {
    match Invocation::from_words(&launch.words) {
        Ok(invocation) => proceed(&invocation, launch, files)
            .unwrap_or_else(|answer| json!({ "answer": answer.in_format(invocation.json) })),
        Err(stop) => {
            json!({ "answer": Answer::from(stop).in_format(launch.words.iter().any(|word| word == "--json")) })
        }
    }
}

fn proceed(invocation: &Invocation, launch: Launch, files: Box<dyn Files>) -> Result<Value, Answer> {
    let Launch { words, dir, colour, mut setup } = launch;
    let real = |path: &str| {
        let path = paths::join(&dir, path);
        paths::resolve(&*files, "/", &path, Follow::All).unwrap_or(path)
    };
    let home = real(&setup.home);
    let state_dir = Scope::state_dir(&home, setup.platform);
    setup.workspace = match &invocation.workspace {
        // One that is gone can still be brought back.
        Some(named) if files.stat(&last_run::file(&state_dir, &real(named))).is_some() => real(named),
        Some(named) if files.kind(&real(named)) == Some(FileKind::Dir) => real(named),
        Some(named) => return Err(Answer::misuse(&format!("{named} is not a folder"))),
        None => find_workspace(&dir, &home, &state_dir, &*files).into(),
    };

    let mut origin = "the defaults, as none are recorded for this workspace".to_owned();
    let last_run = LastRun::load(&*files, &state_dir, &setup.workspace).map_err(|message| Answer::misuse(&message))?;
    if let Some(run) = last_run.filter(|_| invocation.verb != Verb::Migrate) {
        origin = format!("as last recorded for this workspace, at {} UTC", date_and_time(&run.ts));
        setup.env.entry("DSH_HOME".into()).or_insert(run.dsh_home);
        setup.config = run.config;
    }
    let options = (!matches!(invocation.verb, Verb::Check | Verb::Migrate))
        .then(|| json!({ "workspace": setup.workspace, "home": home, "config": setup.config, "env": setup.env }));
    let mut guard =
        Guard::new(setup, files).map_err(|errors| Answer::bad_settings("The recorded settings", &errors))?;
    Ok(match invocation.verb {
        Verb::Check => {
            json!({ "answer": check::answer(&mut guard, invocation, &dir, Proven::default(), Some(&origin), colour) })
        }
        Verb::Migrate => {
            let sources = migrate::sources(invocation, &dir, &guard.scope, &*guard.files)
                .map_err(|message| Answer::misuse(&message))?;
            json!({ "migration": { "files": sources, "json": invocation.json } })
        }
        _ => {
            json!({ "session": { "options": options, "command": { "words": words, "dir": dir, "colour": colour, "origin": origin } } })
        }
    })
}

/// The nearest folder where the guard has run, else the nearest repository, else `dir` itself.
/// Having once run in the home folder does not make that the workspace of every project below it.
fn find_workspace<'a>(dir: &'a str, home: &str, state_dir: &str, files: &dyn Files) -> &'a str {
    let nearest =
        |marker: &dyn Fn(&str) -> String| paths::ancestors(dir).find(|dir| files.stat(&marker(dir)).is_some());
    let candidates = [
        nearest(&|dir| last_run::file(state_dir, dir)),
        nearest(&|dir| paths::join(dir, RECORDS_FOLDER)),
        nearest(&|dir| paths::join(dir, ".git")),
    ];
    let below_home = candidates.into_iter().flatten().find(|found| !paths::is_within(home, found));
    below_home.or(candidates[0]).unwrap_or(dir)
}
