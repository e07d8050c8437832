//! Requests and connections, with their host and port where the code spells them out.

use super::{
    HOLE, Scan, Site,
    value::{Arguments, UNKNOWN_TEXT, Value},
};
use crate::{
    analysis::code::Found,
    effects::{Access, Action, Connection},
    programs::{self, Arg},
};

impl Scan<'_> {
    pub(super) fn request(&mut self, arguments: &Arguments, index: usize, site: &Site) {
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
    pub(super) fn endpoint(&self, arguments: &Arguments, positional: bool) -> Connection {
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

    pub(super) fn download(&mut self, name: &Value, arguments: &Arguments, site: &Site) {
        let is_local = |name: &str| {
            name.starts_with(['.', '/', '~'])
                || matches!(name, "csv" | "json" | "parquet" | "text" | "arrow" | "imagefolder")
                || self.absolute(name).is_some_and(|path| self.context.files.stat(&path).is_some())
        };
        let is_offline =
            self.option(arguments, "local_files_only").is_some() || self.context.exported("HF_HUB_OFFLINE").is_some();
        if !is_offline && name.exact_text().is_some_and(|name| !is_local(name)) {
            self.connect(connection_to(UNKNOWN_TEXT), site);
        }
    }

    pub(super) fn connect(&mut self, connection: Connection, site: &Site) {
        if !self.network_is_faked {
            self.report(site, Found::Action(Action::Network(connection)));
        }
    }
}

pub fn connection_to(url: &str) -> Connection {
    programs::connection_to(url.split_once(HOLE).map_or(Arg::known(url), |(start, _)| Arg::starting(start)))
}
