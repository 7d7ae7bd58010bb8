//! State as a table.

pub fn table<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let written =
        [heading.map(String::from)].into_iter().chain(rows).try_for_each(|row| writer.write_record(row));
    written.ok().and(writer.into_inner().ok()).expect("rows are equally long, and memory takes every write")
}
