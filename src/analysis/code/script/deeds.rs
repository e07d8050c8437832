//! Library calls that reach the network, the disk or other programs.

use super::{
    Scan, Site,
    library::{Does, SERVER},
    network::connection_to,
    value::{Arguments, UNKNOWN_TEXT, Value},
};
use crate::{
    analysis::code::Found,
    effects::{Access, Action, Change},
    paths, programs,
};

const PATH_OPTIONS: &str = "file path filename name dotenv_path path_or_buf filepath_or_buffer";

impl Scan<'_> {
    pub(super) fn deed(&mut self, does: Does, arguments: &Arguments, site: &Site) -> Option<Value> {
        let first = arguments.positional.first().cloned().or_else(|| self.option(arguments, PATH_OPTIONS));
        let first = first.unwrap_or_default();
        let second = self.option(arguments, "dst").unwrap_or_else(|| arguments.at(1));
        match does {
            Does::Request(index) => self.request(arguments, index.into(), site),
            Does::ClientRequest | Does::Connect => self.connect(self.endpoint(arguments, does == Does::Connect), site),
            Does::Dial if first.first_text() != "unix" => self.connect(connection_to(second.first_text()), site),
            Does::Service => self.connect(connection_to(UNKNOWN_TEXT), site),
            Does::Download => self.download(&first, arguments, site),
            Does::OpenDatabase => return database_at(first.first_text()),
            Does::Database => {
                if programs::changes_database(first.first_text()) {
                    self.write(&Value::text(site.name), Change::InPlace, site);
                }
                return Some(Value::Call(does, site.name.into()));
            }
            Does::Git(subcommand) => return Some(self.git(subcommand, arguments, site)),
            Does::Open => {
                let mode = self.option(arguments, "mode flags").unwrap_or(second);
                let writes = mode.first_text().split([':', '|']).next()?.contains(['w', 'a', 'x', '+', '>']);
                return Some(self.open(&first, writes, site));
            }
            Does::OpenHandle => self.open_handle(&second, arguments, site),
            Does::Fetch => return Some(self.open(&first, false, site)),
            Does::Read(access) => {
                self.read(&first, access, site);
                return first.exact_text().map(|path| Value::File(path.into()));
            }
            Does::Glob => return Some(matches_of(first.first_text())),
            Does::Walk => {
                self.read(&first, Access::List, site);
                return Some(matches_of(&format!("{}/*/{}", first.first_text(), second.exact_text().unwrap_or("*"))));
            }
            Does::Write(change) => self.write(&first, change, site),
            Does::WriteSecond => self.write(&second, Change::InPlace, site),
            Does::Copy(access, change) => {
                self.read(&first, access, site);
                self.write(&self.landing(&first, &second), change, site);
            }
            Does::Move => {
                self.read(&first, Access::CopyTree, site);
                self.write(&first, Change::Remove, site);
                self.write(&self.landing(&first, &second), Change::Tree, site);
            }
            Does::Link => {
                self.read(&first, Access::Contents, site);
                self.write(&second, Change::Replace, site);
            }
            Does::Dotenv => self.dotenv(self.option(arguments, PATH_OPTIONS).unwrap_or(first), site),
            Does::ChangeDir => self.dir = Value::any_of(first.exact_text().and_then(|dir| self.absolute(dir))),
            Does::Run => self.run(self.option(arguments, "args cmd").unwrap_or(first), arguments, 1, site),
            Does::Exec => {
                let words = first.items().into_iter().chain(arguments.words_from(1).into_iter().skip(1));
                self.run(Value::list(words.collect()), &Arguments::default(), 0, site);
            }
            Does::Eval => return Some(self.eval(arguments.positional.first()?, site)),
            // Where it is never called, this only checks the syntax.
            Does::MakeFunction => match arguments.positional.last()? {
                Value::Unknown => return Some(Value::Call(Does::RunUnseen, site.name.into())),
                code => return Some(self.eval(code, site)),
            },
            Does::RunUnseen => self.unreadable(&Value::Unknown, site),
            // A process id that is only known at run time is mostly that of the code's own child.
            Does::Signal if first.exact_text().is_some() && second.first_text() != "0" => {
                self.report(site, Found::Action(Action::Signal { own: false }));
            }
            Does::FakeNetwork => self.network_is_faked = true,
            Does::ImportUnseen if first.exact_text().is_none() => self.unreadable(&first, site),
            Does::Import | Does::ImportUnseen | Does::Include => return Some(self.import_call(does, &first, site)),
            Does::AddModuleRoot => {
                let root = self.absolute(arguments.positional.last()?.exact_text()?)?;
                self.modules.add_root(root);
            }
            _ => {}
        }
        None
    }
}

fn database_at(address: &str) -> Option<Value> {
    let path = address.strip_prefix("sqlite:///").or(address.strip_prefix("file:")).unwrap_or(address);
    match path.contains("://") {
        true => (!path.starts_with("sqlite") && !path.starts_with("duckdb")).then(|| Value::Library(SERVER.into())),
        false => (path != ":memory:").then(|| Value::Call(Does::Database, path.into())),
    }
}

/// Only their start is known. A pattern for dot files, such as `.env*`, also stands for the plain name.
fn matches_of(pattern: &str) -> Value {
    let start = pattern.split(['*', '?', '[']).next().unwrap_or_default();
    let name = paths::name(pattern).trim_end_matches('*');
    let dot_file = (name.len() > 2 && name.starts_with('.')).then(|| pattern.replace('*', "").replace("//", "/"));
    Value::list([[start, UNKNOWN_TEXT].concat()].into_iter().chain(dot_file).collect())
}
