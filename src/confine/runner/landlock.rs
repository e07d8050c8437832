//! Linux without bubblewrap. Landlock's rules only grant, so all that can be taken away is the network.

use super::{HOLD, Runner, Words};
use crate::confine::{Profile, Session};

pub(super) fn holder(session: &Session) -> Words {
    let script = format!(
        r#"PATH=$PATH:/usr/sbin:/sbin ip link set lo up || exit; echo "{{\"child-pid\":$$}}" >&3; exec 3>&-; {HOLD}"#
    );
    let mut words = unshare(session, &["--keep-caps"]);
    words.add(&["bash", "-c", &script]);
    words
}

pub(super) fn command(runner: &Runner, profile: &Profile, session: &Session) -> Words {
    let mut words = match session.holder {
        _ if profile.network => Words::default(),
        Some(holder) => Words::default().entering(holder, session, &["--net"]),
        None => unshare(session, &[]),
    };
    words.add(&[runner.program]);
    words.add(&runner.options);
    words.add(&["--"]);
    words.add_env(&profile.unset, &[]);
    words
}

fn unshare(session: &Session, as_user: &[&str]) -> Words {
    let mut words = Words::default();
    words.add(&["unshare", "--net"]);
    if !session.account.is_root() {
        words.add(&["--user", "--map-current-user"]);
        words.add(as_user);
    }
    words.add(&["--"]);
    words
}
