//! Passwords on the command lines of programs that take them with no telling name.

use std::ops::Range;

use super::{
    position::{is_login_token, password_at},
    values,
};
use crate::redact::{
    alphabet::{Alphabet, after, before, contains},
    judge::is_listed,
    mask::Finding,
};

/// How far a command is followed in either direction.
const REACH: usize = 400;

/// Where the password is, once the option has been seen.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Value,
    /// The value if it is joined to the option. A word of its own is something else.
    Joined,
    /// In the value, after the user's name and this sign.
    Login(u8),
    LastWord,
    WordBefore,
    /// What `echo` pipes into the command.
    Input,
}

/// Options, and the programs or subcommands that take a password with them.
const OPTIONS: [(&[&str], &str, Place); 20] = [
    (&["-a"], "redis-cli redis-benchmark valkey-cli keydb-cli", Place::Value),
    (
        &["-p"],
        "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlpump mysqlbinlog mysqlsh mariadb \
         mariadb-dump mariadb-admin 7z 7za 7zz rar unrar",
        Place::Joined,
    ),
    (
        &["-p"],
        "mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat cqlsh cypher-shell beeline \
         rabbitmqadmin couchbase-cli sshpass unlock-keychain create-keychain useradd usermod",
        Place::Value,
    ),
    (&["-P"], "sqlcmd bcp osql isql tsql mssql-cli mosquitto_pub mosquitto_sub ipmitool zip unzip", Place::Value),
    (
        &["-w"],
        "ldapsearch ldapadd ldapmodify ldapdelete ldappasswd ldapwhoami add-generic-password add-internet-password",
        Place::Value,
    ),
    (&["-c", "-A", "-X"], "snmpwalk snmpget snmpset snmpbulkwalk", Place::Value),
    (&["-k"], "enc nuget set-key-partition-list", Place::Value),
    (&["-pw"], "plink pscp psftp putty", Place::Value),
    (&["-storepass", "-keypass", "-srcstorepass", "-deststorepass"], "keytool jarsigner", Place::Value),
    (&["-N"], "ssh-keygen", Place::Value),
    (&["-s"], "slappasswd", Place::Value),
    (&["--body"], "secret", Place::Value),
    (&["-u", "-U", "--user", "--proxy-user"], "curl etcdctl", Place::Login(b':')),
    (&["-a", "-A", "--auth"], "http https xh ab", Place::Login(b':')),
    (&["-U", "--user"], "smbclient rpcclient smbget net", Place::Login(b'%')),
    (&["-u"], "lftp", Place::Login(b',')),
    (&["-b"], "htpasswd mosquitto_passwd", Place::LastWord),
    (&["-AsPlainText"], "ConvertTo-SecureString", Place::WordBefore),
    (&["-S"], "sudo", Place::Input),
    (&["--password-stdin", "--stdin"], "login passwd", Place::Input),
];

/// Options of other programs that start as `-p` does, as in `find /var/lib/mysql -print`.
const NOT_JOINED: &str = "-print -print0 -printf -prune -path -perm -pthread -pipe -pedantic -password";

/// The password that goes with the option whose first dash is at `at`.
pub fn at_option(text: &[u8], at: usize) -> Option<Finding> {
    let option = &text[at..at + Alphabet::URL.leading(after(text, at, 20))];
    let is_short = Alphabet::LETTER.has_at(option, 1);
    let is_cluster = is_short && option.len() < 8;
    let second = *option.get(1)?;
    // An earlier use of the option has had the password. Stopping there keeps a line of options quick to scan.
    let command = || command_before(text, at, if is_short { &option[..2] } else { option });
    let known = OPTIONS.iter().find_map(|&(options, programs, place)| {
        let length = options.iter().find_map(|known| match (known.as_bytes(), place) {
            (&[_, letter], Place::LastWord) => (is_cluster && option.contains(&letter)).then_some(option.len()),
            ([_, b'u'], _) if is_cluster && option[option.len() - 1] == b'u' => Some(option.len()),
            ([_, _], Place::Value | Place::Input) if option.len() > 2 && Alphabet::LETTER.spells(&option[1..]) => None,
            (&[_, letter], _) => (letter == second && !is_listed(NOT_JOINED, option)).then_some(2),
            (known, _) => (known == option).then_some(known.len()),
        })?;
        let mut words =
            command().rsplit(|&byte| !Alphabet::URL.has(byte) && byte != b':').filter(|word| word.len() > 1);
        // These run another command, whose options are its own.
        let is_wrapped = |word| is_listed("ssh scp rsync mkdir", word) && place != Place::Input;
        words.find(|word| is_listed(programs, word) || is_wrapped(word)).filter(|word| !is_wrapped(word))?;
        in_place(text, at..at + length, place)
    });
    known.or_else(|| option.eq_ignore_ascii_case(b"-p").then(|| after_user(text, at + 2, command()))?)
}

fn in_place(text: &[u8], option: Range<usize>, place: Place) -> Option<Finding> {
    let is_joined = || !matches!(after(text, option.end, 2), [] | [0..=b' ', ..] | b"'," | b"\",");
    let value = || argument_at(text, option.end + usize::from(after(text, option.end, 1) == b"="));
    let password = match place {
        Place::Joined => value().filter(|_| is_joined())?,
        Place::Value => value()?,
        Place::Login(sign) => return in_login(text, value()?, sign),
        Place::LastWord => arguments(text, option.end).skip(1).last()?,
        Place::WordBefore => word_before(text, option.start)?,
        Place::Input => echoed_before(text, option.start)?,
    };
    argument_as_password(text, password)
}

