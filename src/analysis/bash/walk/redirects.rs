//! Redirections: the files that they touch, and where a command's input and output go.

use crate::{
    analysis::bash::{
        interpreter::{Input, Interpreter},
        values::{Field, Flow, State, flow, holes},
    },
    effects::{Access, Action, Change, Connection, Place, Purpose},
    shell::{HereDocument, Operator, Redirect},
};

/// Where standard output is sent. With no places, it is lost to the analysis.
struct Sink {
    places: Vec<Place>,
    appends: bool,
}

impl Input {
    pub fn unknown() -> Self {
        Self::Text(holes::ANY.to_string().into())
    }
}

impl Interpreter<'_> {
    pub fn redirected(
        &mut self,
        redirects: &[Redirect],
        mut state: State,
        command: &mut dyn FnMut(&mut Self, State) -> Flow,
    ) -> Flow {
        let mut sink = None;
        for redirect in redirects {
            sink = self.redirect(redirect, &mut state).or(sink);
        }
        let Some(Sink { mut places, appends }) = sink else { return command(self, state) };
        places.retain(|place| !place.bound().is_some_and(|path| path.starts_with("/dev/")));
        let outer = std::mem::replace(&mut state.output, (!places.is_empty()).then(String::new));
        let mut flow = command(self, state);
        if !places.is_empty() {
            self.note_text(&places, &flow::output(flow.clone()), appends);
        }
        flow.iter_mut().for_each(|state| state.output.clone_from(&outer));
        flow
    }

    /// Gives a sink if it is standard output that is redirected.
    fn redirect(&mut self, redirect: &Redirect, state: &mut State) -> Option<Sink> {
        let mut input = Input::unknown();
        let mut places = Vec::new();
        let mut is_output = false;
        match &redirect.operator {
            Operator::HereDocument(document) => input = Input::Text(self.here_document(document, state).into()),
            Operator::HereString => input = Input::Text((self.text(&redirect.target, state) + "\n").into()),
            operator => {
                is_output = matches!(operator, Operator::Write | Operator::Append | Operator::CopyOutput);
                for target in self.fields(std::slice::from_ref(&redirect.target), state) {
                    places.extend(self.open(operator, &target, state));
                    if matches!(operator, Operator::Read | Operator::ReadWrite) {
                        input = Input::File(target.with(holes::absolute(&state.dir, &target.text)));
                    }
                }
            }
        }
        match redirect.descriptor {
            "" | "1" if is_output && is_standard_output(redirect) => {}
            "" | "1" if is_output => {
                return Some(Sink { places, appends: matches!(redirect.operator, Operator::Append) });
            }
            "" | "0" if !is_output => self.frame.input = input,
            descriptor if descriptor.starts_with('{') => state.set(descriptor.trim_matches(['{', '}']), "10"),
            _ => {}
        }
        None
    }

    /// Gives the places that are written.
    fn open(&mut self, operator: &Operator, target: &Field, state: &State) -> Vec<Place> {
        if let Some(connection) = socket(&target.text) {
            self.emit(Action::Network(connection));
            return Vec::new();
        }
        let is_descriptor = target.text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        if matches!(operator, Operator::Read | Operator::ReadWrite) {
            self.read(target, Access::Contents, state);
        }
        match operator {
            Operator::Read | Operator::CopyInput => Vec::new(),
            Operator::CopyOutput if is_descriptor => Vec::new(),
            _ => self.write(target, Change::InPlace, state),
        }
    }

    fn here_document(&mut self, document: &HereDocument, state: &mut State) -> String {
        let mut body = document.body.get().to_owned();
        self.spend(body.len());
        if document.strips_tabs {
            body = body.split_inclusive('\n').map(|line| line.trim_start_matches('\t')).collect();
        }
        if document.expands { self.template(&body, state) } else { body }
    }
}

fn is_standard_output(redirect: &Redirect) -> bool {
    matches!((&redirect.operator, redirect.target.text), (Operator::CopyOutput, "1") | (_, "/dev/stdout" | "/dev/fd/1"))
}

/// Bash itself connects when it is told to open `/dev/tcp/host/port`.
fn socket(path: &str) -> Option<Connection> {
    let address = path.strip_prefix("/dev/tcp/").or_else(|| path.strip_prefix("/dev/udp/"))?;
    let (host, port) = address.split_once('/').unwrap_or((address, ""));
    Some(Connection {
        purpose: Purpose::Request,
        host: holes::is_exact(host).then(|| host.into()),
        port: port.parse().ok(),
    })
}
