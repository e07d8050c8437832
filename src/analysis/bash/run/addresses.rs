//! Addresses that project code is handed, in its arguments or its variables.

use std::rc::Rc;

use crate::{
    analysis::bash::{
        interpreter::{Interpreter, Origin},
        values::{Field, State},
    },
    effects::{Action, Connection, Source},
    programs::{self, Scheme},
};

/// An address in a variable with one of these in its name is a proxy, or is built into a site.
const ONLY_NAMED: [&str; 6] = ["PROXY", "PUBLIC", "SITE", "VITE_", "REACT_APP_", "ORIGIN"];
/// A variable that begins with one of these and ends in `HOST` names a database server.
const DATABASES: [&str; 8] = ["PG", "POSTGRES", "MYSQL", "MONGO", "REDIS", "CLICKHOUSE", "DB_", "DATABASE"];
/// How many variables are looked through for one unit of work.
const VARIABLES_PER_WORK: usize = 8;

impl Interpreter<'_> {
    /// Code that is handed a remote address is there to contact it. A web address counts if it is set for this one run
    /// (`API_URL=https://… node sync.js`), and a database's for as long as it is exported.
    pub(super) fn contact_addresses(&mut self, state: &State) {
        if !self.spend(state.variables.len() / VARIABLES_PER_WORK) {
            return;
        }
        for (name, _) in state.variables.iter().filter(|(_, variable)| variable.exported) {
            let value = state.text(name).unwrap_or_default();
            let is_contacted = match programs::scheme_of(value) {
                Some(Scheme::Web) => {
                    state.shadowed.iter().any(|(own, _)| **own == **name)
                        && !ONLY_NAMED.iter().any(|part| name.to_ascii_uppercase().contains(part))
                }
                Some(Scheme::Service) => has_domain(value),
                None => {
                    name.ends_with("HOST") && DATABASES.iter().any(|start| name.starts_with(start)) && has_domain(value)
                }
            };
            if is_contacted && is_remote(&programs::connection_to(Field::new(value).arg())) {
                self.mention_address(&Field::new(value));
            }
        }
    }

    /// `--url=postgres://…`, `-Ddb=…` or `db=…`, whatever the name. A web address there is often only built into a site.
    pub(super) fn mention_services(&mut self, arguments: &[Field]) {
        for word in arguments {
            let value = word.text.split_once('=').unwrap_or_default().1;
            if programs::scheme_of(value) == Some(Scheme::Service) && !word.text.contains(' ') {
                self.mention_address(&word.with(value));
            }
        }
    }

    /// As likely a request as one that a scan finds. In a project's own scripts it is more often a setting.
    pub(super) fn mention_address(&mut self, address: &Field) {
        if self.frame.lenient {
            return;
        }
        self.scoped(|this| {
            this.frame.origin =
                Origin::Found(Rc::new(Source { file: None, line: 1, excerpt: address.shown(), scanned: true }));
            this.emit(Action::Network(programs::connection_to(address.arg())));
        });
    }
}

/// A bare host name, as in `postgres://db/app`, is mostly a stand-in that a build or test needs in order to start.
fn has_domain(address: &str) -> bool {
    programs::connection_to(Field::new(address).arg()).host.is_some_and(|host| host.contains('.'))
}

/// Neither this machine, nor one of the names that are set aside for examples and tests.
fn is_remote(connection: &Connection) -> bool {
    let is_stand_in = |host: &str| {
        host.split('.').rev().take(2).any(|label| matches!(label, "example" | "test" | "invalid" | "localhost"))
    };
    !connection.is_loopback() && !connection.host.as_deref().is_some_and(is_stand_in)
}
