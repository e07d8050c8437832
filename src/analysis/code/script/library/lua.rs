use super::{super::syntax, Dialect, Does::*, GLOBAL, Known::*};
use crate::effects::{Access, Change};

pub static LUA: Dialect = Dialect {
    syntax: &syntax::LUA,
    module_suffixes: &[""],
    module_roots: &[],
    rows: &[
        ("socket.http ssl.https", "request", Request(0)),
        ("http.request", "new_from_uri", Request(0)),
        ("socket socket.tcp", "connect", Connect),
        ("io", "open", Open),
        ("io", "lines input", Read(Access::Contents)),
        ("io", "output", Write(Change::InPlace)),
        ("os lfs", "remove rmdir", Write(Change::Remove)),
        ("lfs", "mkdir", Write(Change::MakeDir)),
        ("os", "rename", Move),
        ("lfs", "chdir", ChangeDir),
        ("os io", "execute popen", Run),
        (GLOBAL, "require", Import),
        ("string", "format", Format),
        ("os", "getenv", Variable),
        ("os", "tmpname", Is(Text("/tmp/scratch"))),
        (GLOBAL, "arg", Is(Arguments)),
    ],
};
