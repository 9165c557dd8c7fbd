//! A drawing's bytes as text, with a line for each group code and one for its value.

use std::borrow::Cow;

use encoding_rs::Encoding;

use crate::error::{EMPTY, ParseError};

const BINARY: &[u8] = b"AutoCAD Binary DXF\r\n\x1a\0";

pub(super) fn decode(bytes: &[u8]) -> Result<String, ParseError> {
    if bytes.trim_ascii().is_empty() {
        return Err(ParseError::new(EMPTY));
    } else if bytes.starts_with(b"AC10") {
        return Err(ParseError::new("it is a DWG file; save it as DXF"));
    }
    let lines = bytes.strip_prefix(BINARY).map_or(Cow::Borrowed(bytes), |it| Cow::Owned(from_binary(it)));
    let encoding = if str::from_utf8(&lines).is_ok() { encoding_rs::UTF_8 } else { code_page(&lines) };
    let text = encoding.decode(&lines).0;
    Ok(if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") })
}

/// Before 2007, text was in the code page that the header names.
fn code_page(bytes: &[u8]) -> &'static Encoding {
    let mut lines = bytes.split(|&it| it == b'\n').map(<[u8]>::trim_ascii);
    let name = lines.find(|&it| it == b"$DWGCODEPAGE").and_then(|_| lines.nth(1)).unwrap_or_default();
    match name.to_ascii_uppercase().strip_prefix(b"ANSI_").unwrap_or_default() {
        b"932" => encoding_rs::SHIFT_JIS,
        b"936" => encoding_rs::GBK,
        b"950" => encoding_rs::BIG5,
        number => Encoding::for_label(&[b"windows-", number].concat()).unwrap_or(encoding_rs::WINDOWS_1252),
    }
}

/// As far as it is whole. The types of the codes are those of the DXF reference.
fn from_binary(mut rest: &[u8]) -> Vec<u8> {
    fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
        rest.split_off(..N)?.try_into().ok()
    }
    // Before R13 a code has one byte, unless that is 255.
    let has_short_codes = rest.get(1) != Some(&0);
    let pair = || {
        let rest = &mut rest;
        let short = if has_short_codes { Some(take::<1>(rest)?[0]).filter(|&it| it != 255) } else { None };
        let code = short.map(u16::from).or_else(|| take(rest).map(u16::from_le_bytes))?;
        let value: Vec<u8> = match code {
            10..=59 | 110..=149 | 210..=239 | 460..=469 | 1010..=1059 => {
                f64::from_le_bytes(take(rest)?).to_string().into()
            }
            60..=79 | 170..=179 | 270..=289 | 370..=389 | 400..=409 | 1060..=1070 => {
                i16::from_le_bytes(take(rest)?).to_string().into()
            }
            90..=99 | 420..=429 | 440..=459 | 1071 => i32::from_le_bytes(take(rest)?).to_string().into(),
            160..=169 => i64::from_le_bytes(take(rest)?).to_string().into(),
            290..=299 => take::<1>(rest)?[0].to_string().into(),
            310..=319 | 1004 => {
                let length = take::<1>(rest)?[0];
                rest.split_off(..length.into()).map(|_| Vec::new())?
            }
            _ => {
                let length = rest.iter().position(|&it| it == 0)?;
                rest.split_off(..=length)?[..length].iter().map(|&it| it.max(b' ')).collect()
            }
        };
        Some([format!("{code}\n").into_bytes(), value, vec![b'\n']].concat())
    };
    std::iter::from_fn(pair).flatten().collect()
}
