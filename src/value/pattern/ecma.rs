//! Rewrites the few constructs that mean something else in a JavaScript pattern than in a set's pattern.

const SPACES: &str = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff";
const NOT_SPACES: &str = concat!(
    r"\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e",
    r"\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\u{10ffff}"
);

pub(super) fn rewrite(source: &str) -> String {
    let mut out = String::new();
    let mut rest = source.chars();
    let mut in_class = false;
    while let Some(letter) = rest.next() {
        match letter {
            '\\' => match rest.next() {
                Some(name @ ('s' | 'S')) => {
                    let ranges = if name == 's' { SPACES } else { NOT_SPACES };
                    // Inside a class, a class escape is added after the ranges, so that a following `-` does not
                    // start a range.
                    let short = if name == 's' { r"\s" } else { r"\d" };
                    out.extend(if in_class { [ranges, short, ""] } else { ["[", ranges, "]"] });
                }
                Some('b') if in_class => out.push_str(r"\x08"),
                escaped => out.extend([letter].into_iter().chain(escaped)),
            },
            '.' if !in_class => out.push_str(r"[^\n\r\u2028\u2029]"),
            '[' if in_class => out.push_str(r"\["),
            '[' if rest.as_str().starts_with(']') => {
                rest.next();
                out.push_str(r"[^\s\S]");
            }
            '[' if rest.as_str().starts_with("^]") => {
                rest.nth(1);
                out.push_str(r"[\s\S]");
            }
            '[' | ']' => {
                in_class = letter == '[';
                out.push(letter);
            }
            _ => out.push(letter),
        }
    }
    out
}
