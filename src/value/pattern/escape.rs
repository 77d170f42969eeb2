//! What follows a backslash.

use super::cursor::{Cursor, Parsed};

pub(super) enum Escape {
    Letter(char),
    /// `d`, `s`, `w` or their capitals.
    Class(char),
    /// `b`, `B`, `A` or `z`.
    Boundary(char),
}

/// Reads the escape whose backslash is at the cursor.
pub(super) fn escape(cursor: &mut Cursor<'_>) -> Parsed<Escape> {
    let start = *cursor;
    let refuse = |cause, remedy| Err(start.error(cause, remedy));
    cursor.take();
    let Some(letter) = cursor.take() else {
        return refuse("a backslash has nothing after it", "Write \\\\ to match a backslash.");
    };
    Ok(Escape::Letter(match letter {
        'd' | 'D' | 's' | 'S' | 'w' | 'W' => return Ok(Escape::Class(letter)),
        'b' | 'B' | 'A' | 'z' => return Ok(Escape::Boundary(letter)),
        'a' => '\u{7}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\u{b}',
        '0' if !cursor.peek().is_some_and(|next| next.is_ascii_digit()) => '\0',
        'x' | 'u' | 'U' => match code_point(cursor, letter) {
            Some(letter) => letter,
            None => {
                return refuse("an escape names no character", "Write it as \\x41, \\u0041 or \\u{1F600}.");
            }
        },
        '0'..='9' | 'k' => {
            return refuse(
                "a back-reference is not supported",
                "Write the repeated text out, with one alternative or one case for each form.",
            );
        }
        'p' | 'P' => {
            return refuse(
                "a Unicode class (\\p{..}) is not supported",
                "Write a range instead, such as [a-zà-öø-ÿ] or [а-я], or [^\\s\\d] for most letters.",
            );
        }
        _ if letter.is_ascii_alphanumeric() => {
            return refuse(
                &format!("\\{letter} is not a known escape"),
                "Remove the backslash, or write \\\\ to match one.",
            );
        }
        _ => letter,
    }))
}

fn code_point(cursor: &mut Cursor<'_>, marker: char) -> Option<char> {
    if cursor.eat("{") {
        let hex = cursor.take_while(|digit| digit.is_ascii_hexdigit());
        return char::from_u32(u32::from_str_radix(hex, 16).ok().filter(|_| cursor.eat("}"))?);
    }
    let length = match marker {
        'x' => 2,
        'u' => 4,
        _ => 8,
    };
    let code = fixed_hex(cursor, length)?;
    if marker == 'u' && (0xd800..0xdc00).contains(&code) && cursor.eat("\\u") {
        return char::decode_utf16([code as u16, fixed_hex(cursor, 4)? as u16]).next()?.ok();
    }
    char::from_u32(code)
}

fn fixed_hex(cursor: &mut Cursor<'_>, length: usize) -> Option<u32> {
    (0..length).try_fold(0, |code, _| Some(code << 4 | cursor.take()?.to_digit(16)?))
}
