use wasm_bindgen_test::wasm_bindgen_test;

use super::{extract::secrets_of_file, is_credential_variable};
use crate::{
    ports::MemoryFiles,
    redact::samples::{Random, redactor},
};

fn secrets(path: &str, text: &str) -> Vec<String> {
    let files = MemoryFiles::default();
    files.file(path, text);
    let mut values = redactor(&files).known_values().to_vec();
    values.sort();
    values
}

#[wasm_bindgen_test(unsupported = test)]
fn env_files_as_people_save_them_give_the_same_values() {
    let clean = secrets("/ws/.env", "DB_PASS=plum-tractor-9\nSIGNING=r8Kd02mZq7Lw4xTb\n");
    assert_eq!(clean, ["plum-tractor-9", "r8Kd02mZq7Lw4xTb"]);
    for saved in [
        "\u{feff}DB_PASS=plum-tractor-9\r\nSIGNING=r8Kd02mZq7Lw4xTb",
        "DB_PASS=plum-tractor-9\rSIGNING=r8Kd02mZq7Lw4xTb\r",
        "export DB_PASS=\"plum-tractor-9\"\n\n\nexport\tSIGNING='r8Kd02mZq7Lw4xTb'\n",
        "# It's the database\n  db_pass = plum-tractor-9   # rotate yearly\nSIGNING = `r8Kd02mZq7Lw4xTb` # \"new\"\n",
        "DB_PASS: plum-tractor-9\n#SIGNING=r8Kd02mZq7Lw4xTb\n",
        "DB_PASS=\"plum-tractor-9\nSIGNING=\"r8Kd02mZq7Lw4xTb\"\n",
        "DB_PASS=\"plum-tractor-9\r\nr8Kd02mZq7Lw4xTb\"\r\n",
        "DB_PASS=\"plum-tractor-9\\nr8Kd02mZq7Lw4xTb\"\n",
    ] {
        let mut found = secrets("/ws/.env", saved);
        found.retain(|value| saved.contains('\\') && !value.contains('\\') || !saved.contains('\\'));
        assert_eq!(found, clean, "{saved:?}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn short_and_everyday_values_are_no_secrets() {
    let settings = "DEBUG=true\nPORT=3000\nNODE_ENV=development\nAWS_REGION=eu-central-1\nAPP_NAME=my-shop-frontend\n\
        API_URL=https://api.shop.test/v1\nMODEL=gpt-4o-mini-2024-07-18\nADMIN=admin@shop.test\nUPLOADS=./var/uploads\n\
        DB_PASSWORD=postgres\nPOSTGRES_DB=shopfront\nPOSTGRES_PASSWORD=shopfront\nAPI_KEY=your-api-key-here\nPIN_CODE=1234\n\
        JWT_SECRET=${OTHER_SECRET}\nTOKEN_TTL=86400000\nAUTH_DRIVER=cookiesession\nTZ=Europe/Amsterdam\nLOG=warning\n\
        DEFAULT_LLM=vendor-3-large-20241022\nSESSION_COOKIE=shop_session_id\nRUST_LOG=tower_http=debug\n\
        MIGRATIONS=src/db/migrations\nSHOPWARE_DB_PASSWORD=shopware\nSESSION_KEY=session_id\nPG_PASS=$POSTGRES_PASSWORD\n\
        # Note: move-to-the-vault\nBROKERS=kafka-broker:9092\nMODEL_ID=vendor-3-5-large\nKAFKA_TOPIC_A=orders-created-v1\n\
        APP_SETTINGS=config.DevelopmentConfig\nOAUTH_GRANT=client_credentials\nJWT_SECRET_ENCODING=base64\n";
    assert_eq!(secrets("/ws/.env", settings), [""; 0]);
}

#[wasm_bindgen_test(unsupported = test)]
fn each_kind_of_hidden_file_gives_its_secrets() {
    for (path, text, expected) in [
        ("/ws/api/.env.local", "DATABASE_URL=postgres://shop:p%40ssw0rd!@db/shop", vec!["p%40ssw0rd!", "p@ssw0rd!"]),
        ("/ws/.env", "HOOK_URL=https://hooks.test/in/r8Kd02mZq7Lw4xTb", vec!["r8Kd02mZq7Lw4xTb"]),
        ("/ws/.env", "PASSPHRASE='correct horse battery'", vec!["correct horse battery"]),
        ("/ws/.env", "UNLOCK=plum-tractor-velvet", vec!["plum-tractor-velvet"]),
        ("/ws/.npmrc", "save-exact=true\n//registry.test/:_authToken=plum-tractor-9", vec!["plum-tractor-9"]),
        ("/ws/.netrc", "machine api.test login deploy password sunflower", vec!["sunflower"]),
        ("/ws/.pgpass", "db:5432:shop:deploy:sun:flower", vec!["sun:flower"]),
        ("/ws/config/master.key", "9f3c1a7e5b2d8046c1e7a93f5d2b8c04\n", vec!["9f3c1a7e5b2d8046c1e7a93f5d2b8c04"]),
        ("/home/user/.aws/credentials", "[default]\naws_secret_access_key = plum-tractor-9", vec!["plum-tractor-9"]),
        ("/home/user/.m2/settings.xml", "<password>Quince2044</password>", vec!["Quince2044"]),
        ("/ws/.env.example", "DB_PASS=plum-tractor-9", vec![]),
        ("/ws/node_modules/a/.env", "DB_PASS=plum-tractor-9", vec![]),
    ] {
        assert_eq!(secrets(path, text), expected, "{path}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_key_inside_a_longer_value_is_known_on_its_own() {
    for line in [
        "HOOK=${HOOK:-@}",
        "NEO4J_AUTH=neo4j/@",
        "API_KEYS=@,other",
        "APP_KEY=base64:@",
        r#"ACCOUNT='{"a":"@"}'"#,
        "OTEL_EXPORTER_OTLP_HEADERS=x-team=@",
    ] {
        let key = Random::new(4).fill("{alnum:24}");
        assert!(secrets("/ws/.env", &line.replace('@', &key)).contains(&key), "{line}");
    }
    assert!(is_credential_variable("OTEL_EXPORTER_OTLP_HEADERS", "x-team=r8Kd02mZq7Lw4xTb"));
    let phrase = ["quince medlar damson"; 4].join(" ");
    assert_eq!(secrets("/ws/.env", &format!("WALLET='{phrase}'")), [phrase]);
}

#[wasm_bindgen_test(unsupported = test)]
fn values_are_kept_current_and_old_ones_stay_masked() {
    let files = MemoryFiles::default();
    files.file("/ws/.env", "DB_PASS=plum-tractor-1").dir("/ws/a/b");
    let mut redactor = redactor(&files);
    files.file("/ws/.env", "DB_PASS=plum-tractor-2").file("/ws/a/b/c/prod.env", "DB_PASS=plum-tractor-3");
    redactor.refresh(&files);
    let masked = redactor.redact("plum-tractor-1 plum-tractor-2 plum-tractor-3 plum-tractor-4");
    assert_eq!(masked, "[redacted:known-value] ".repeat(3) + "plum-tractor-4");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_value_is_found_at_any_offset_and_in_common_encodings() {
    let files = MemoryFiles::default();
    files.file("/ws/.env", "A_PASS='plum/\"tractor 9'\nB_PASS=sunflower\nC_PASS=x9!kq2\nD_PASS=crème (9)/!");
    let redactor = redactor(&files);
    for offset in 0..24 {
        for spelling in
            ["plum/\"tractor 9", "plum/\\\"tractor 9", "plum%2F%22tractor%209", "cGx1bS8idHJhY3RvciA5", "x9!kq2"]
        {
            let lead = " ".repeat(offset);
            assert_eq!(redactor.redact(&format!("{lead}{spelling}")), format!("{lead}[redacted:known-value]"));
        }
    }
    for spelling in
        ["cr%C3%A8me%20(9)%2F!", "cr%C3%A8me+%289%29%2F%21", "cr%C3%A8me%20%289%29/%21", r"cr\u00e8me (9)/!"]
    {
        assert_eq!(redactor.redact(spelling), "[redacted:known-value]");
    }
    assert_eq!(redactor.redact("sunflowers sunflower"), "sunflowers [redacted:known-value]");
}

#[wasm_bindgen_test(unsupported = test)]
fn only_variables_that_hold_credentials_count() {
    assert!(is_credential_variable("DB_PASS", "sunflower") && is_credential_variable("DB", "mysql://a:sunflower@db"));
    for (name, value) in [("PWD", "/srv/app1"), ("GIT_AUTHOR_NAME", "somebody-else"), ("SESSION", "r8Kd02mZq7Lw4xTb")] {
        assert!(!is_credential_variable(name, value), "{name}");
    }
}

#[test]
fn no_env_file_panics() {
    const PARTS: [&str; 16] = [
        "KEY",
        "PASS",
        "=",
        ": ",
        "\"",
        "'",
        "\\",
        "#",
        " ",
        "\n",
        "\r",
        "é",
        "export ",
        "://",
        "{alnum:14}",
        "\u{a0}",
    ];
    let mut random = Random::new(5);
    for _ in 0..20_000 {
        let template: String = (0..random.below(16)).map(|_| random.pick(&PARTS)).collect();
        let text = random.fill(&template);
        assert!(secrets_of_file("/ws/.env", &text).iter().all(|secret| secret.len() <= text.len()), "{text:?}");
    }
}
