use wasm_bindgen_test::wasm_bindgen_test;

use crate::{
    ports::MemoryFiles,
    redact::{
        Redactor,
        mask::masks_in,
        samples::{Random, redactor},
    },
};

struct Examples {
    kind: &'static str,
    masks: &'static [&'static str],
    keeps: &'static [&'static str],
}

const TABLE: &[Examples] = include!(concat!(env!("OUT_DIR"), "/secret_examples.rs"));
const DRAWS: u64 = 8;

fn plain() -> Redactor {
    redactor(&MemoryFiles::default())
}

/// Each text must come back with masks for exactly what it has between `«` and `»`.
fn assert_masks(templates: &[&str]) {
    let redactor = plain();
    let mut wrong = Vec::new();
    for (template, seed) in templates.iter().flat_map(|template| (1..=DRAWS).map(move |seed| (template, seed))) {
        let marked = Random::new(seed).fill(template);
        let text = marked.replace(['«', '»'], "");
        let mut found = text.clone();
        for finding in redactor.find(text.as_bytes()).iter().rev() {
            found.insert(finding.range.end, '»');
            found.insert(finding.range.start, '«');
        }
        let once = redactor.redact(&text);
        if (found != marked || redactor.redact(&once) != once) && wrong.last().is_none_or(|(last, _)| last != template)
        {
            wrong.push((*template, found));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn each_kind_masks_and_keeps_its_examples() {
    let (redactor, mut random, mut wrong) = (plain(), Random::new(7), Vec::new());
    for Examples { kind, masks, keeps } in TABLE {
        for _ in 0..DRAWS {
            for example in masks.iter().map(|example| random.fill(example)).collect::<Vec<_>>() {
                let visible = example.split_once('<').map_or("", |(visible, _)| visible);
                let found = redactor.redact(&format!("got {} back", example.replace('<', ""))).into_owned();
                if found != format!("got {visible}[redacted:{kind}] back") {
                    wrong.push(format!("{kind}: {example} gave {found}"));
                }
            }
            let kept = keeps.iter().map(|example| random.fill(example));
            wrong.extend(
                kept.filter(|example| redactor.redact(example) != *example).map(|text| format!("{kind}: {text}")),
            );
        }
    }
    assert!(TABLE.len() >= 150);
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_token_needs_a_boundary_and_an_escape_is_one() {
    assert_masks(&[
        "«ghp_{alnum:36}»",
        "é«ghp_{alnum:36}»é",
        r#"{"out":"done\n«ghp_{alnum:36}»\n"}"#,
        r"t\u003d«ghp_{alnum:36}»",
        "next%3D«ghp_{alnum:36}»%26a",
        "\x1b[1;31m«ghp_{alnum:36}»\x1b[0m",
        "\x1b[m\x1b[K«ghp_{alnum:36}»",
        "A=1\0B=«ghp_{alnum:36}»\0",
        "Use «sk-{alnum:20}.{alnum:30}».",
        "cut short: «ghp_{alnum:18}»",
        "wordghp_{alnum:36}",
        "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        "data:image/png;base64,{alnum:40}/AIza{alnum:35}+{alnum:40}",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn key_blocks_are_masked_line_by_line_in_every_form() {
    let (begin, end) = (concat!("-----BEGIN RSA ", "PRIVATE KEY-----"), concat!("-----END RSA ", "PRIVATE KEY-----"));
    let (line, last) = ("«{alnum:1}{base64:63}»", "«{alnum:10}==»");
    let block = |lines: &[&str], form: &str| -> String {
        lines.iter().enumerate().map(|(at, line)| form.replace('#', &(at + 9).to_string()).replace('@', line)).collect()
    };
    let forms = [
        "@\n",
        "@\r\n",
        "#: @\n",
        "Line #: @\n",
        "    #\t@\n",
        "config/keys/service.txt:#:@\n",
        "+@\n",
        "-@\n",
        "      @\n",
        "2027-01-02T10:00:#Z app | @\n",
        "@\\n",
        "@\\r\\n",
        "@\\\\n",
        "  \"@\\n\" +\n",
        "  '@',\n",
        "@ ",
        "\x1b[32m+@\x1b[m\n",
    ];
    let blocks = [
        vec![begin, line, line, line, last, end, "after"],
        vec![begin, line, line, "«Ab3dEf7h»", end],
        vec![begin, line, line],
        vec![line, line, last, end],
    ];
    let mut texts: Vec<_> = forms.iter().flat_map(|form| blocks.iter().map(|lines| block(lines, form))).collect();
    texts.push(block(&[begin, "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,{hex:32}", "", line, last, end], "@\n"));
    let pgp = |text: &str| text.replace("RSA", "PGP").replace("KEY", "KEY BLOCK");
    texts.push(block(&[&pgp(begin), "Version: GnuPG v2", "", line, last, "«={alnum:4}»", &pgp(end)], "@\n"));
    texts.push(block(&["«MIIEvQIBADAN{base64:52}»", line, line], "@\n"));
    texts.push(block(&["Private-Lines: 2", line, line, "Private-MAC: {hex:40}"], "@\n"));
    texts.push(format!("{begin}«{{alnum:600}}»{end}"));
    texts.push(format!(
        "if (pem.startsWith('{begin}')) {{\n  return parseTraditionalPrivateKey(pem);\n}}\nconst END = '{end}';"
    ));
    texts.push(format!("{begin}\n...your key here...\n{end}"));
    texts.push("-----BEGIN CERTIFICATE-----\nMIIDdzCCAl+g{alnum:52}\n{alnum:64}\n-----END CERTIFICATE-----".into());
    texts.push(r#"{"kty":"EC","x":"{alnum:43}","d":"«{alnum:43}»"}"#.into());
    assert_masks(&texts.iter().map(String::as_str).collect::<Vec<_>>());
}

#[wasm_bindgen_test(unsupported = test)]
fn position_gives_passwords_away() {
    assert_masks(&[
        "postgres://shop:«hunter2»@db.internal:5432/shop",
        "redis://:«{alnum:12}»@cache:6379",
        "mongodb+srv://app:«p%40ss@w0rd»@cluster.test/db?retryWrites=true",
        "amqp://app:«k{alnum:9}/{alnum:9}»@mq/vhost",
        "origin\thttps://«{hex:40}»@git.test/a/b.git (fetch)",
        "https://«{hex:40}»:x-oauth-basic@git.test/a",
        "https://s3.test/a?X-Amz-Expires=60&X-Amz-Signature=«{hex:64}»&x=1",
        "https://blob.test/a?sv=2024&sig=«{alnum:40}%3D»",
        "Server=db;User Id=sa;Password=«Tr0ub4dor&3»;Encrypt=true",
        "host=db dbname=shop password=«correcthorse» sslmode=require",
        "> Authorization: Bearer «{alnum:24}»",
        "Authorization: Basic «YWRtaW46aHVudGVyMg==»",
        r#"-H "X-Api-Key: «{hex:32}»""#,
        "Cookie: theme=dark; sid=«{alnum:32}»; lang=en",
        "< set-cookie: session=«{alnum:32}»; Path=/; HttpOnly",
        "curl -sS -u deploy:«sunflower» https://api.test",
        "curl https://api.test \\\n  --user 'deploy:«sun flower»'",
        "The API key is «{alnum:32}» until Friday.\n| Access key | «{alnum:32}» |",
        "mysql -h db -uroot -p«sunflower» shop",
        "docker login -u deploy -p «sunflower» registry.test; sshpass -p '«sun flower»' ssh db",
        "mkdir -p build/output && docker login -u deploy -p $TOKEN && docker run -p 8080:8080 image",
        "sql.Open(\"mysql\", \"shop:«hunter2»@tcp(db:3306)/shop\") // %s:%s@tcp(%s)",
        "CREATE USER shop IDENTIFIED BY '«sunflower»'; ALTER ROLE shop WITH PASSWORD '«Summer2027!»';",
        "--- PASS: TestX509/RSA2048-SHA256 (0.01s)\nPASS: check-utf8\n",
        "data:\n  password: «aHVudGVyMjI=»\n",
        "machine api.test login deploy password «sunflower»",
        "1: machine api.test\n2:   login deploy\n3:   password «sunflower»\n",
        "def url(login, host, port):\n    return f\"mysql://{login}@{host}:{port}/shop\"\n@cache\n",
        "postgres://user:password@localhost postgres://postgres:postgres@db",
        "postgres://${USER}:${PASSWORD}@db mysql://%s:%s@%s redis://u:{pw}@h amqp://u:<password>@h",
        "https://registry.test:8443/@scope/name ssh://git@host.test:22/a",
        "curl -u \"$USER:$TOKEN\" https://api.test; docker run -u 1000:1000 image",
        "Enter your login and password below",
        "Authorization: Bearer ${token}",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_secret_like_name_gives_a_likely_value_away() {
    assert_masks(&[
        r#"{"workers": 4, "client_secret": "«{alnum:40}»"}"#,
        r#"{\"apiKey\":\"«{alnum:32}»\"}"#,
        "  api_key: «{hex:32}.{alnum:16}»\n",
        "aws_secret_access_key = «k{base64:39}»",
        "declare -x DATADOG_APP_KEY=\"«{hex:40}»\"",
        "SECRET_KEY_BASE=«{hex:128}»",
        "DB_PASS=«correcthorse»\nJWT_SECRET=«winter-is-near-2027»",
        "const TOKEN: &str = \"«{uuid:36}»\";",
        "const accessToken =\n  '«{alnum:40}»';",
        "os.environ['MAPS_KEY'] = '«{alnum:32}»'",
        "client.setApiKey(\"«{alnum:32}»\")",
        "<password>«Tr0ub4dor!3»</password>",
        "<add key=\"ApiToken\" value=\"«{hex:32}»\" />",
        "- name: DB_PASSWORD\n  value: «Tr0ub4dor3»",
        "tool --token «{alnum:24}» --password=«sunflower»",
        "https://api.test/v1?key=«{hex:32}»&page=2",
        "//registry.test/:_authToken=«{uuid:36}»",
        r#""auth": "«{alnum:30}==»""#,
        "password: '«Summer2027!»'",
        "  POSTGRES_PASSWORD: «correcthorse»\n",
        "db.password=«correcthorse»\n",
        "{ user: 'shop', password: '«correcthorse»' }",
        "DB_PASSWORD=«x9,Lm;2)q<Zr(7»\n",
        "Password=«Tr0ub4dor3»;User Id=sa",
        "password: «xK9#mP2.qL5!»\n",
        "SHOP_PAT ?= «{alnum:32}»",
        "var shopToken string = `«{alnum:32}»`",
        "shop_token: |\n  «{alnum:32}»\n",
        "<shopToken>\n  «{alnum:32}»\n</shopToken>",
        "variable \"shop_token\" {\n  default = \"«{alnum:32}»\"",
        "get('SECRET_KEY', '«k{alnum:20}#(@{alnum:26}»')",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn programs_take_passwords_with_options_of_their_own() {
    assert_masks(&[
        "redis-cli -h cache -p 6379 -a «sunflower» ping",
        "mongosh --host db \\\n  -p «sunflower» shop",
        "sqlcmd -S db -U sa -P '«sun flower»'; ldapsearch -x -w «sunflower»",
        "Command '['mysql', '-u', 'root', '-p«sunflower»']' failed",
        r#"["redis-cli","-a","«sunflower»"]"#,
        "curl -H 'Accept: a; b' -fsSu deploy:«sunflower» https://api.test",
        "smbclient //nas/share -U ann%«sunflower»; htpasswd -nb ann «sunflower» | tee out",
        "echo «sunflower» | docker login -u ci --password-stdin; echo 'ann:«sunflower»' | chpasswd",
        "ConvertTo-SecureString \"«sunflower»\" -AsPlainText",
        "rabbitmqctl add_user shop «sunflower»",
        "unheard-of -u ann -p «Quince2044»; keytool -storepass «Quince2044»",
        "sqlplus -s hr/«sunflower»; jdbc:oracle:thin:hr/«sunflower»@db:1521:xe connect(\"hr/«sunflower»@db\")",
        "jdbc:sqlserver://db:1433;user=sa;password=«Quince@44»;encrypt=true",
        "redis-cli -a \"$PASSWORD\" ping; mysql -u root -p shop; find /var/lib/mysql -print",
        "docker run -u app --name mongo -p 27017:27017 mongo; sshpass -e ssh db mkdir -p backups",
        "sqlplus / as sysdba; sqlplus @sql/setup.sql; jdbc:oracle:thin:@//db:1521/ORCL",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn calls_and_tuples_give_credentials_away() {
    assert_masks(&[
        "get(url, auth=(\"deploy\", \"«sunflower»\"))",
        "HTTPBasicAuth('deploy', '«sunflower»')",
        "smtp.login(sender, \"«Quince2044»\")",
        "DriverManager.getConnection(url, \"shop\", \"«hunter2»\")",
        "jwt.sign(claims, '«{alnum:32}»')",
        "source.setPassword(\"«Quince_2044»\"); define('DB_PASSWORD', '«Quince_2044»');",
        "auth=(user, password) auth=('user', 'pass') auth = ('basic', 'digest') login('ann', 'ann@shop2.test')",
        "fields = ('username', 'password', 'password2'); t('password', 'Password')",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn configurations_and_dumps_give_passwords_away() {
    assert_masks(&[
        "psk=«Quince_2044»\ndb_pw=«Quince_2044»\nrequirepass «Quince_2044»\nHASH_SALT=«{alnum:32}»",
        "define('AUTH_SALT', '«k{alnum:20} $(%s!.*#{alnum:30}»');",
        "NPM_TOKEN=«{hex:8}-{hex:4}-4d80-9{hex:3}-{hex:12}»",
        "password: \"«MySecurePassword2044»\"\npassphrase: '«plum tractor violin attic»'",
        "  user: shop\n  password: «sunflower»\n",
        "\u{feff}db.password=«sunflower»\r\napp.ini:12:db.password=«sunflower»\r\n",
        "[db]\nuser = shop\npassword = «sunflower»\nADMIN_PASSWORD='«Plum tractor 9»'\npassword: '«plum-tractor-attic»'",
        "app.secret_key = '«QuinceMedlar44»'\n  password: «a8(Kd]2,x;Lq»\nchar pass[] = \"«Quince2044»\";",
        "level=info user=shop password=«sunflower» host=db",
        r#"{"password": "«Quince\"20\\44»"} "postgres:\/\/shop:«hunter2»@db""#,
        "const secret = process.env.JWT_SECRET || '«{alnum:32}»';",
        "password: Some(\"«Quince2044»\") [password] => «Quince2044» &quot;password&quot;:&quot;«Quince2044»&quot;",
        "<name>db.password</name>\n<value>«Quince2044»</value><Password><![CDATA[«Quince2044»]]>",
        "variable \"db_password\" {\n  type = string\n  default = \"«Quince2044»\"",
        "~ password = \"«Quince2044»\" -> \"«Medlar2045»\"\napi_keys: [\"«{alnum:32}»\", \"«{alnum:32}»\"]",
        "A temporary password is generated for root@localhost: «Quince!2044»\n",
        "DB_\x1b[01;31m\x1b[KPASS\x1b[m\x1b[KWORD=«sunflower» \x1b[31m«ghp_\x1b[m{alnum:36}»",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn source_code_stays_editable() {
    assert_masks(&[
        "const token = request.headers.authorization; apiKey: process.env.OPENAI_API_KEY,",
        "password = getpass.getpass(); secret = base64.b64decode(encoded); pwd = os.getcwd()",
        "password: string; token: Option<Token>, key: &'a [u8; 32], pass: u64",
        r#"cmd.Env = append(cmd.Env, "PWD="+cmd.Dir)"#,
        "self.password = password2\nuser.password = form.password1.data",
        "login(password=password1, token=access_token_v2)",
        r#""jsonwebtoken": "^9.0.2", "js-tokens": "4.0.0", "next-auth": "5.0.0-beta.25", "minipass": "7.1.2-beta1""#,
        r#"password: 'Password', "password": "Enter a password", password: "password123", passwordField: 'pw_input_1'"#,
        "API_KEY=your-api-key-here\nDB_PASSWORD=changeme\nTOKEN=${TOKEN}\nSECRET=\nPASSWORD=<password>\nKEY=xxxxxxxxxxxxxxxxxxxx",
        "PWD=/home/user/project1 OLDPWD=/srv/app2 SSH_AUTH_SOCK=/tmp/ssh-{alnum:12}/agent.1",
        "key: '{uuid:36}', cacheKey: '{hex:40}', publicKey: '{alnum:44}', keyId: '{alnum:20}', token_hash = '{hex:64}'",
        "\"integrity\": \"sha512-{alnum:86}==\"\nchecksum = \"{hex:64}\"\ncommit {hex:40}",
        "tokenType: 'BearerAuthenticationScheme', secretName: 'prod-db-credentials-v2'",
        "connect(user=name, password=plaintext)\n  password: plaintext,\nADMIN_PASSWORD: SecretStr\n",
        "{ \"user\": \"Benutzer\", \"password\": \"Kennwort\" }",
        "dict(DB_PASS=hashed_value, SECRET_KEY=settings.KEY_V2) TOKEN=read_token2(path)",
        "PPPIOCSPASS = 0x80107447\nconst MAX_PASSWORD: u32 = 16384u32;\nif (password === confirm2) {",
        "example.test/go-oauth,v0.0.0-20180319155456-{hex:12},\nyaml/tokens.py,sha256={alnum:43},2573",
        "FunctionPass *createX86LowerPass();\nint ChangePW(PK11SlotInfo *slot);\nfirst_pass = 'dead-code2'",
        "password: '#password-input', password: 'required|min:8', salt: '{hex:32}', pr, pw := io.Pipe()",
        "password: Base64String\nconst pw = pw1024;\nsecret: projects/shop2027\nReset password ticket-20394\n",
        "authenticate('google', 'oauth2'); connect('db', '5432', 'shop_2027'); diff -u -p file2026 file2027",
        "PASS: tests/login.test.js (3 passed)",
        "\"Resource\":\"arn:aws:secretsmanager:*:*:secret:AmazonRDS-Qx7/*\", urn:ietf:params:oauth:token:Zx81kQpw7Lm2Vb9T",
        "print(f\"password={password!r}\")",
        "password: [redacted:password] [redacted:github-token] {alnum:30}",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn redacting_twice_equals_once_and_keeps_the_lines() {
    const PARTS: [&str; 44] = [
        "ghp_{alnum:36}",
        "sk-",
        "AKIA{upper:16}",
        "eyJ{url:20}.",
        "{alnum:24}",
        "{hex:32}",
        "{base64:64}",
        "Tr0ub4dor!3",
        "password",
        "token",
        "api_key",
        "Bearer ",
        "Cookie: ",
        "curl -u ",
        "mysql -p",
        "machine a login b ",
        "https://",
        "-----BEGIN PRIVATE KEY-----",
        "-----END PRIVATE KEY-----",
        "\"kty\"",
        "[redacted:",
        "]",
        "=",
        ": ",
        ":",
        "@",
        "/",
        " ",
        " ",
        "\n",
        "\n",
        "\r\n",
        "\\n",
        "\\",
        "\"",
        "'",
        "&",
        ".",
        "-",
        "+",
        "é",
        "𝄞",
        "\x1b[0m",
        "%3D",
    ];
    let files = MemoryFiles::default();
    files.file("/ws/.env", "DB_PASSWORD=Tr0ub4dor!3\n");
    let (redactor, mut random) = (redactor(&files), Random::new(3));
    for _ in 0..8000 {
        let template: String = (0..=random.below(12)).map(|_| random.pick(&PARTS)).collect();
        let text = random.fill(&template);
        let findings = redactor.find(text.as_bytes());
        assert!(
            findings.iter().all(|found| text.get(found.range.clone()).is_some_and(|part| !part.is_empty())),
            "{text:?}"
        );
        let once = redactor.redact(&text);
        assert_eq!(redactor.redact(&once), once, "{text:?}");
        assert_eq!(once.matches('\n').count(), text.matches('\n').count(), "{text:?}");
        assert!(masks_in(once.as_bytes()).count() >= findings.len(), "{text:?}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_mask_does_not_lengthen_a_key_block() {
    for text in [
        "Private-Lines: 4\"VVVVVVVVVVVVVVVV_Pzzz\ntsec----",
        "Private-Lines: 4\"VVVVVVVVVvVV t-%A8me%[redacted:private-key]\n PASSWORD = Quince2044 ----",
        concat!(
            "r8Kd02mZq7Lw4xTbr8Kd0\ntsec=\nAb3dEf7hr8Kd02mZq7Lw4xTb\nab1=\nHvacjf1KoSNdUo9/AIzairp1YJ]-END PRIVATE ",
            "KEY-----"
        ),
        concat!("8SV2JEKLM3SFWORD\n\n\nWcompiledWcaaaaa-END PRIVATE ", "KEY-"),
        &format!("ut7BNwEBSz101paT\n{}imh2HLESz101Ukph-END PRIVATE {}-", "^".repeat(170), "KEY"),
        &format!("f1RqtpbLqOZtryZR{0}tgZREx1OoUKarj1R{0}ET2OovXspawnjcbd@\n-END PRIVATE {1}-", "^".repeat(90), "KEY"),
        concat!("IIIIIIIIIIIIpass\t-------r0nh--=_aDthD\n-END PRIVATE ", "KEY-"),
        &format!("asswoZZdRN1v3ord{0}C-END PRIVATE {1}-{0}\naaoo", "^".repeat(90), "KEY"),
        "Private-Lines: 2\nPASS=S----Dag\0zzzE",
        "Private-Lines: 4pass\t-------------=_aDthD\nfile----",
    ] {
        let once = plain().redact(text);
        assert_ne!(once, text);
        assert_eq!(plain().redact(&once), once);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_mask_brings_nothing_new_to_light() {
    let mut random = Random::new(5);
    for template in [
        "\0l\0o\0g\0i\0n\0(\0u\0srd555555555555155\0.\0l\0o\0g\0i\0n\0~eauth:{alnum:24}\0o\0g\0",
        "<name>cret.key</name>\n  <value>aB1dE5gH7jK9mNp\0w\0d\0=\0Quince2044",
        r"a:\/\-ghp_{alnum:36}@host :\/\[redacted:private-key]@host",
        "_pw?=Quincpw?=QuincRD=Qutoken:pass1+4vW6yzaC1cRD=Qutoken:pass2+=4vW6=c$harpw?=Quincpw?=QuincRD=Qutoken:pass1+4vW6yzaC1cRD=Qutoken:pass2+=4vW6=c$haracte",
        "htpasswd -b a(Q\"apiKey: \"{alnum:24}\u{1f}pa'@ 'htpasswd -b ?OST \\\n  -u \"c,og=:< S=et",
        &format!("htpasswd -b a \\\n b \\\n {} '{{alnum:70}}' Quince2044 last", "c ".repeat(170)),
        "machine a password sunflower\nghp_{alnum:120} login ",
        "smtp.PlainAuth(\n\"\", \"Quince2044\", \"Medlar2045\")",
    ] {
        let text = random.fill(template);
        let once = plain().redact(&text);
        assert_ne!(once, text);
        assert_eq!(plain().redact(&once), once);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_column_is_judged_by_its_heading() {
    assert_masks(&[
        "username,password\nbob,«Quince2044»\nann,«Medlar!2045»\n\nnotes,Damson2046\n",
        "\u{feff}Access key ID,Secret access key\r\nbob,«{alnum:40}»\r\n",
        "\"name\",\"token\",\"id\"\n\"Lee, A\",\"«{alnum:32}»\",\"{hex:32}\"\n",
        " id | name | api_key \n----+------+--------\n  1 | O'Hara | «{alnum:32}»\n(1 row)\n",
        "+----+----------+\n| id | password |\n+----+----------+\n|  1 | «Quince2044» |\n",
        "     1\tname,password\n     2\tbob,«Quince2044»\n",
        "INSERT INTO `users` (`made`, `api_token`) VALUES (NOW(), '«{alnum:32}»'),\n('a, (b', '«{alnum:32}»');",
        "COPY users (id, password) FROM stdin;\n1\t«Quince2044»\n\\.\n",
        "key,value\n{hex:32},1\n",
        "id,password_hash\n1,{hex:40}\n",
        "    api_token,\n    {alnum:26},\n",
        "If the key is one of these, the salt\nsha1Hash256Of, Mgf1HashAlgorithm2044\n",
        "model,tokens\nsmall,1200000\n",
        "import {\n  user, password,\n  sha256Digest, base64Encode,\n}",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_kubernetes_secret_is_judged_by_what_it_decodes_to() {
    use base64::{Engine, engine::general_purpose::STANDARD};
    let [url, word, user, host] =
        ["postgres://shop:x@db/shop", "Quince2044", "admin", "db1.shop.internal"].map(|text| STANDARD.encode(text));
    assert_masks(&[
        &format!("kind: Secret\nmetadata:\n  name: {word}\ndata:\n  url: «{url}»\n  user: {user}\n  host: {host}\n"),
        &format!("data:\r\n  db: \"«{word}»\"\r\nkind: Secret\r\n---\r\nkind: ConfigMap\r\ndata:\r\n  db: {word}\r\n"),
        &"{ \n \"data\": { \n  \"db\": \"«WORD»\"\n },\n \"kind\": \"Secret\"\n".replace("WORD", &word),
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn rarer_spellings_of_a_password_are_masked() {
    assert_masks(&[
        "数据库密码：«Quince2044»，请勿外传。",
        "| 管理员密码 | `«Quince2044»` |",
        "密钥是 «{alnum:32}»。",
        "API_KEY：«{alnum:32}»。其余不变",
        "密码：SHA256 加密，密码 base64 编码",
        "password: ENV.fetch(\"DB_PASSWORD\") { \"«Quince2044»\" }",
        "ALTER USER 'root'@'%' IDENTIFIED WITH caching_sha2_password BY '«Quince2044»';",
        "  FirebaseAuth: {hex:40}\n  github_auth: «{hex:40}»\n",
        "password\n type = \"mysql://u:«Medlar2045»@db\"\n default = \"«Quince2044»\"",
        "{ \"kty\": \"RSA\", \"d\": \"«{alnum:100}»\nand a long line after it, which stays as it is",
        "keytool -list -storepass «quinces» -keypass «Medlar2045»",
        "url=scott/«Quince2044»@//db:1521/shop",
        "new mysqli(\"localhost\", \"root\", \"«Quince2044»\", \"shop\");",
    ]);
}