/// Any program's `-p` after a `-u`, if the command is a login or the value reads as a password.
fn after_user(text: &[u8], option_end: usize, command: &[u8]) -> Option<Finding> {
    let value = argument_at(text, option_end)?;
    let has_user =
        command.split(|&byte| byte == b' ').rev().skip(2).any(|word| is_listed("-u --user --username", word));
    let is_password = has_user && (contains(command, b" login ") || values::is_unmistakable(&text[value.clone()]));
    is_password.then(|| argument_as_password(text, value))?
}

/// The password in `echo user:password | chpasswd`, where the program's name starts at `at`.
pub fn in_chpasswd(text: &[u8], at: usize) -> Option<Finding> {
    in_login(text, echoed_before(text, at)?, b':')
}

/// The password in `rabbitmqctl add_user user password`, where the program's name ends at `at`.
pub fn in_rabbitmqctl(text: &[u8], at: usize) -> Option<Finding> {
    let takes_login =
        |word: &Range<usize>| is_listed("add_user change_password authenticate_user", &text[word.clone()]);
    argument_as_password(text, arguments(text, at).skip_while(|word| !takes_login(word)).nth(2)?)
}

fn in_login(text: &[u8], login: Range<usize>, sign: u8) -> Option<Finding> {
    let split = login.start + text[login.clone()].iter().position(|&byte| byte == sign)?;
    if contains(&text[login.clone()], b"[redacted:") || text[split..].starts_with(b"://") {
        return None;
    }
    let token = || is_login_token(&text[login.start..split]).then(|| Finding::new(login.start..split, "secret"));
    argument_as_password(text, split + 1..login.end).or_else(token)
}

fn argument_as_password(text: &[u8], argument: Range<usize>) -> Option<Finding> {
    let value = &text[argument.clone()];
    let is_port = match value[Alphabet::DIGIT.leading(value)..] {
        [] => value.len() <= 5,
        [b':' | b'.', b'0'..=b'9', ..] => true,
        _ => false,
    };
    let is_other = is_port || matches!(value, [b'-' | b'[' | b'<', ..]) || !value.iter().any(u8::is_ascii_alphanumeric);
    if is_other { None } else { password_at(text, argument) }
}

/// The command that `at` is in, up to there and with the lines that it continues, or from the option `stop`.
fn command_before<'a>(text: &'a [u8], at: usize, stop: &[u8]) -> &'a [u8] {
    let lead = before(text, at, REACH);
    let mut is_quoted = false;
    let starts_command = |end: &usize| {
        is_quoted ^= matches!(lead[end - 1], b'"' | b'\'');
        match lead[..*end] {
            [.., b'\\', b'\n'] | [.., b'\\', b'\r', b'\n'] => false,
            [.., b'\n'] => true,
            [.., b'|' | b';' | b'&', b' '] => !is_quoted,
            [.., b' ', b'-'] => !stop.is_empty() && lead[end - 1..].starts_with(stop),
            _ => false,
        }
    };
    &lead[(1..=lead.len()).rev().find(starts_command).unwrap_or(0)..]
}

/// The last word of the `echo` that is piped into the command at `at`.
fn echoed_before(text: &[u8], at: usize) -> Option<Range<usize>> {
    let pipe = at.checked_sub(command_before(text, at, b"").len() + "| ".len()).filter(|&pipe| text[pipe] == b'|')?;
    word_before(text, pipe).filter(|_| contains(command_before(text, pipe, b""), b"echo "))
}

fn word_before(text: &[u8], at: usize) -> Option<Range<usize>> {
    let lead = before(text, at, REACH);
    let word = lead.trim_ascii_end();
    let quote = word.last().copied().filter(|byte| matches!(byte, b'"' | b'\''));
    let end = word.len() - usize::from(quote.is_some());
    let start = word[..end].iter().rposition(|&byte| byte < b' ' || byte == quote.unwrap_or(b' '))? + 1;
    Some(at - lead.len() + start..at - lead.len() + end)
}

/// The words from `at` to the end of the command.
fn arguments(text: &[u8], at: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::successors(argument_at(text, at), move |word| {
        let is_quoted =
            matches!(text[word.start - 1], b'"' | b'\'') && text.get(word.end) == Some(&text[word.start - 1]);
        argument_at(text, word.end + usize::from(is_quoted))
    })
    .take_while(move |word| word.start < at + REACH && !matches!(text[word.clone()], [b'|' | b'&' | b'>' | b'#', ..]))
}

/// The next word on the line, on its continuation or in a list of arguments, without its quotes.
pub fn argument_at(text: &[u8], mut at: usize) -> Option<Range<usize>> {
    let limit = at + REACH;
    while at < limit {
        match after(text, at, 3) {
            [b' ' | b'\t', ..] => at += 1,
            [b'\\', b'\n', ..] | [b'"' | b'\'', b',', b' ' | b'"' | b'\''] => at += 2,
            b"\\\r\n" => at += 3,
            _ => break,
        }
    }
    at += usize::from(after(text, at, 2) == b"\\\"");
    let quote = text.get(at).copied().filter(|byte| matches!(byte, b'"' | b'\''));
    let start = at + usize::from(quote.is_some());
    let rest = after(text, start, REACH);
    let ends = |&at: &usize| match (&rest[at..], quote) {
        ([0..b' ', ..] | [b'\\', b'"', ..], _) => true,
        (rest, Some(quote)) => rest[0] == quote,
        (rest, None) => matches!(rest, [b' ' | b'"' | b'\'' | b'`' | b'\\', ..] | [b';'] | [b';', 0..=b' ', ..]),
    };
    let length = (0..rest.len()).find(ends).or((rest.len() < REACH).then_some(rest.len()))?;
    (length > 0 || quote.is_some()).then_some(start..start + length)
}
