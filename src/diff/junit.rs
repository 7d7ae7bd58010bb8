//! Results as JUnit XML.

use super::html::escape;
use super::results::{Results, SceneResult};

pub fn report(results: &Results) -> String {
    let (tests, failures) =
        (results.scenes.len(), results.scenes.iter().filter(|scene| !scene.passed).count());
    let cases: String = results.scenes.iter().map(case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  \
         <testsuite name=\"sandgate diff\" tests=\"{tests}\" failures=\"{failures}\" errors=\"0\">\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn case(scene: &SceneResult) -> String {
    let failure = scene.mismatch.as_ref().map(|mismatch| {
        let summary = escape(mismatch.to_string().lines().next().unwrap_or_default());
        format!("<failure message=\"{summary}\">{}</failure>", escape(&scene.to_string()))
    });
    let (name, seconds) = (escape(&scene.scene), scene.seconds);
    format!(
        "    <testcase classname=\"sandgate.diff\" name=\"{name}\" time=\"{seconds:.3}\">{}</testcase>\n",
        failure.unwrap_or_default()
    )
}
