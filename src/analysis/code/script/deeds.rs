//! Library calls that reach the network, the disk or other programs.

use super::{
    HOLE, Scan, Site,
    cursor::{Cursor, Origin, Unit},
    library::Does,
    value::{Arguments, UNKNOWN_TEXT, Value},
};
use crate::{
    analysis::code::{Commands, Found, Target},
    effects::{Access, Action, Change, Connection, Doubt, Place},
    paths::{self, glob},
    ports::FileKind,
    programs::{self, Arg},
    shell,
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
            Does::Service => self.connect(connection_to(UNKNOWN_TEXT), site),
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
            Does::Write(change) => self.write(&first, change, site),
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
            Does::EvalLast => return Some(self.eval(arguments.positional.last()?, site)),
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

    fn request(&mut self, arguments: &Arguments, index: usize, site: &Site) {
        let url = arguments.positional.get(index).cloned().or_else(|| self.option(arguments, "url"));
        let Some(url) = url else { return };
        if !matches!(url, Value::Text(_)) {
            return self.connect(self.endpoint(arguments, false), site);
        }
        for url in url.texts() {
            if let Some(path) = url.strip_prefix("file://") {
                self.read(&Value::text(path), Access::Contents, site);
            } else if (url.contains("://") || url.starts_with(HOLE)) && !url.starts_with("data:") {
                self.connect(connection_to(url), site);
            }
        }
    }

    /// Where a URL among the arguments leads, or their `host` and `port`, which may be `positional` too.
    fn endpoint(&self, arguments: &Arguments, positional: bool) -> Connection {
        let words = arguments.words_from(0);
        let named_url = self.option(arguments, "url baseURL").unwrap_or_default();
        let mut urls = words.iter().take(2).map(String::as_str).chain([named_url.first_text()]);
        if let Some(url) = urls.find(|word| word.contains("://")) {
            return connection_to(url);
        }
        let words = || words.iter().take(if positional { 2 } else { 0 });
        let host = self.option(arguments, "host hostname PeerAddr PeerHost").map(|host| host.first_text().into());
        let host: Option<String> = host.or_else(|| words().find(|word| word.parse::<u16>().is_err()).cloned());
        let port = self.option(arguments, "port PeerPort").and_then(|port| port.first_text().parse().ok());
        let port = port.or_else(|| words().find_map(|word| word.parse().ok()));
        let address = match host.as_deref().or(port.map(|_| "localhost")) {
            Some(host) if host.parse::<std::net::Ipv6Addr>().is_ok() => connection_to(&format!("tcp://[{host}]")),
            host => connection_to(&format!("tcp://{}", host.unwrap_or(UNKNOWN_TEXT))),
        };
        Connection { port: port.or(address.port), ..address }
    }

    fn connect(&mut self, connection: Connection, site: &Site) {
        if !self.network_is_faked {
            self.report(site, Found::Action(Action::Network(connection)));
        }
    }

    /// Some languages open a URL, or a pipe from a command, as they do a file.
    fn open(&mut self, path: &Value, writes: bool, site: &Site) -> Value {
        let text = path.first_text();
        if ["http://", "https://", "ftp://", "s3://"].iter().any(|scheme| text.starts_with(scheme)) {
            self.connect(connection_to(text), site);
            return Value::Decoded;
        }
        match text.strip_prefix('|') {
            Some(command) => self.run(Value::text(command), &Arguments::default(), 0, site),
            None if writes => self.write(path, Change::InPlace, site),
            None => self.read(path, Access::Contents, site),
        }
        path.exact_text().map_or(Value::Unknown, |path| Value::File(path.into()))
    }

    fn open_handle(&mut self, mode: &Value, arguments: &Arguments, site: &Site) {
        let mode = mode.first_text().trim();
        let is_pipe = mode.starts_with('|') || mode.ends_with('|');
        let target = match arguments.positional.get(2) {
            Some(target) => target.clone(),
            None => Value::text(mode.trim_matches(['<', '>', '+', '|', ' '])),
        };
        if is_pipe {
            self.run(target, arguments, 3, site);
        } else if !mode.contains('&') {
            self.open(&target, mode.starts_with(['>', '+']), site);
        }
    }

    pub(super) fn read(&mut self, path: &Value, access: Access, site: &Site) {
        // Inline code is the agent's own way to look at a file. A project's code takes in its settings.
        let access = if access == Access::Contents && site.unit.origin.path.is_some() { Access::Load } else { access };
        for text in path.texts().into_iter().filter(|text| is_path(text)) {
            let name = paths::name(text);
            if !text.contains(HOLE)
                && let Some(path) = self.spelt_for_caller(text)
            {
                self.report(site, Found::Read(Target::Path(path), access));
            } else if let Some(dir) = self.known_folder(text) {
                self.report(site, Found::Read(Target::Below(dir), access));
            }
            if text.contains(HOLE) && !name.contains(HOLE) {
                let place = Place::Unknown { word: text.replace(HOLE, "…"), name: Some(glob::escape(name).into()) };
                self.report(site, Found::Action(Action::Read { place, access }));
            }
        }
    }

    /// A path of which nothing is known is no finding: the code is taken to stay in the workspace, which is saved.
    fn write(&mut self, path: &Value, change: Change, site: &Site) {
        for text in path.texts().into_iter().filter(|text| is_path(text)) {
            let target = match text.contains(HOLE) {
                true => self.known_folder(text).map(Target::Below),
                false => self.spelt_for_caller(text).map(Target::Path),
            };
            if let Some(target) = target {
                self.report(site, Found::Write(target, change));
            }
        }
    }

    /// Keeps `..`, whose meaning depends on links.
    pub(super) fn spelt_for_caller(&self, path: &str) -> Option<String> {
        if path.starts_with('/') { Some(path.into()) } else { Some(format!("{}/{path}", self.dir.exact_text()?)) }
    }

    /// The folder in which a partly known path lies, unless that is one where the code may do as it likes.
    fn known_folder(&self, path: &str) -> Option<String> {
        let (dir, _) = path.split(HOLE).next()?.rsplit_once('/').filter(|(dir, _)| !dir.is_empty())?;
        let (dir, scope) = (self.absolute(dir)?, self.context.scope);
        (scope.protected_root(&dir).is_none() && scope.temp_root(&dir).is_none()).then_some(dir)
    }

    /// What is copied to a folder lands inside it.
    fn landing(&self, source: &Value, destination: &Value) -> Value {
        let dir = destination.exact_text().and_then(|dir| self.absolute(dir));
        let is_dir = dir.is_some_and(|dir| self.context.files.kind(&dir) == Some(FileKind::Dir));
        if is_dir {
            destination.combine(source, &|dir, source| format!("{dir}/{}", paths::name(source)))
        } else {
            destination.clone()
        }
    }

    /// Without a path, these libraries load `.env` only if there is one.
    pub(super) fn dotenv(&mut self, path: Value, site: &Site) {
        let default = self.absolute(".env").filter(|path| self.context.files.read(path, 1).is_some());
        let path = if matches!(path, Value::Text(_)) { path } else { Value::any_of(default) };
        self.read(&path, Access::Load, site);
    }

    /// `command` is shell text if it stands alone. Else it is followed by the arguments from `rest` on.
    fn run(&mut self, command: Value, arguments: &Arguments, rest: usize, site: &Site) {
        let takes_list = matches!(arguments.positional.get(rest), Some(Value::List(_)));
        let takes_words = !site.name.ends_with("popen") && !site.name.starts_with("subprocess");
        let rest = if takes_list || takes_words { arguments.words_from(rest) } else { Vec::new() };
        // An argument of which nothing is known may as well be a callback or a map of options.
        let is_line = command.first_text().contains(' ') && rest.iter().all(|word| word == UNKNOWN_TEXT);
        let stands_alone = !takes_list && (rest.is_empty() || is_line);
        let texts = match &command {
            Value::Text(texts) if stands_alone => texts.to_vec(),
            _ => vec![command.items().iter().chain(&rest).map(|word| quote(word)).collect::<Vec<_>>().join(" ")],
        };
        let dir = match self.option(arguments, "cwd chdir") {
            Some(dir) => dir.exact_text().and_then(|dir| self.spelt_for_caller(dir)),
            None => self.dir.exact_text().map(String::from),
        };
        let is_inline = site.unit.origin.path.is_none();
        for text in texts {
            if text.trim_start_matches(['"', ' ']).starts_with(HOLE) {
                if is_inline || matches!(command, Value::Decoded) {
                    self.unreadable(&command, site);
                }
                continue;
            }
            let text = if dir.is_some() { text } else { format!("cd \"{HOLE}\"\n{text}") };
            let best_effort = !is_inline || text.contains(HOLE);
            self.report(site, Found::Shell(Commands::new(&text, dir.clone(), best_effort)));
        }
    }

    fn eval(&mut self, code: &Value, site: &Site) -> Value {
        if let Value::File(path) = code {
            if !self.include_file(path, site) {
                self.unreadable(code, site);
            }
            return Value::Unknown;
        }
        let mut result = Value::Unknown;
        for text in code.texts() {
            // Perl's way to load a module by name.
            let only_loads = ["require ", "use "].iter().any(|word| text.trim_start().starts_with(word));
            if (text.contains(HOLE) && !only_loads) || !self.may_repeat(text.len()) {
                self.unreadable(code, site);
                continue;
            }
            let origin = Origin { lines_before: site.unit.line_of(site.token) - 1, ..site.unit.origin.clone() };
            let unit = Unit::new(text, origin, self.library);
            self.units.push(unit.clone());
            let mut cursor = Cursor::new(&unit, unit.all(), site.frame);
            while !cursor.is_done() {
                result = self.statement(&mut cursor).or(result);
            }
        }
        result
    }

    /// A library may well build code at run time. That is held against the entry, against what it uses directly of a
    /// file beside it, and against anything that decodes what it runs.
    fn unreadable(&mut self, code: &Value, site: &Site) {
        let origin = &site.unit.origin;
        let is_helper = origin.level == 1 && self.imported_calls <= 1 && self.modules.is_beside_entry(origin);
        if origin.level == 0 || is_helper || matches!(code, Value::Decoded) {
            self.report(site, Found::Action(Action::unknown(Doubt::Dynamic, format!("{}(…)", site.name))));
        }
    }
}

/// Not a file descriptor, and not the contents of a file.
fn is_path(text: &str) -> bool {
    text.len() < 4096 && !text.contains('\n') && !text.bytes().all(|byte| byte.is_ascii_digit() || byte == 0)
}

fn quote(word: &str) -> String {
    let pieces: Vec<_> = word
        .split(HOLE)
        .map(|piece| if piece.is_empty() && !word.is_empty() { "".into() } else { shell::quote(piece) })
        .collect();
    pieces.join("\"\0\"")
}

fn connection_to(url: &str) -> Connection {
    programs::connection_to(url.split_once(HOLE).map_or(Arg::known(url), |(start, _)| Arg::starting(start)))
}
