//! ISO 8601 dates and times.

use std::borrow::Cow;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, datetime};
use jiff::fmt::temporal::Pieces;

// Instants are counted from a civil time, because jiff's `Timestamp` ends before 9999-12-31, a usual "no end" date.
const EPOCH: DateTime = datetime(1970, 1, 1, 0, 0, 0, 0);
const MAX_FRACTION_DIGITS: usize = 9;

/// A date, with or without a time. The earlier instant is the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    since_1970: SignedDuration,
    /// The date as written, whatever the offset.
    date: Date,
    pub has_time: bool,
}

impl Moment {
    /// Reads `2026-01-31`, alone or followed by a time such as `T09:30`, ` 09:30:00.5Z` or `T09:30:00+01:00`.
    /// A time without an offset is in UTC, and a date without a time is its midnight.
    pub fn parse(text: &str) -> Option<Self> {
        // jiff also reads `20260131`, which is more often a number, and a zone's name in brackets, which would need
        // a time zone database.
        if !matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', ..]) || text.ends_with(']') {
            return None;
        }
        let text = cut_to_nanoseconds(text);
        let pieces = Pieces::parse(text.as_bytes()).ok()?;
        let written = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        let offset = pieces.to_numeric_offset().map_or(0, |offset| offset.seconds());
        Some(Self {
            since_1970: written.duration_since(EPOCH) - SignedDuration::from_secs(offset.into()),
            date: pieces.date(),
            has_time: pieces.time().is_some(),
        })
    }

    /// The calendar date so many days later, as ISO 8601 spells it.
    pub fn date_after(self, days: i32) -> Option<String> {
        self.date.checked_add(SignedDuration::from_hours(i64::from(days) * 24)).ok().map(iso_date)
    }

    /// The moment as a whole number: nanoseconds since 1970 if `with_time`, and otherwise calendar days.
    pub fn tick(self, with_time: bool) -> i128 {
        if with_time {
            self.since_1970.as_nanos()
        } else {
            (self.date.duration_since(EPOCH.date()).as_hours() / 24).into()
        }
    }
}

/// Drops the digits of a fraction past the ninth, which jiff would refuse.
fn cut_to_nanoseconds(text: &str) -> Cow<'_, str> {
    let Some((whole, after)) = text.split_once('.') else { return text.into() };
    let offset = after.trim_start_matches(|digit: char| digit.is_ascii_digit());
    if after.len() - offset.len() <= MAX_FRACTION_DIGITS {
        return text.into();
    }
    format!("{whole}.{after:.MAX_FRACTION_DIGITS$}{offset}").into()
}

pub fn seconds_since_1970(text: &str) -> Option<i64> {
    Moment::parse(text)?.tick(true).div_euclid(1_000_000_000).try_into().ok()
}

/// Spells seconds since 1970 like `2026-01-31T09:30:00Z`.
pub(crate) fn iso_time(seconds: i64) -> String {
    let time = EPOCH.saturating_add(SignedDuration::from_secs(seconds));
    format!("{}T{:02}:{:02}:{:02}Z", iso_date(time.date()), time.hour(), time.minute(), time.second())
}

fn iso_date(date: Date) -> String {
    format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day())
}

#[cfg(test)]
mod tests {
    use super::{Moment, iso_time, seconds_since_1970};

    #[test]
    fn reads_iso_times() {
        assert_eq!(seconds_since_1970("1970-01-01"), Some(0));
        assert_eq!(seconds_since_1970("2024-02-29T12:00:00.250Z"), Some(1_709_208_000));
        assert_eq!(seconds_since_1970("2024-02-29T13:30+01:30"), Some(1_709_208_000));
        assert_eq!(seconds_since_1970("2024-12-31T19:00:00-0500"), Some(1_735_689_600));
    }

    #[test]
    fn refuses_what_is_no_time() {
        for text in ["", "yesterday", "2023-02-29", "2024-13-01", "01/02/2024", "20240101"] {
            assert_eq!(seconds_since_1970(text), None, "{text}");
        }
        for time in ["", "25:00", "0:93:0", ":::0930", "09:30.5", "09:30+1:00", "09:30[Europe/Oslo]"] {
            assert_eq!(seconds_since_1970(&format!("2024-01-01T{time}")), None, "{time}");
        }
    }

    #[test]
    fn every_four_digit_year_is_read_and_written_back() {
        for text in ["0000-01-01T00:00:00Z", "1969-12-31T23:59:59Z", "9999-12-31T23:59:59Z"] {
            assert_eq!(iso_time(seconds_since_1970(text).unwrap()), text);
        }
    }

    #[test]
    fn digits_past_the_nanosecond_are_dropped() {
        let moment = Moment::parse("1970-01-01T01:00:00.123456789999+01:00").unwrap();
        assert_eq!(moment.tick(true), 123_456_789);
    }

    #[test]
    fn the_calendar_date_is_the_one_written_whatever_the_offset() {
        let moment = Moment::parse("1969-12-31T23:30-05:00").unwrap();
        assert_eq!((moment.tick(false), moment.date_after(1).unwrap()), (-1, "1970-01-01".to_owned()));
    }
}
