/// Decodes the backslash escapes of `$'…'`, `printf` and `echo -e`.
pub fn decode_escapes(text: &str) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend_from_slice(plain.as_bytes());
        rest = decode_one(escape, &mut bytes).unwrap_or_else(|| {
            bytes.push(b'\\');
            escape
        });
    }
    bytes.extend_from_slice(rest.as_bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Decodes what follows a backslash and gives the rest, or `None` if it is no escape.
fn decode_one<'a>(escape: &'a str, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let (byte, rest) = match *escape.as_bytes().first()? {
        b'0'..=b'7' => number(escape, 8, 3)?,
        b'x' => number(&escape[1..], 16, 2)?,
        letter @ (b'u' | b'U') => {
            let (code, rest) = number(&escape[1..], 16, if letter == b'u' { 4 } else { 8 })?;
            bytes.extend_from_slice(char::from_u32(code)?.encode_utf8(&mut [0; 4]).as_bytes());
            return Some(rest);
        }
        b'c' => (u32::from(escape.as_bytes().get(1)? & 0x1f), escape.get(2..)?),
        letter => {
            let index = b"abeEfnrtv\\'\"?".iter().position(|&known| known == letter)?;
            (b"\x07\x08\x1b\x1b\x0c\n\r\t\x0b\\'\"?"[index].into(), &escape[1..])
        }
    };
    bytes.push(byte as u8);
    Some(rest)
}

fn number(text: &str, radix: u32, most_digits: usize) -> Option<(u32, &str)> {
    let (digits, rest) =
        text.split_at(text.chars().take(most_digits).take_while(|digit| digit.is_digit(radix)).count());
    Some((u32::from_str_radix(digits, radix).ok()?, rest))
}
