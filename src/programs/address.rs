//! The host and port that a program connects to, where its arguments spell them out.

use super::{Arg, Use, Value, is_listed};
use crate::effects::{Access, Connection, Purpose};

const FILE_SCHEME: &str = "file://";
const LONGEST_SCHEME: usize = 40;
const SERVICE_SCHEMES: &str = "postgres postgresql cockroachdb redshift mysql mariadb mssql sqlserver oracle mongodb \
    redis rediss clickhouse cassandra snowflake libsql neo4j bolt amqp amqps nats mqtt kafka s3 gs";

/// What an address leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    Web,
    /// A database, a queue or an object store.
    Service,
}

/// `None` if `text` is no address on a network. A driver may be named too: `jdbc:mysql://`, `mongodb+srv://`.
pub fn scheme_of(text: &str) -> Option<Scheme> {
    let slash = text.bytes().take(LONGEST_SCHEME).position(|byte| byte == b'/')?;
    let (scheme, rest) = (text[..slash].strip_suffix(':')?, text[slash..].strip_prefix("//")?);
    match bare(scheme) {
        "http" | "https" | "ws" | "wss" => Some(Scheme::Web),
        // With no host, it is a socket or a mere choice of dialect.
        _ if rest.is_empty() || rest.starts_with('/') => None,
        scheme => is_listed(SERVICE_SCHEMES, scheme).then_some(Scheme::Service),
    }
}

fn bare(scheme: &str) -> &str {
    scheme.trim_start_matches("jdbc:").split('+').next().unwrap_or(scheme)
}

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
    match bare(scheme) {
        "http" | "ws" => Some(80),
        "https" | "wss" => Some(443),
        "postgres" | "postgresql" => Some(5432),
        "mysql" | "mariadb" => Some(3306),
        "redis" => Some(6379),
        "mongodb" => Some(27017),
        _ => None,
    }
}
