//! Test results as JUnit XML.

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::fault::printable;
use crate::verify::scenario::{FileOutcome, Outcome};

type Xml = Writer<Vec<u8>>;

/// Leaves only the characters that XML can hold.
fn text(words: &str) -> String {
    printable(words).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// The element for a scenario that did not pass. It is an error if its file or its level did not load.
fn problem(outcome: &Outcome) -> Option<&'static str> {
    outcome.failure.as_ref().map(|_| if outcome.play.is_some() { "failure" } else { "error" })
}

/// The attributes that count scenarios.
fn counts<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> [(&'static str, String); 3] {
    let problems: Vec<_> = outcomes.map(problem).collect();
    let count = |kind| problems.iter().filter(|problem| **problem == Some(kind)).count().to_string();
    [("tests", problems.len().to_string()), ("failures", count("failure")), ("errors", count("error"))]
}

fn case(xml: &mut Xml, file: &str, outcome: &Outcome) -> std::io::Result<()> {
    let (name, time) = (text(&outcome.name), format!("{:.3}", outcome.time.as_secs_f64()));
    let element =
        xml.create_element("testcase").with_attributes([("name", &*name), ("classname", file), ("time", &time)]);
    let content = element.write_inner_content(|xml| {
        if let Some((kind, fault)) = problem(outcome).zip(outcome.failure.as_ref()) {
            let failure = xml.create_element(kind).with_attribute(("message", &*text(&fault.headline())));
            failure.write_text_content(BytesText::new(&text(&fault.to_string())))?;
        }
        if !outcome.output.is_empty() {
            xml.create_element("system-out").write_text_content(BytesText::new(&text(&outcome.output.join("\n"))))?;
        }
        Ok(())
    });
    content.map(drop)
}

fn suite(xml: &mut Xml, file: &FileOutcome) -> std::io::Result<()> {
    let (name, counts) = (text(&file.name), counts(file.outcomes.iter()));
    let element = xml.create_element("testsuite").with_attribute(("name", &*name));
    let element = element.with_attributes(counts.iter().map(|(key, count)| (*key, count.as_str())));
    element.write_inner_content(|xml| file.outcomes.iter().try_for_each(|outcome| case(xml, &name, outcome))).map(drop)
}

pub(super) fn report(files: &[FileOutcome]) -> Vec<u8> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    let written = xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None))).and_then(|()| {
        let counts = counts(files.iter().flat_map(|file| &file.outcomes));
        xml.create_element("testsuites")
            .with_attributes(counts.iter().map(|(key, count)| (*key, count.as_str())))
            .write_inner_content(|xml| files.iter().try_for_each(|file| suite(xml, file)))
            .map(drop)
    });
    written.expect("a Vec takes any text");
    xml.into_inner()
}
