//! The names that mark a file or folder as holding credentials. All take names in lower case.

const FOLDERS: &[&str] = &[".ssh", ".aws", ".azure", ".kube", ".gnupg"];

const FILES: &[&str] = &[
    ".npmrc",
    ".netrc",
    "_netrc",
    ".pypirc",
    ".git-credentials",
    ".pgpass",
    ".htpasswd",
    ".dockercfg",
    ".vault-token",
    ".credentials.yaml",
    ".credentials.json",
];

/// A folder's name and the file in it.
const FILES_IN_FOLDERS: &[(&str, &str)] = &[
    (".cargo", "credentials"),
    (".cargo", "credentials.toml"),
    (".gem", "credentials"),
    (".codex", "auth.json"),
    (".docker", "config.json"),
    ("com.vercel.cli", "auth.json"),
    ("etc", "shadow"),
];

const TEMPLATE_WORDS: &[&str] =
    &["example", "examples", "sample", "template", "tmpl", "tpl", "dist", "default", "defaults", "schema"];

const PUBLIC_WORDS: &[&str] = &[
    "pub",
    "public",
    "pubkey",
    "cert",
    "certs",
    "certificate",
    "cacert",
    "crt",
    "csr",
    "ca",
    "chain",
    "fullchain",
    "bundle",
];

const TEST_FOLDERS: &[&str] = &["test", "tests", "__tests__", "spec", "testdata", "fixtures", "__fixtures__"];

const SOURCE_ENDINGS: &[&str] = &[".ts", ".mts", ".cts", ".tsx", ".test.js", ".spec.js", ".md"];

const BACKUP_ENDINGS: &[&str] = &[".bak", ".backup", ".old", ".orig", ".save", ".swp", "~"];

pub fn is_folder(name: &str) -> bool {
    FOLDERS.contains(&name)
}

pub fn is_file(folder: &str, name: &str) -> bool {
    let name = BACKUP_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
    FILES.contains(&name)
        || FILES_IN_FOLDERS.contains(&(folder, name))
        || (is_dotenv(name) || is_private_key(name)) && !has_word(name, TEMPLATE_WORDS)
}

/// Whether the name leaves open if the file is a private key, a certificate or something else.
pub fn is_ambiguous(name: &str) -> bool {
    name.ends_with(".pem") || name.ends_with(".key")
}

pub fn is_test_key(relative_path: &str) -> bool {
    let Some((folders, name)) = relative_path.rsplit_once('/') else { return false };
    is_private_key(name) && folders.split('/').any(|folder| TEST_FOLDERS.contains(&folder))
}

fn is_dotenv(name: &str) -> bool {
    if let Some(variant) = name.strip_prefix(".env").or_else(|| name.strip_prefix(".dev.vars")) {
        let is_source = SOURCE_ENDINGS.iter().any(|ending| name.ends_with(ending));
        return variant.is_empty() || variant.starts_with(['.', '-', '_']) && !is_source;
    }
    let stem = name.strip_suffix(".env").or_else(|| name.strip_suffix(".env.local"));
    stem.is_some_and(|stem| !matches!(stem, "go" | "process" | "import.meta"))
}

fn is_private_key(name: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    match extension {
        "" => ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"].iter().any(|key| stem.starts_with(key)),
        "ppk" | "p8" | "p12" | "pfx" | "jks" | "kdbx" => true,
        "keystore" => stem != "debug",
        "key" => !stem.is_empty() && !has_word(stem, &PUBLIC_WORDS[..3]),
        "pem" => {
            has_word(stem, &["key", "private"]) && !has_word(stem, &PUBLIC_WORDS[..3]) || !has_word(stem, PUBLIC_WORDS)
        }
        _ => false,
    }
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(['.', '-', '_']).any(|word| words.contains(&word))
}
