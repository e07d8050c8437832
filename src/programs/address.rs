//! The host and port that a program connects to, where its arguments spell them out.

use super::{Arg, Use, Value};
use crate::effects::{Access, Connection, Purpose};

const FILE_SCHEME: &str = "file://";

pub fn anywhere(purpose: Purpose) -> Use {
    Use::Network(Connection { purpose, host: None, port: None })
}

pub fn of_host(host: Option<Arg>, port: Option<Arg>) -> Use {
    let host = host.filter(|host| host.complete).map(|host| host.text);
    Use::Network(request(host, port.filter(|port| port.complete).and_then(|port| port.text.parse().ok())))
}

pub fn of_url(value: Value, url: Arg) -> Use {
    if url.text.starts_with(FILE_SCHEME) {
        Use::Read(value.after(FILE_SCHEME.len()), Access::Contents)
    } else {
        Use::Network(connection_to(url))
    }
}

/// The scheme may be left out, as curl allows.
pub fn connection_to(url: Arg) -> Connection {
    let (scheme, rest) = url.text.split_once("://").unwrap_or(("http", url.text));
    let (authority, whole) = rest.split_once(['/', '?', '#']).map_or((rest, url.complete), |(start, _)| (start, true));
    let address = authority.rsplit_once('@').map_or(authority, |(_, address)| address);
    match address.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')) {
        Some((host, port)) => request(Some(host), port.parse().ok().filter(|_| whole)),
        None if whole => request(Some(address), usual_port(scheme)),
        None => request(None, None),
    }
}

fn request(host: Option<&str>, port: Option<u16>) -> Connection {
    Connection { purpose: Purpose::Request, host: host.map(String::from), port }
}

fn usual_port(scheme: &str) -> Option<u16> {
    match scheme {
        "http" | "ws" => Some(80),
        "https" | "wss" => Some(443),
        "postgres" | "postgresql" => Some(5432),
        "redis" => Some(6379),
        "mongodb" => Some(27017),
        _ => None,
    }
}
