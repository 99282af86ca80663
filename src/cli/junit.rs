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

fn case(xml: &mut Xml, file: &str, outcome: &Outcome) -> std::io::Result<()> {
    let (name, time) = (text(&outcome.name), format!("{:.3}", outcome.time.as_secs_f64()));
    let element =
        xml.create_element("testcase").with_attributes([("name", &*name), ("classname", file), ("time", &time)]);
    let content = element.write_inner_content(|xml| {
        if let Some(fault) = &outcome.failure {
            let failure = xml.create_element("failure").with_attribute(("message", &*text(&fault.headline())));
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
    let (name, tests) = (text(&file.name), file.outcomes.len().to_string());
    let failures = file.outcomes.iter().filter(|outcome| outcome.failure.is_some()).count().to_string();
    let element =
        xml.create_element("testsuite").with_attributes([("name", &*name), ("tests", &tests), ("failures", &failures)]);
    element.write_inner_content(|xml| file.outcomes.iter().try_for_each(|outcome| case(xml, &name, outcome))).map(drop)
}

pub(super) fn report(files: &[FileOutcome]) -> Vec<u8> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    let written = xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None))).and_then(|()| {
        xml.create_element("testsuites")
            .write_inner_content(|xml| files.iter().try_for_each(|file| suite(xml, file)))
            .map(drop)
    });
    written.expect("a Vec takes any text");
    xml.into_inner()
}
